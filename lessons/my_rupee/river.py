"""The row of discarded cards."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .card import Card
from .linked_list import LinkedList


class River:
    """Face-up cards in the LinkedList self.cards.

    Position 0, the oldest card, is the list's head. The front of the river, its
    newest card, is the list's tail.
    """

    def __init__(self, cards: Iterable[Card] = ()) -> None:
        self.cards: LinkedList[Card] = LinkedList(cards)

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def discard(self, card: Card) -> None:
        """Put card at the front of the river, as its newest card."""
        raise NotImplementedError

    def peek_from(self, position: int) -> list[Card]:
        """Return a built-in list of the cards from position to the front, oldest first.

        Leave the river as it is. Raise IndexError if no card is at position; a
        negative position is an error too.
        """
        raise NotImplementedError

    def take_from(self, position: int) -> LinkedList[Card]:
        """Remove the cards from position to the front, and return them as a LinkedList.

        Raise IndexError if no card is at position; a negative position is an error
        too.
        """
        raise NotImplementedError
