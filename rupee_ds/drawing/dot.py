"""A scene as DOT, with every box and arrow pinned in place."""

from __future__ import annotations

from collections import defaultdict
from math import dist

from .marks import WRONG
from .shapes import Arrow, Box, Point, Scene
from .styles import ARROW_MARKS, ARROWS, BOXES, FONT

ARROW_SIZE = 0.7
HEAD_LENGTH = 8
DOT_RADIUS = 3
BADGE_RADIUS = 7
BEND = 6

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"})


def to_dot(scene: Scene) -> str:
    from graphviz import Digraph

    graph = Digraph(
        graph_attr={"layout": "nop2", "notranslate": "true", "pad": "0.1"},
        node_attr={"fixedsize": "shape", "margin": "0", "fontname": FONT, "label": ""},
        edge_attr={"arrowsize": str(ARROW_SIZE)},
    )
    boxes: dict[str, list[str]] = defaultdict(list)
    for box in scene.boxes:
        boxes[box.style].append(_box_statement(box))
    arrows: dict[tuple[str, str], list[str]] = defaultdict(list)
    for arrow in scene.arrows:
        arrows[arrow.kind, arrow.mark].append(_arrow_statement(arrow))
    # Whole statements go in as bodies: Digraph.node and .edge would double a picture's time.
    for style, attributes in BOXES.items():
        if style in boxes:
            graph.subgraph(Digraph(node_attr=attributes, body=boxes[style]))
    for (kind, mark), body in arrows.items():
        graph.subgraph(Digraph(edge_attr={**ARROWS[kind], **ARROW_MARKS[mark]}, body=body))
    return str(graph.source)


def _box_statement(box: Box) -> str:
    # \l sets a line against the left edge.
    text = box.text.translate(_ESCAPES) + "\\l" * (box.style == "note")
    label = f'label="{text}" ' if text else ""
    centre = _pair((box.left + box.width / 2, box.top + box.height / 2))
    size = f"width={box.width / 72:.3f} height={box.height / 72:.3f}"
    return f'\t{box.name} [{label}pos="{centre}" {size}]\n'


def _pair(point: Point) -> str:
    return f"{point[0]:g},{-point[1]:g}"


def _towards(start: Point, end: Point, distance: float) -> Point:
    share = distance / (dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _arrow_statement(arrow: Arrow) -> str:
    corners = list(arrow.corners)
    ends = f"e,{_pair(corners[-1])}"
    if arrow.kind != "pointer":
        if arrow.mark != WRONG:
            ends = f"s,{_pair(_towards(corners[0], corners[1], -DOT_RADIUS))} {ends}"
        radius = BADGE_RADIUS if arrow.mark == WRONG else DOT_RADIUS
        corners[0] = _towards(corners[0], corners[1], radius)
    corners[-1] = _towards(corners[-1], corners[-2], HEAD_LENGTH + 2 * (arrow.mark != ""))
    # Bezier control points: each straight stretch, then the bend that follows it.
    points = [_pair(corners[0])]
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        bend = min(BEND, dist(before, corner) / 2, dist(corner, after) / 2)
        into, tip = _pair(_towards(corner, before, bend)), _pair(corner)
        points += [points[-1], into, into, tip, tip, _pair(_towards(corner, after, bend))]
    last = _pair(corners[-1])
    points += [points[-1], last, last]
    return f'\t{arrow.source} -> {arrow.target} [pos="{ends} {" ".join(points)}"]\n'
