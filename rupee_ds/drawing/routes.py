"""Choose a way for each link that passes through no box.

A link that cannot go straight keeps to the channel below a line of nodes and to the gutter
left of a column, where nothing else is drawn. Links that would overlap get a lane each.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from ..chains import NodeData

# (line, column)
Spot = tuple[int, int]

LANE = 8


@dataclass
class Route:
    source: int
    field: str
    target: int
    # "side" or "below".
    leaves: str = "side"
    # "straight", "below", "left" or "right".
    arrives: str = "straight"
    channel: int | None = None
    gutter: int | None = None
    channel_lane: int = 0
    gutter_lane: int = 0
    # Among the arrows that reach the same side of the target.
    rank: int = 0


def plan_routes(spots: dict[int, Spot], nodes: dict[int, NodeData]) -> list[Route]:
    in_order = sorted(nodes, key=spots.__getitem__)
    places = {number: place for place, number in enumerate(in_order)}
    routes = []
    for source in in_order:
        for field, target in nodes[source]["links"].items():
            if isinstance(target, int):
                route = Route(source, field, target)
                _choose(route, spots, places[target] - places[source], nodes)
                routes.append(route)
    bent = [route for route in routes if route.arrives != "straight"]
    if bent:
        _rank_arrivals(routes, in_order, spots)
        _give_lanes(bent, spots)
    return routes


def _choose(route: Route, spots: dict[int, Spot], ahead: int, nodes: dict[int, NodeData]) -> None:
    (line, column), (to_line, to_column) = spots[route.source], spots[route.target]
    forward = route.field == "next"
    if to_line == line and ahead == (1 if forward else -1):
        return
    if to_line < line:
        route.arrives, route.channel, route.gutter = "below", to_line, column + forward
        return
    route.leaves, route.channel = "below", line
    if to_line > line:
        route.arrives, route.gutter = "left", to_column
    elif ahead == -1 and "prev" not in nodes[route.source]["links"]:
        # A reversed link gets an arrowhead that points backwards.
        route.arrives, route.gutter = "right", to_column + 1
    else:
        route.arrives = "below"


def _rank_arrivals(routes: list[Route], in_order: list[int], spots: dict[int, Spot]) -> None:
    taken: dict[tuple[int, str], int] = defaultdict(int)
    following = dict(zip(in_order, in_order[1:], strict=False))
    for route in routes:
        beside = following.get(route.source)
        if route.field == "next" and route.leaves == "side" and beside is not None:
            # This arrow has the middle of the gutter that leads to its neighbour.
            taken[beside, "left"] = int(spots[beside][0] == spots[route.source][0])
    for route in routes:
        if route.arrives != "straight":
            route.rank = taken[route.target, route.arrives]
            taken[route.target, route.arrives] += 1


def _give_lanes(routes: list[Route], spots: dict[int, Spot]) -> None:
    channels: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    gutters: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for index, route in enumerate(routes):
        (line, column), (to_line, to_column) = spots[route.source], spots[route.target]
        # Along a line, each column has four stops: gutter, prev field, value, next field.
        stops = [] if route.gutter is None else [4 * route.gutter]
        if route.leaves == "below":
            stops.append(4 * column + (3 if route.field == "next" else 1))
        if route.arrives == "below":
            stops.append(4 * to_column + 2)
        if route.channel is not None:
            if route.arrives != "right":
                channels[route.channel].append((min(stops), max(stops), index))
            if route.gutter is not None:
                ends = (2 * route.channel + 1, 2 * (line if route.leaves == "side" else to_line))
                gutters[route.gutter].append((min(ends), max(ends), index))
    for spans in channels.values():
        for index, lane in _lanes(spans).items():
            routes[index].channel_lane = lane
    for spans in gutters.values():
        for index, lane in _lanes(spans).items():
            routes[index].gutter_lane = lane


def _lanes(spans: list[tuple[int, int, int]]) -> dict[int, int]:
    """Short spans get the inner lanes, so that nested links do not cross."""
    lanes: dict[int, int] = {}
    placed: list[tuple[int, int, int]] = []
    for start, end, index in sorted(spans, key=lambda span: span[1] - span[0]):
        used = {lane for low, high, lane in placed if low <= end and start <= high}
        lanes[index] = next(lane for lane in range(len(used) + 1) if lane not in used)
        placed.append((start, end, lanes[index]))
    return lanes
