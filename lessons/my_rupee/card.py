"""A playing card."""

from __future__ import annotations

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = ("C", "D", "H", "S")


class Card:
    """One card of the pack, such as the ten of hearts."""

    def __init__(self, rank: str, suit: str) -> None:
        """Remember rank and suit as self.rank and self.suit.

        Raise ValueError unless rank is in RANKS and suit is in SUITS.
        """
        raise NotImplementedError

    @property
    def value(self) -> int:
        """The rank as a number: 2 to 10, then J 11, Q 12, K 13 and A 14."""
        raise NotImplementedError

    @property
    def points(self) -> int:
        """What the card scores: 5 for 2 to 9, 10 for 10 to K, and 15 for an ace."""
        raise NotImplementedError

    def __str__(self) -> str:
        """Return the rank followed by the suit, such as "10H"."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        """Return whether other is a Card with the same rank and suit.

        A card is not equal to anything that is not a Card.
        """
        raise NotImplementedError

    def __lt__(self, other: Card) -> bool:
        """Return whether this card comes before other.

        The lower value comes first. Cards of one value go in the order of SUITS.
        """
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"Card({self.rank!r}, {self.suit!r})"

    def __hash__(self) -> int:
        # Equal cards must hash alike, so that they work in sets and as dictionary keys.
        return hash((self.rank, self.suit))

    @classmethod
    def parse(cls, text: str) -> Card:
        """Make a card from what a person types: "10h", "TH", "[AS]" or "a♠"."""
        # A suit pasted from a chat often carries an invisible mark that asks for colour.
        letters = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "[]\ufe0e\ufe0f")
        tidy = "".join(text.translate(letters).upper().split())
        rank, suit = tidy[:-1], tidy[-1:]
        return cls("10" if rank == "T" else rank, suit)
