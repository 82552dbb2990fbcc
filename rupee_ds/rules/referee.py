"""One round of Rupee, on built-in lists."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ..errors import RupeeError
from .cards import ascending, total_points
from .matches import BIT, Match, bits_of, find_matches, is_match, matched_bits, why_not_a_match

HAND_SIZE = 7
SEATS = range(2, 5)


class IllegalMove(RupeeError, ValueError):
    """A move that the rules forbid. The message names the rule; nothing has changed."""


class Move(NamedTuple):
    kind: Literal["draw", "take_river", "lay", "discard"]
    cards: tuple[str, ...] = ()
    position: int | None = None

    def __str__(self) -> str:
        cards = " ".join(map(str, self.cards))
        if self.kind == "take_river":
            return f"take the river from position {self.position} and lay {cards}".rstrip()
        return f"{self.kind} {cards}".rstrip()


def river_options(hand: Iterable[str], river: Sequence[str]) -> list[int]:
    """The positions whose card makes a match with the hand and the cards in front of it."""
    pool = bits_of(hand)
    options = []
    for position in range(len(river) - 1, -1, -1):
        bit = BIT[river[position]]
        pool |= bit
        if bit & matched_bits(pool):
            options.append(position)
    return options[::-1]


def river_matches(hand: Iterable[str], river: Sequence[str], position: int) -> list[Match]:
    """The matches that would allow taking the river from this position."""
    card = river[position]
    return [match for match in find_matches([*hand, *river[position:]]) if card in match]


class Referee:
    """Deals from the deck, whose top card comes first, and enforces every rule.

    The seat `first` is dealt to first and begins; the long game rotates it.
    """

    def __init__(self, names: Iterable[str], deck: Iterable[str], first: int = 0) -> None:
        self.names = list(names)
        seats = len(self.names)
        if seats not in SEATS:
            raise ValueError(f"Rupee is for 2 to 4 players, not {seats}.")
        cards = list(deck)
        dealt = HAND_SIZE * seats
        if len(BIT.keys() & cards) != len(cards) or len(cards) <= dealt:
            raise ValueError(f"The deck must hold more than {dealt} cards, all different.")
        self.hands = [
            ascending(cards[(seat - first) % seats : dealt : seats]) for seat in range(seats)
        ]
        self.laid: list[list[Match]] = [[] for _ in range(seats)]
        self.river = [cards[dealt]]
        self.deck = cards[dealt + 1 :]
        self.seat = first
        self.has_taken = False

    @property
    def is_over(self) -> bool:
        return not all(self.hands) or not (self.deck or self.has_taken)

    def scores(self) -> list[int]:
        return [
            sum(map(total_points, matches)) - total_points(hand)
            for matches, hand in zip(self.laid, self.hands, strict=True)
        ]

    def winners(self) -> list[int]:
        """The seats with the top score."""
        scores = self.scores()
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

    def river_options(self) -> list[int]:
        if self.has_taken or self.is_over:
            return []
        return river_options(self.hands[self.seat], self.river)

    def legal_moves(self) -> list[Move]:
        if self.is_over:
            return []
        hand = self.hands[self.seat]
        if self.has_taken:
            lays = [Move("lay", match) for match in find_matches(hand)]
            return lays + [Move("discard", (card,)) for card in hand]
        return [Move("draw")] + [
            Move("take_river", match, position)
            for position in self.river_options()
            for match in river_matches(hand, self.river, position)
        ]

    def apply(self, move: Move) -> str | None:
        """Make the move. A draw returns its card."""
        if move.kind == "draw":
            return self.draw()
        if move.kind == "take_river":
            if move.position is None:
                raise IllegalMove("Taking from the river needs a position.")
            self.take_river(move.position, move.cards)
        elif move.kind == "lay":
            self.lay(move.cards)
        elif move.kind == "discard":
            if len(move.cards) != 1:
                raise IllegalMove("Discard exactly one card.")
            self.discard(move.cards[0])
        else:
            raise IllegalMove(f"There is no move called {move.kind!r}.")
        return None

    def draw(self) -> str:
        self._require_stage(taken=False)
        card = self.deck.pop(0)
        self.hands[self.seat] = ascending([*self.hands[self.seat], card])
        self.has_taken = True
        return card

    def take_river(self, position: int, match: Iterable[str]) -> None:
        self._require_stage(taken=False)
        if not 0 <= position < len(self.river):
            raise IllegalMove(
                f"The river has no position {position}: its front is position "
                f"{len(self.river) - 1}, and its oldest card is position 0."
            )
        cards = tuple(match)
        if self.river[position] not in cards:
            raise IllegalMove(
                f"To take from position {position} you must at once lay a match "
                f"that holds {self.river[position]}."
            )
        pool = self.hands[self.seat] + self.river[position:]
        self._lay_from(pool, cards, "your hand or among the cards you would take")
        del self.river[position:]
        self.has_taken = True

    def lay(self, match: Iterable[str]) -> None:
        self._require_stage(taken=True)
        self._lay_from(self.hands[self.seat], tuple(match), "your hand")

    def discard(self, card: str) -> None:
        self._require_stage(taken=True)
        if card not in self.hands[self.seat]:
            raise IllegalMove(f"{card} is not in your hand.")
        self.hands[self.seat].remove(card)
        self.river.append(card)
        self.has_taken = False
        self.seat = (self.seat + 1) % len(self.hands)

    def _require_stage(self, *, taken: bool) -> None:
        if self.is_over:
            raise IllegalMove("The round is over.")
        if taken and not self.has_taken:
            raise IllegalMove("A turn begins with taking: draw from the deck or take the river.")
        if self.has_taken and not taken:
            raise IllegalMove("You take only once in a turn. Now lay matches, or discard.")

    def _lay_from(self, pool: list[str], cards: Match, where: str) -> None:
        for card in cards:
            if card not in pool:
                raise IllegalMove(f"{card} is not in {where}.")
        if not is_match(cards):
            raise IllegalMove(why_not_a_match(cards))
        self.laid[self.seat].append(tuple(ascending(cards)))
        self.hands[self.seat] = ascending(card for card in pool if card not in cards)
