"""Undo and redo."""

from __future__ import annotations

from typing import Generic, TypeVar

from .doubly_linked_list import DoubleNode, DoublyLinkedList

T = TypeVar("T")


class History(Generic[T]):
    """The moves of a game, oldest first, in the DoublyLinkedList self.moves.

    current is the node of the latest move that still stands, or None if no move
    does. The moves after it have been undone, and wait there to be redone.
    """

    def __init__(self) -> None:
        self.moves: DoublyLinkedList[T] = DoublyLinkedList()
        self.current: DoubleNode[T] | None = None

    def record(self, move: T) -> None:
        """Forget every undone move, then add move and make it the current one."""
        raise NotImplementedError

    def undo(self) -> T:
        """Step back over the current move and return it, in constant time.

        Keep its node. Raise IndexError if there is nothing to undo.
        """
        raise NotImplementedError

    def redo(self) -> T:
        """Step forward to the first undone move and return it, in constant time.

        Raise IndexError if there is nothing to redo.
        """
        raise NotImplementedError
