"""Run the Graphviz that pygraphviz carries, inside this process."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from html import escape
from math import ceil
from pathlib import Path
from threading import Lock

from ..errors import RupeeError
from .shapes import Scene

# Graphviz keeps global state.
_one_at_a_time = Lock()
_SHAPE = re.compile(r"^<(?:path|polygon|polyline|ellipse|text) .*", re.MULTILINE)
_BOX = re.compile(
    r'<polygon ([^>]*)points="([^ ",]+),([^ "]+) [^ "]+ ([^ ",]+),([^ "]+) [^ "]+ [^ "]+"'
)
# A suit on a line of its own. A plain Graphviz label has one size for all its lines.
_SUIT = re.compile(r'font-size="15.00">([♣♦♥♠])<')


def render(dot: str, file_format: str) -> bytes:
    try:
        from pygraphviz import AGraph
    except ImportError as error:
        raise RupeeError(f"Pictures need the pygraphviz package: {error}") from None
    with _one_at_a_time:
        _load_fonts(file_format)
        # AGraph(string=...) would take the word charset in a label for the graph's encoding.
        return bytes(AGraph().from_string(dot).draw(format=file_format, prog="nop2"))


def page_svg(dot: str, scene: Scene, description: str) -> str:
    """An svg element with no ids, so that any number can share a page."""
    # Graphviz's rounded boxes are slow to write and five times as long as a rect.
    dot = dot.replace('style="rounded,', 'style="')
    # The first shape is Graphviz's white background.
    shapes = "".join(_SHAPE.findall(render(dot, "svg").decode("utf-8"))[1:])
    shapes = _SUIT.sub(r'font-size="20" dy="3">\1<', shapes)
    shapes = _BOX.sub(_rounded, shapes)
    width, height = ceil(scene.width), ceil(scene.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="rupee-picture" width="{width}" '
        f'height="{height}" viewBox="0 0 {width} {height}" role="img" '
        f'aria-label="{escape(" ".join(description.splitlines()))}">'
        f"<desc>{escape(description)}</desc><style>{_stylesheet()}</style>{shapes}</svg>"
    )


def _rounded(box: re.Match[str]) -> str:
    paint, right, top, left, bottom = box.groups()
    width, height = float(right) - float(left), float(bottom) - float(top)
    radius = 7 if width > 31 and height > 31 else 5
    return f'<rect {paint}x="{left}" y="{top}" width="{width:g}" height="{height:g}" rx="{radius}"'


@cache
def _stylesheet() -> str:
    rules = Path(__file__).with_name("picture.css").read_text(encoding="utf-8").splitlines()
    return "".join(rule for rule in rules if not rule.startswith("/*"))


@cache
def _load_fonts(file_format: str) -> None:
    """Fontconfig complains as it starts, which a notebook would show in red."""
    from pygraphviz import AGraph

    with _silenced_stderr():
        AGraph(string='digraph { a [pos="0,0" label="♥"] }').draw(format=file_format, prog="nop2")


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    try:
        original = os.dup(2)
    except OSError:  # A program with no console has no descriptor 2.
        yield
        return
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)
