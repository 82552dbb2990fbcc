"""Wires chains together directly, so that no method of the student's is needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from sys import modules
from typing import Any

# The names of each container's ends. A stack keeps only its first.
ENDS: dict[str, tuple[str, str | None]] = {
    "LinkedList": ("head", "tail"),
    "DoublyLinkedList": ("head", "tail"),
    "Stack": ("top", None),
    "Queue": ("front", "back"),
}
# The container that each of the game's piles keeps in .cards.
PILES = {"Deck": "Stack", "Hand": "LinkedList", "River": "LinkedList"}


class Node:
    """A ready-made node, for examples that come before the student's own."""

    def __init__(self, value: Any, next: Any = None) -> None:
        self.value = value
        self.next = next

    def __repr__(self) -> str:
        return f"Node({self.value!r})"


def link(values: Iterable[Any], new_node: Callable[[Any], Any], doubly: bool = False) -> list[Any]:
    """Make a node for each value, link them in order, and return them."""
    nodes: list[Any] = []
    before = None
    for value in values:
        node = new_node(value)
        node.value = value
        node.next = None
        if doubly:
            node.prev = before
        if before is not None:
            before.next = node
        nodes.append(node)
        before = node
    return nodes


def attach(container: Any, kind: str, nodes: list[Any]) -> Any:
    """Point a container's ends at the linked nodes, and set its size."""
    first, last = ENDS[kind]
    setattr(container, first, nodes[0] if nodes else None)
    if last:
        setattr(container, last, nodes[-1] if nodes else None)
    container.size = len(nodes)
    return container


def new(cls: Any, *arguments: Any) -> Any:
    """An instance of cls, made without its constructor if that does not work yet."""
    try:
        return cls(*arguments)
    except Exception:
        return object.__new__(cls)


def chain(*values: Any, node_class: type = Node) -> Any:
    """Link the values and return the first node, or None if there are none."""
    nodes = link(values, lambda value: new(node_class, value))
    return nodes[0] if nodes else None


def build(cls: type, values: Iterable[Any] = ()) -> Any:
    """Make a list, stack, queue, deck, hand or river that holds the values, first one first."""
    kind = next(
        (c.__name__ for c in getattr(cls, "__mro__", ()) if c.__name__ in {*ENDS, *PILES}), ""
    )
    if kind in PILES:
        pile = new(cls, ())
        pile.cards = build(_neighbour(cls, PILES[kind]), values)
        return pile
    if not kind:
        raise TypeError(f"build takes one of the classes {', '.join([*ENDS, *PILES])}, not {cls!r}")
    doubly = kind == "DoublyLinkedList"
    node_class = _neighbour(cls, "DoubleNode" if doubly else "Node") or Node
    return attach(new(cls), kind, link(values, lambda value: new(node_class, value), doubly))


def _neighbour(cls: type, name: str) -> Any:
    """What name means in the module that defines cls, which may not be in sys.modules."""
    scopes = [getattr(member, "__globals__", {}) for member in vars(cls).values()]
    scopes.append(getattr(modules.get(cls.__module__), "__dict__", {}))
    return next((scope[name] for scope in scopes if name in scope), None)
