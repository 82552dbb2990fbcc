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
        raise NotImplementedError

    def __len__(self) -> int:
        return self.size

    def push(self, value: T) -> None:
        """Put value on top, in constant time."""
        raise NotImplementedError

    def pop(self) -> T:
        """Remove the top value and return it, in constant time.

        Raise IndexError if the stack is empty.
        """
        raise NotImplementedError

    def peek(self) -> T:
        """Return the top value and leave it there, in constant time.

        Raise IndexError if the stack is empty.
        """
        raise NotImplementedError

    def __iter__(self) -> Iterator[T]:
        """Yield each value, the top one first, and change nothing."""
        raise NotImplementedError
