"""A node, and chains of nodes."""

from __future__ import annotations

from typing import Generic, TypeVar

T = TypeVar("T")


class Node(Generic[T]):
    """One link of a chain."""

    def __init__(self, value: T, next: Node[T] | None = None) -> None:
        """Remember value as self.value, and the node after this one as self.next."""
        self.value = value
        self.next = next


def chain_length(node: Node[T] | None) -> int:
    """Return how many nodes are in the chain that starts at node.

    None is the empty chain. Walk it once, and leave it as it is.
    """
    count = 0
    while node is not None:
        count += 1
        node = node.next
    return count


def last_node(node: Node[T] | None) -> Node[T] | None:
    """Return the last node of the chain that starts at node, or None if it is empty.

    Walk the chain once, and leave it as it is.
    """
    if node is None:
        return None
    while node.next is not None:
        node = node.next
    return node


def insert_after(node: Node[T], value: T) -> None:
    """Link a new node that holds value straight after node, keeping the rest."""
    node.next = Node(value, node.next)
