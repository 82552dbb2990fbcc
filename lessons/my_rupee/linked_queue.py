"""A queue: first in, first out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Generic, TypeVar

from .node import Node

T = TypeVar("T")


class Queue(Generic[T]):
    """Values in a chain of nodes that runs from the front to the back.

    front is the oldest node and back is the newest; both are None when the queue
    is empty. size is the number of nodes. A call that raises changes nothing.
    """

    def __init__(self) -> None:
        """Start empty: set self.front, self.back and self.size."""
        raise NotImplementedError

    def __len__(self) -> int:
        return self.size

    def enqueue(self, value: T) -> None:
        """Add value at the back, in constant time."""
        raise NotImplementedError

    def dequeue(self) -> T:
        """Remove the front value and return it, in constant time.

        Raise IndexError if the queue is empty.
        """
        raise NotImplementedError

    def peek(self) -> T:
        """Return the front value and leave it there, in constant time.

        Raise IndexError if the queue is empty.
        """
        raise NotImplementedError

    def __iter__(self) -> Iterator[T]:
        """Yield each value, the front one first, and change nothing."""
        raise NotImplementedError
