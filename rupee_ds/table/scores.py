"""A round's score sheet, and the totals of the long game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..rules.cards import total_points
from ..rules.matches import Match
from ..rules.referee import Referee

TARGET = 500


class ScoreLine(NamedTuple):
    name: str
    matches: list[Match]
    laid_points: int
    hand: list[str]
    hand_points: int
    score: int
    is_winner: bool

    @property
    def sum(self) -> str:
        """The working: "45 + 15 - 20 = 40", with one term for each match."""
        laid = " + ".join(str(total_points(match)) for match in self.matches)
        return f"{laid or 0} - {self.hand_points} = {self.score}"


def score_sheet(referee: Referee) -> list[ScoreLine]:
    winners = referee.winners()
    return [
        ScoreLine(
            name=referee.names[seat],
            matches=list(referee.laid[seat]),
            laid_points=sum(map(total_points, referee.laid[seat])),
            hand=list(referee.hands[seat]),
            hand_points=total_points(referee.hands[seat]),
            score=score,
            is_winner=seat in winners,
        )
        for seat, score in enumerate(referee.scores())
    ]


def long_game_winner(totals: Sequence[int]) -> int | None:
    """The seat that has won with these totals after a round, or None if play goes on."""
    top = max(totals)
    return totals.index(top) if top >= TARGET and totals.count(top) == 1 else None
