"""A list whose nodes link both ways."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class DoubleNode(Generic[T]):
    """One link of a chain that can be walked in both directions."""

    def __init__(
        self,
        value: T,
        prev: DoubleNode[T] | None = None,
        next: DoubleNode[T] | None = None,
    ) -> None:
        """Remember the three arguments as self.value, self.prev and self.next."""
        raise NotImplementedError


class DoublyLinkedList(Generic[T]):
    """Values in a chain of DoubleNodes.

    head, tail and size are as in LinkedList. Each node's prev is the node before
    it, and the head's prev is None. A call that raises changes nothing.
    """

    def __init__(self, values: Iterable[T] = ()) -> None:
        self.head: DoubleNode[T] | None = None
        self.tail: DoubleNode[T] | None = None
        self.size = 0
        for value in values:
            self.append(value)

    def __len__(self) -> int:
        return self.size

    def append(self, value: T) -> DoubleNode[T]:
        """Add value at the back and return its new node, in constant time."""
        raise NotImplementedError

    def prepend(self, value: T) -> DoubleNode[T]:
        """Add value at the front and return its new node, in constant time."""
        raise NotImplementedError

    def __iter__(self) -> Iterator[T]:
        """Yield each value, from the first to the last, and change nothing."""
        raise NotImplementedError

    def __reversed__(self) -> Iterator[T]:
        """Yield each value, from the last to the first, and change nothing."""
        raise NotImplementedError

    def remove_node(self, node: DoubleNode[T]) -> T:
        """Unlink node, which is in this list, and return its value, in constant time."""
        raise NotImplementedError

    def pop_front(self) -> T:
        """Remove the first value and return it, in constant time.

        Raise IndexError if the list is empty.
        """
        raise NotImplementedError

    def pop_back(self) -> T:
        """Remove the last value and return it, in constant time.

        Raise IndexError if the list is empty.
        """
        raise NotImplementedError
