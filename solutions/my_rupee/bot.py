"""A computer player. Its functions leave the lists that they are given as they are."""

from __future__ import annotations

from typing import Any

from .card import Card
from .matches import find_matches


def choose_discard(hand: list[Card]) -> Card:
    """Return the card of the hand that has the fewest partners.

    A partner is another card of the hand with the same rank, or with the same suit
    and a value at most 2 away. Of the cards with the fewest, return any that is
    worth the most points. The hand is never empty.
    """

    def usefulness(card: Card) -> tuple[int, int]:
        partners = 0
        for other in hand:
            near = other.suit == card.suit and abs(other.value - card.value) <= 2
            if other != card and (other.rank == card.rank or near):
                partners += 1
        return partners, -card.points

    return min(hand, key=usefulness)


def choose_take(hand: list[Card], river: list[Card]) -> tuple[int, tuple[Card, ...]] | None:
    """Return (position, match) for the best legal river move, or None for the deck.

    A move's gain is the points of its match minus the points of the taken cards
    that are not in the match. Return any move with the highest gain, or None if no
    move gains more than 0.
    """
    best = None
    best_gain = 0
    for position in range(len(river)):
        taken = river[position:]
        for match in find_matches(hand + taken):
            gain = 0
            for card in match:
                gain += card.points
            for card in taken:
                if card not in match:
                    gain -= card.points
            if taken[0] in match and gain > best_gain:
                best = (position, match)
                best_gain = gain
    return best


def best_matches(cards: list[Card]) -> list[tuple[Card, ...]]:
    """Return a list of matches that share no card and score the most points together.

    If several choices score the same, return any of them. With no match, return [].
    There are at most 12 cards.
    """

    def points(matches: list[tuple[Card, ...]]) -> int:
        total = 0
        for match in matches:
            for card in match:
                total += card.points
        return total

    def best_of(matches: list[tuple[Card, ...]]) -> list[tuple[Card, ...]]:
        if len(matches) == 0:
            return []
        first, others = matches[0], matches[1:]
        still_free = []
        for match in others:
            if set(match).isdisjoint(first):
                still_free.append(match)
        with_first = [first] + best_of(still_free)
        without_first = best_of(others)
        return max(with_first, without_first, key=points)

    return best_of(find_matches(cards))


class Bot:
    """Your entry in a tournament. It is not marked, so change it as you like.

    Each method is shown a view of the table: view.hand and view.river are lists of
    cards, and lesson 13 lists what else it holds.
    """

    def take(self, view: Any) -> tuple[int, tuple[Card, ...]] | None:
        """Return (position, match) to take from the river, or None to draw."""
        return choose_take(view.hand, view.river)

    def lay(self, view: Any) -> list[tuple[Card, ...]]:
        """Return the matches to lay now."""
        return best_matches(view.hand)

    def discard(self, view: Any) -> Card:
        """Return the card to discard."""
        return choose_discard(view.hand)
