"""The texts in a picture, and how much room they take."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple
from unicodedata import east_asian_width

from ..chains import Holder, Link, Value
from .marks import WRONG, Marks

SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
VALUE_FONT = 14
LABEL_FONT = 12
SMALL_FONT = 11

# In ems, for Helvetica and the fonts that share its widths, rounded up.
_WIDTHS = {
    **dict.fromkeys("abcdeghknopqsuvxyz0123456789_?$#", 0.56),
    **dict.fromkeys(" !',./:;I[\\]fijlt|", 0.29),
    **dict.fromkeys('"()-*r{}`', 0.38),
    **dict.fromkeys("@%MWm", 1.0),
}


class Label(NamedTuple):
    text: str
    # WRONG, CHANGED or "".
    mark: str = ""
    # "end" or "variable" for a flag; "name" or "detail" for a line of a header.
    role: str = ""


def marked(text: str, mark: str, role: str = "") -> Label:
    """A sign goes with the colour, for those who cannot see it."""
    return Label(f"! {text}" if mark == WRONG else text, mark, role)


@lru_cache(maxsize=4096)
def text_width(text: str, font: int) -> int:
    ems = sum(
        _WIDTHS.get(each) or (0.76 if each.isascii() else _foreign_width(each)) for each in text
    )
    # The margin covers bold type.
    return int(ems * font * 1.08) + 1


def _foreign_width(character: str) -> float:
    return 1.25 if east_asian_width(character) in "WF" else 0.85


def value_text(value: Value, between: str = "") -> str:
    text = value["text"]
    if value["card"] and text:
        return text[:-1] + between + SUIT_SIGNS.get(text[-1], text[-1])
    return text


def stray_text(link: Link) -> str:
    """For a link that leads to no node."""
    return value_text(link) if isinstance(link, dict) else "None"


def header_lines(holder: Holder, marks: Marks) -> list[Label]:
    name = holder["name"]
    lines = [Label(" = ".join([name, *holder["aliases"][:2]]), role="name")]
    kind = holder["type"].removeprefix(f"{name}: ")
    if kind != name:
        lines.append(Label(kind, role="detail"))
    if holder["size"] is not None:
        mark = marks.places.get((name, "size"), "")
        lines.append(marked(f"size {holder['size']}", mark, "detail"))
    return lines


def wrap(text: str, width: float, font: int) -> list[str]:
    lines = [""]
    for word in text.split(" "):
        if lines[-1] and text_width(f"{lines[-1]} {word}", font) > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
    return lines
