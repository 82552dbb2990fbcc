"""What one seat may see of a round."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ..rules.cards import ascending
from ..rules.matches import Match
from ..rules.referee import Move, Referee


class Event(NamedTuple):
    """A move as it was seen. `cards` were drawn, laid or discarded; `taken` left the river."""

    seat: int
    kind: str
    cards: tuple[str, ...] = ()
    taken: tuple[str, ...] = ()


class View(NamedTuple):
    """A copy of all that one seat knows. Lists with an entry for each seat are in seat order."""

    # None for an onlooker, who sees no hand.
    seat: int | None
    hand: list[str]
    river: list[str]
    # The river positions that this seat may take now.
    options: list[int]
    deck_size: int
    hand_sizes: list[int]
    laid: list[list[Match]]
    # The cards that each seat was seen to take from the river and still holds.
    known: list[list[str]]
    # The cards that may be in the deck or in another hand, ascending.
    unseen: list[str]
    events: list[Event]
    turn: int
    has_taken: bool
    is_over: bool

    @property
    def fingerprint(self) -> str:
        """A seed for a bot's luck that depends on nothing hidden."""
        return f"{self.hand}{self.river}{self.deck_size}"

    def with_cards(self, convert: Callable[[str], Any]) -> View:
        """The same view, with every card converted."""

        def each(cards: Iterable[str]) -> list[Any]:
            return [convert(card) for card in cards]

        return self._replace(
            hand=each(self.hand),
            river=each(self.river),
            laid=[[tuple(each(match)) for match in matches] for matches in self.laid],
            known=[each(cards) for cards in self.known],
            unseen=each(self.unseen),
            events=[
                Event(seat, kind, tuple(each(cards)), tuple(each(taken)))
                for seat, kind, cards, taken in self.events
            ],
        )


class WatchedRound(Referee):
    """A referee that remembers what happened, and so what each seat knows."""

    def __init__(self, names: Iterable[str], deck: Iterable[str], first: int = 0) -> None:
        super().__init__(names, deck, first)
        self.moves: list[Move] = []
        self.events: list[Event] = []
        self._face_up = set(self.river)

    def apply(self, move: Move) -> str | None:
        seat, river = self.seat, tuple(self.river)
        drawn = super().apply(move)
        cards = (drawn,) if drawn else tuple(ascending(move.cards))
        self.moves.append(move)
        self.events.append(Event(seat, move.kind, cards, river[len(self.river) :]))
        self._face_up.update(self.river)
        return drawn

    def hidden_from(self, seat: int | None) -> list[str]:
        """The cards whose place this seat cannot know, ascending."""
        held = [card for other, hand in enumerate(self.hands) if other != seat for card in hand]
        return ascending(card for card in self.deck + held if card not in self._face_up)

    def view(self, seat: int | None) -> View:
        return View(
            seat=seat,
            hand=[] if seat is None else list(self.hands[seat]),
            river=list(self.river),
            options=self.river_options() if seat == self.seat else [],
            deck_size=len(self.deck),
            hand_sizes=[len(hand) for hand in self.hands],
            laid=[list(matches) for matches in self.laid],
            known=[[card for card in hand if card in self._face_up] for hand in self.hands],
            unseen=self.hidden_from(seat),
            events=[
                Event(event.seat, "draw") if event.kind == "draw" and event.seat != seat else event
                for event in self.events
            ],
            turn=self.seat,
            has_taken=self.has_taken,
            is_over=self.is_over,
        )


def possessive(name: str) -> str:
    return "your" if name.lower() == "you" else f"{name}'s"


def describe(event: Event, names: list[str]) -> str:
    """One line of the log."""
    name, cards = names[event.seat], " ".join(event.cards)
    if event.kind == "draw":
        return f"{name} drew {cards or 'a card'} from the deck."
    if event.kind == "take_river":
        return f"{name} took {' '.join(event.taken)} from the river and laid {cards}."
    return f"{name} {'laid' if event.kind == 'lay' else 'discarded'} {cards}."
