"""The pack, and how people type its cards."""

from __future__ import annotations

import random
from collections.abc import Iterable

from ..errors import RupeeError

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = ("C", "D", "H", "S")
SUIT_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
# Ascending: by value, then by suit.
PACK = tuple(rank + suit for rank in RANKS for suit in SUITS)

_ORDER = {card: index for index, card in enumerate(PACK)}
_VALUE = {card: index // len(SUITS) + 2 for card, index in _ORDER.items()}
_POINTS = {card: 15 if n == 14 else 10 if n >= 10 else 5 for card, n in _VALUE.items()}

# Phones add a variation selector (FE0E, FE0F) to a suit.
_PUNCTUATION = "[](){}<>'\"`‘’“”,;\ufe0e\ufe0f"
_PLAIN = str.maketrans("♣♧♦♢♥♡♠♤" + _PUNCTUATION, "CCDDHHSS" + " " * len(_PUNCTUATION))
_SPELLINGS = {card: card for card in PACK} | {"T" + suit: "10" + suit for suit in SUITS}


class NotACard(RupeeError, ValueError):
    """Text that names no card."""

    def __init__(self, text: str) -> None:
        shown = text if len(text) <= 20 else text[:20] + "..."
        super().__init__(
            f"{shown!r} is not a card. Type a rank (2 to 10, J, Q, K, A) "
            "and then a suit (C, D, H, S), such as 10H."
        )


def value(card: str) -> int:
    """2 to 14: the ace is high."""
    return _VALUE[card]


def points(card: str) -> int:
    return _POINTS[card]


def total_points(cards: Iterable[str]) -> int:
    return sum(map(_POINTS.__getitem__, cards))


def order(card: str) -> int:
    """The sort key: the card's place in PACK."""
    return _ORDER[card]


def ascending(cards: Iterable[str]) -> list[str]:
    return sorted(cards, key=_ORDER.__getitem__)


def parse_card(text: str) -> str:
    """Read one card as people type it: 10h, TH, [AS], a♠."""
    card = _SPELLINGS.get("".join(text.translate(_PLAIN).upper().split()))
    if card is None:
        raise NotACard(text.strip())
    return card


def parse_cards(text: str) -> list[str]:
    """Read several cards, with or without spaces, commas or brackets between them."""
    cards = []
    rank = ""
    for word in text.translate(_PLAIN).upper().split():
        rest = rank + word
        while rest and rest not in RANKS and rest != "T":
            length = 3 if rest.startswith("10") else 2
            if rest[:length] not in _SPELLINGS:
                raise NotACard(rank or word)
            cards.append(_SPELLINGS[rest[:length]])
            rest = rest[length:]
        rank = rest  # its suit may be the next word
    if rank:
        raise NotACard(rank)
    return cards


def shuffled_pack(seed: int | str | None) -> list[str]:
    """The pack, top card first. A seed gives the same order in every version of Python."""
    # random() is the one method whose sequence Python promises to keep.
    rng = random.Random(seed)
    return sorted(PACK, key=lambda card: rng.random())
