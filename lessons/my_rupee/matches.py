"""Sets and runs: the groups of cards that score."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations

from .card import RANKS, SUITS, Card


def is_set(cards: Iterable[Card]) -> bool:
    """Return whether the cards are 3 or 4 of one rank, with no card repeated.

    cards may be any iterable, even one that can be looped over only once.
    """
    raise NotImplementedError


def is_run(cards: Iterable[Card]) -> bool:
    """Return whether the cards are 3 or more of one suit, with no gap and no repeat.

    The ace is high only. cards may be any iterable, in any order.
    """
    raise NotImplementedError


def is_match(cards: Iterable[Card]) -> bool:
    """Return whether the cards are a set or a run.

    cards may be any iterable, even one that can be looped over only once.
    """
    raise NotImplementedError


def find_matches(cards: Iterable[Card]) -> list[tuple[Card, ...]]:
    """Return a list, in any order, of every match that can be made from the cards.

    List each match once, as a tuple in ascending order. Matches may overlap, and a
    card that is given twice counts once. cards may be any iterable. It may hold all
    52 cards, which is too many to try every subset.
    """
    raise NotImplementedError
