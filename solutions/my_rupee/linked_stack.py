"""A stack: last in, first out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Generic, TypeVar

from .node import Node

T = TypeVar("T")


class Stack(Generic[T]):
    """Values in a chain of nodes that runs from the top down.

    top is the newest node, or None when the stack is empty. size is the number of
    nodes. A call that raises changes nothing.
    """

    def __init__(self) -> None:
        """Start empty: set self.top and self.size."""
        self.top: Node[T] | None = None
        self.size = 0

    def __len__(self) -> int:
        return self.size

    def push(self, value: T) -> None:
        """Put value on top, in constant time."""
        self.top = Node(value, self.top)
        self.size += 1

    def pop(self) -> T:
        """Remove the top value and return it, in constant time.

        Raise IndexError if the stack is empty.
        """
        if self.top is None:
            raise IndexError("the stack is empty")
        node = self.top
        self.top = node.next
        self.size -= 1
        return node.value

    def peek(self) -> T:
        """Return the top value and leave it there, in constant time.

        Raise IndexError if the stack is empty.
        """
        if self.top is None:
            raise IndexError("the stack is empty")
        return self.top.value

    def __iter__(self) -> Iterator[T]:
        """Yield each value, the top one first, and change nothing."""
        node = self.top
        while node is not None:
            yield node.value
            node = node.next
