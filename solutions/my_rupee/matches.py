"""Sets and runs: the groups of cards that score."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations

from .card import RANKS, SUITS, Card


def is_set(cards: Iterable[Card]) -> bool:
    """Return whether the cards are 3 or 4 of one rank, with no card repeated.

    cards may be any iterable, even one that can be looped over only once.
    """
    group = list(cards)
    if len(group) < 3 or len(set(group)) < len(group):
        return False
    for card in group:
        if card.rank != group[0].rank:
            return False
    return True


def is_run(cards: Iterable[Card]) -> bool:
    """Return whether the cards are 3 or more of one suit, with no gap and no repeat.

    The ace is high only. cards may be any iterable, in any order.
    """
    group = sorted(cards)
    if len(group) < 3:
        return False
    for index in range(1, len(group)):
        lower = group[index - 1]
        higher = group[index]
        if higher.suit != lower.suit or higher.value != lower.value + 1:
            return False
    return True


def is_match(cards: Iterable[Card]) -> bool:
    """Return whether the cards are a set or a run.

    cards may be any iterable, even one that can be looped over only once.
    """
    group = list(cards)
    return is_set(group) or is_run(group)


def find_matches(cards: Iterable[Card]) -> list[tuple[Card, ...]]:
    """Return a list, in any order, of every match that can be made from the cards.

    List each match once, as a tuple in ascending order. Matches may overlap, and a
    card that is given twice counts once. cards may be any iterable. It may hold all
    52 cards, which is too many to try every subset.
    """
    ordered = sorted(set(cards))
    found: list[tuple[Card, ...]] = []
    for rank in RANKS:
        same_rank = []
        for card in ordered:
            if card.rank == rank:
                same_rank.append(card)
        found.extend(combinations(same_rank, 3))
        found.extend(combinations(same_rank, 4))
    for suit in SUITS:
        run: list[Card] = []
        for card in ordered:
            if card.suit != suit:
                continue
            if len(run) > 0 and card.value != run[-1].value + 1:
                run = []
            run.append(card)
            # Each run that ends at this card starts at least two cards before it.
            for start in range(len(run) - 2):
                found.append(tuple(run[start:]))
    return found
