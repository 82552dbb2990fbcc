"""One round of Rupee."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .card import Card
from .deck import Deck
from .hand import Hand
from .linked_queue import Queue
from .matches import find_matches, is_match
from .river import River

HAND_SIZE = 7


class IllegalMove(ValueError):
    """A move that the rules forbid."""


class Player:
    """Someone at the table."""

    def __init__(self, name: str) -> None:
        """Set self.name, an empty Hand as self.hand, and an empty list as self.matches."""
        raise NotImplementedError

    def score(self) -> int:
        """Return the points of the laid matches minus the points left in the hand."""
        raise NotImplementedError


class Round:
    """The players, the deck and the river, and the moves that change them.

    players is a list in seat order. turns is a Queue of the same players, with the
    current one in front. has_taken says whether the current player has taken yet.
    A move that raises IllegalMove changes nothing.
    """

    def __init__(self, names: Iterable[str], deck: Deck) -> None:
        self.players = [Player(name) for name in names]
        if not 2 <= len(self.players) <= 4:
            raise ValueError("Rupee is for 2 to 4 players")
        self.turns: Queue[Player] = Queue()
        for player in self.players:
            self.turns.enqueue(player)
        self.deck = deck
        self.river = River()
        self.has_taken = False
        self.deal()

    @property
    def current(self) -> Player:
        """The player whose turn it is."""
        return self.turns.peek()

    def deal(self) -> None:
        """Deal HAND_SIZE cards each, one at a time in seat order; then start the river.

        The river starts with the deck's next card. Do not shuffle.
        """
        raise NotImplementedError

    @property
    def is_over(self) -> bool:
        """Whether some hand is empty, or a turn would begin with the deck empty."""
        raise NotImplementedError

    def draw(self) -> Card:
        """Take the deck's top card into the current player's hand, and return it.

        Raise IllegalMove if the round is over or the player has already taken.
        """
        raise NotImplementedError

    def lay(self, match: Sequence[Card]) -> None:
        """Move the cards from the current player's hand to their matches, as one tuple.

        Raise IllegalMove if the round is over, the player has not taken yet, the
        cards are not a match, or one of them is not in the hand.
        """
        raise NotImplementedError

    def discard(self, card: Card) -> None:
        """Move card from the current player's hand to the river, and pass the turn.

        The next player has not taken yet. Raise IllegalMove if the round is over,
        the player has not taken yet, or the card is not in the hand.
        """
        raise NotImplementedError

    def river_options(self) -> list[int]:
        """Return the river positions that the current player may take, ascending.

        A position is legal if its card is in some match made from the hand and the
        cards from that position to the front. There are none once the player has
        taken, or the round is over.
        """
        raise NotImplementedError

    def take_river(self, position: int, match: Sequence[Card]) -> None:
        """Take the cards from position to the front, and lay match, in one move.

        The taken cards that are not laid stay in the hand. Raise IllegalMove if the
        round is over, the player has already taken, no card is at position, or
        match is not a match that holds that card and uses only the hand and the
        taken cards.
        """
        raise NotImplementedError

    def winners(self) -> list[Player]:
        """Return a list of the players who have the top score."""
        raise NotImplementedError
