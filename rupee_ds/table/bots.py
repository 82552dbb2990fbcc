"""What a bot is, how it plays a turn, and the two simple bots."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from typing import Protocol

from ..rules.cards import points, total_points, value
from ..rules.matches import Match, find_matches
from ..rules.referee import Move, river_matches
from .view import View, WatchedRound


class Bot(Protocol):
    def take(self, view: View) -> tuple[int, Match] | None:
        """A river position and the match to lay, or None to draw."""

    def lay(self, view: View) -> list[Match]: ...

    def discard(self, view: View) -> str: ...


def turn_moves(bot: Bot, game: WatchedRound) -> Iterator[Move]:
    """The rest of the current turn. Make each move before asking for the next."""
    seat = game.seat
    if not game.has_taken:
        choice = bot.take(game.view(seat))
        yield Move("draw") if choice is None else Move("take_river", choice[1], choice[0])
    if not game.is_over:
        for match in bot.lay(game.view(seat)):
            yield Move("lay", match)
    if not game.is_over:
        yield Move("discard", (bot.discard(game.view(seat)),))


def _lay_one_by_one(hand: list[str], choose: Callable[[list[Match]], Match | None]) -> list[Match]:
    laid = []
    while (matches := find_matches(hand)) and (match := choose(matches)):
        laid.append(match)
        hand = [card for card in hand if card not in match]
    return laid


class RandomBot:
    """Picks among its legal moves by chance. The same view always gets the same move."""

    def take(self, view: View) -> tuple[int, Match] | None:
        dice = random.Random(view.fingerprint)
        position = dice.choice([None, *view.options])
        if position is None:
            return None
        return position, dice.choice(river_matches(view.hand, view.river, position))

    def lay(self, view: View) -> list[Match]:
        dice = random.Random(view.fingerprint)
        return _lay_one_by_one(view.hand, lambda matches: dice.choice([None, *matches]))

    def discard(self, view: View) -> str:
        return random.Random(view.fingerprint).choice(view.hand)


class GreedyBot:
    """Takes the deepest legal river card, lays the longest match first, drops a loner."""

    def take(self, view: View) -> tuple[int, Match] | None:
        if not view.options:
            return None
        position = view.options[0]
        return position, _longest(river_matches(view.hand, view.river, position))

    def lay(self, view: View) -> list[Match]:
        return _lay_one_by_one(view.hand, _longest)

    def discard(self, view: View) -> str:
        return min(view.hand, key=lambda card: (_partners(card, view.hand), -points(card)))


def _longest(matches: list[Match]) -> Match:
    return max(matches, key=lambda match: (len(match), total_points(match)))


def _partners(card: str, hand: list[str]) -> int:
    """How many other cards of the hand could share a three-card match with this one."""
    return sum(
        abs(value(other) - value(card)) <= (2 if other[-1] == card[-1] else 0)
        for other in hand
        if other != card
    )
