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
        while self.moves.tail is not self.current:
            self.moves.pop_back()
        self.current = self.moves.append(move)

    def undo(self) -> T:
        """Step back over the current move and return it, in constant time.

        Keep its node. Raise IndexError if there is nothing to undo.
        """
        if self.current is None:
            raise IndexError("there is nothing to undo")
        move = self.current.value
        self.current = self.current.prev
        return move

    def redo(self) -> T:
        """Step forward to the first undone move and return it, in constant time.

        Raise IndexError if there is nothing to redo.
        """
        if self.current is None:
            following = self.moves.head
        else:
            following = self.current.next
        if following is None:
            raise IndexError("there is nothing to redo")
        self.current = following
        return following.value
