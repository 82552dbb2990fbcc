"""The shape of a snapshot. It is plain JSON, and every text in it may be a student's."""

from __future__ import annotations

from typing import TypedDict

SNAPSHOT_FORMAT = 1


class Value(TypedDict):
    text: str
    # Whether the text is a card's, such as "10H".
    card: bool


# A node's id, None, or the value that stands where a node should.
Link = int | None | Value


class NodeData(TypedDict):
    id: int
    value: Value
    # "next", and "prev" if the node has one.
    links: dict[str, Link]
    # Seen by the Numbering before, and now out of reach.
    lost: bool
    # If not 0, this entry stands for so many nodes that were left out.
    skipped: int


class Holder(TypedDict):
    """A list, stack or queue."""

    name: str
    # Other names for the same object.
    aliases: list[str]
    type: str
    # "list", "stack", "queue" or "river".
    shape: str
    # By attribute name. The chain starts at the first.
    ends: dict[str, Link]
    size: str | None


class Variable(TypedDict):
    # Empty for a thing that was given no name.
    name: str
    link: Link


class Fault(TypedDict):
    # "cycle", "stale-end", "wrong-size", "wrong-prev", "not-a-node", "shared" or "cut-off".
    kind: str
    message: str
    # Each is [a node's id or a holder's name, the attribute].
    links: list[list[int | str]]
    nodes: list[int]


class Snapshot(TypedDict):
    format: int
    nodes: list[NodeData]
    holders: list[Holder]
    variables: list[Variable]
    faults: list[Fault]
