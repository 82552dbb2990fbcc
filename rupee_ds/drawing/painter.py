"""Turn a plan into boxes and arrows."""

from __future__ import annotations

from collections.abc import Mapping

from ..chains import NodeData
from .labels import SMALL_FONT, Label, text_width, value_text
from .marks import WRONG
from .plan import (
    DROP,
    FLAG_HEIGHT,
    FLAG_POLE,
    FLAG_STEP,
    GUTTER,
    HEADER_LINE,
    HOOK,
    INSET,
    ROOM,
    Grid,
    Plan,
    drop_start,
    header_size,
    pill_width,
)
from .routes import LANE, Route, Spot
from .shapes import Arrow, Box, Point

# In a doubly linked node, next runs this far above the middle and prev this far below.
TWO_WAY = 6
BADGE = 15


class Ruler:
    """Where each line and column of a grid begins."""

    def __init__(self, grid: Grid, needs: Mapping[tuple[str, int], float]) -> None:
        def need(kind: str, index: int) -> float:
            return needs.get((kind, index), 0)

        self.gutters: list[float] = []
        self.columns: list[float] = []
        along = length = need("header", 0)
        last = max((index for kind, index in needs if kind in ("body", "gutter")), default=0)
        for column in range(last + 1):
            self.gutters.append(along)
            along += max(need("gutter", column), GUTTER if column else 4) + need("lead", column)
            self.columns.append(along)
            length = max(length, along + max(need("body", column), need("reach", column)))
            along += need("body", column)
        self.tops: list[float] = []
        self.channels: list[float] = []
        across = 0.0
        for line in range(grid.lines):
            self.tops.append(across + need("above", line))
            self.channels.append(self.tops[-1] + grid.thickness + need("below", line))
            across = self.channels[-1] + need("channel", line) + ROOM + 4
        self.width, self.height = grid.turned(length, across - ROOM)


class Painter:
    def __init__(self, plan: Plan, ruler: Ruler, origin: Point) -> None:
        self.plan, self.grid, self.ruler, self.origin = plan, plan.grid, ruler, origin
        self.boxes: list[Box] = []
        self.arrows: list[Arrow] = []
        self._names = {self.grid.spots[number]: f"node{number}" for number in plan.nodes}
        for line, lines in plan.headers.items():
            self._header(line, lines)
        for spot, label in plan.strays.items():
            self._stray(spot, label)
        for node in plan.nodes.values():
            self._node(node)
        for route in plan.routes:
            self._link(route.source, route.field, f"node{route.target}", self._corners(route))
        for spot, flags in plan.flags.items():
            self._flags(spot, flags)

    def _point(self, along: float, across: float) -> Point:
        x, y = self.grid.turned(along, across)
        return self.origin[0] + x, self.origin[1] + y

    def _box(
        self, name: str, style: str, corner: Point, size: Point, text: str = "", inside: str = ""
    ) -> str:
        name = name or f"{'side' if self.grid.upright else ''}label{len(self.boxes)}"
        left, top = self._point(*corner)
        self.boxes.append(Box(name, style, left, top, *self.grid.turned(*size), text, inside))
        return name

    def _corner(self, spot: Spot) -> Point:
        return self.ruler.columns[spot[1]], self.ruler.tops[spot[0]]

    def _header(self, line: int, lines: list[Label]) -> None:
        width, height = header_size(lines)
        size = self.grid.turned(width, height)
        across = self.ruler.tops[line] + (self.grid.thickness - size[1]) / 2
        name = self._box("", "header", (0, across), size)
        left, top = self._point(0, across)
        for index, label in enumerate(lines):
            style = f"{label.mark} text" if label.mark else label.role
            place = (left, top + 4 + HEADER_LINE * index, width, HEADER_LINE)
            self.boxes.append(Box(f"{name}_{index}", style, *place, label.text, name))

    def _stray(self, spot: Spot, label: Label) -> None:
        along, across = self._corner(spot)
        size = self.grid.turned(pill_width(label), FLAG_HEIGHT)
        across += max(0, (self.grid.thickness - size[1]) / 2)
        before = self._node_at((spot[0], spot[1] - 1))
        if before and "prev" in before["links"]:
            across = max(self._corner(spot)[1], across - TWO_WAY)
        style = "stray" if label.mark else "none"
        self._names[spot] = self._box("", style, (along, across), size, label.text)

    def _node_at(self, spot: Spot) -> NodeData | None:
        nodes = self.plan.nodes
        return next((nodes[each] for each in nodes if self.grid.spots[each] == spot), None)

    def _face(self, number: int) -> tuple[float, float]:
        """Where a node's value starts along the line, and its length."""
        node = self.plan.nodes[number]
        start = self.ruler.columns[self.grid.spots[number][1]] + INSET
        return start + self.grid.link_field * ("prev" in node["links"]), self.grid.face_length(node)

    def _node(self, node: NodeData) -> None:
        grid, number, value = self.grid, node["id"], node["value"]
        spot = grid.spots[number]
        along, top = self._corner(spot)
        shell, face = "shell", "face"
        if value["card"]:
            face = (
                "back" if not value["text"] else "red card" if value["text"][-1] in "DH" else "card"
            )
        if node["skipped"]:
            shell, face = "gap", "caption"
        elif node["lost"]:
            shell, face = "lost shell", "lost face"
        if number in self.plan.marks.nodes:
            shell = "wrong shell"
        if mark := self.plan.marks.places.get((number, "value")):
            face = f"{mark} face"
        outside = (self.plan.lengths[number], grid.thickness)
        name = self._box(f"shell{number}", shell, (along, top), outside)
        start, length = self._face(number)
        text = value_text(value, "" if grid.upright else "\n")
        size = (length, grid.thickness - 2 * INSET)
        self._box(f"node{number}", face, (start, top + INSET), size, text, name)
        for field, link in node["links"].items():
            if not isinstance(link, int):
                self._loose_link(node, field, spot)
        if caption := self.plan.captions.get(number):
            room = grid.turned(text_width(caption.text, SMALL_FONT), SMALL_FONT + 1)
            offset, side = self.plan.caption_place(number, room[0])
            across = top + grid.thickness + 3 if side == "below" else top - room[1] - 3
            style = "wrong caption" if caption.mark else "caption"
            self._box("", style, (along + offset, across), room, caption.text)

    def _loose_link(self, node: NodeData, field: str, spot: Spot) -> None:
        dot = self._dot(node["id"], field)
        label = self.plan.drops.get((node["id"], field))
        if label is None:
            beside = (spot[0], spot[1] + 1)
            target, end = self._names[beside], (self._corner(beside)[0], dot[1])
        else:
            size = self.grid.turned(pill_width(label), FLAG_HEIGHT)
            along, top = self._corner(spot)
            end = (dot[0], top + self.grid.thickness + DROP)
            corner = (along + drop_start(self.grid, node, field, size[0]), end[1])
            target = self._box("", "stray" if label.mark else "none", corner, size, label.text)
        self._link(node["id"], field, target, [dot, end])

    def _dot(self, number: int, field: str) -> Point:
        grid, node = self.grid, self.plan.nodes[number]
        along, top = self._corner(grid.spots[number])
        middle, inward = top + grid.thickness / 2, grid.link_field / 2 + 1
        if field == "prev":
            return along + inward, middle + TWO_WAY
        return along + self.plan.lengths[number] - inward, middle - TWO_WAY * (
            "prev" in node["links"]
        )

    def _corners(self, route: Route) -> list[Point]:
        grid, ruler = self.grid, self.ruler
        start = self._dot(route.source, route.field)
        left, top = self._corner(grid.spots[route.target])
        right = left + self.plan.lengths[route.target]
        if route.channel is None:
            return [
                start,
                (left if route.field == "next" else right, start[1]),
            ]
        channel = ruler.channels[route.channel] + 15 + LANE * route.channel_lane
        if route.arrives == "right":
            channel = top + grid.thickness + HOOK
        corners = [start, (start[0], channel)]
        if route.gutter is not None:
            gutter = ruler.gutters[route.gutter] + 16 + LANE * route.gutter_lane
            if route.leaves == "side":
                corners[1] = (gutter, start[1])
            corners.append((gutter, channel))
        if route.arrives == "below":
            face, length = self._face(route.target)
            along = face + length / 2 + (0, -8, 8)[route.rank % 3]
            return [*corners, (along, channel), (along, top + grid.thickness)]
        if route.arrives == "right":
            end = (right, top + grid.thickness / 2 + 9)
        else:
            end = (left, top + 5 if route.rank else self._dot(route.target, "next")[1])
        return [*corners, (corners[-1][0], end[1]), end]

    def _link(self, number: int, field: str, target: str, corners: list[Point]) -> None:
        faded = "faded" if self.plan.nodes[number]["lost"] else ""
        mark = self.plan.marks.places.get((number, field), faded)
        points = [self._point(*corner) for corner in corners]
        self.arrows.append(Arrow(f"node{number}", target, field, mark, points))
        if mark == WRONG:
            corner = (corners[0][0] - BADGE / 2, corners[0][1] - BADGE / 2)
            self._box("", "badge", corner, (BADGE, BADGE), "!", f"shell{number}")

    def _flags(self, spot: Spot, flags: list[Label]) -> None:
        """Flags rise like stairs, so that each has an arrow of its own."""
        along, top = self._corner(spot)
        target = self._names[spot]
        edge = top
        if spot in self.plan.strays:
            size = self.grid.turned(pill_width(self.plan.strays[spot]), FLAG_HEIGHT)
            edge += max(0, (self.grid.thickness - size[1]) / 2)
        for index, flag in enumerate(flags):
            size = self.grid.turned(pill_width(flag), FLAG_HEIGHT)
            if self.grid.upright:
                centred = 8 if len(flags) == 1 and spot not in self.plan.strays else 0
                corner = (along + centred + (FLAG_HEIGHT + 1) * index, top - FLAG_POLE - size[1])
                pole = corner[0] + FLAG_HEIGHT / 2
            else:
                rise = (FLAG_HEIGHT + 2) * (len(flags) - index) - 2
                corner = (along + FLAG_STEP * index, top - FLAG_POLE - rise)
                pole = corner[0] + (min(18, size[0] / 2) if len(flags) == 1 else 6)
            name = self._box("", f"{flag.mark or flag.role} flag", corner, size, flag.text)
            points = [self._point(pole, corner[1] + size[1]), self._point(pole, edge)]
            self.arrows.append(Arrow(name, target, "pointer", flag.mark, points))
