"""The cards that one player holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .card import Card
from .linked_list import LinkedList


class Hand:
    """Cards kept in ascending order in the LinkedList self.cards."""

    def __init__(self, cards: Iterable[Card] = ()) -> None:
        self.cards: LinkedList[Card] = LinkedList()
        for card in cards:
            self.add(card)

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __contains__(self, card: object) -> bool:
        return card in self.cards

    def add(self, card: Card) -> None:
        """Put card into the hand, so that the hand stays in ascending order."""
        raise NotImplementedError

    def remove(self, card: Card) -> None:
        """Take card out of the hand. Raise ValueError if it is not there."""
        raise NotImplementedError

    def points(self) -> int:
        """Return the total points of the cards in the hand."""
        raise NotImplementedError
