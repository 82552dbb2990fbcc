"""Who sits at a table: people and bots."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from ..errors import RupeeError
from ..rules.referee import SEATS
from .bots import Bot, GreedyBot, RandomBot
from .code import load_package
from .strong import StrongBot
from .student_bot import StudentBot

BOTS: dict[str, Callable[[], Bot]] = {"random": RandomBot, "greedy": GreedyBot, "strong": StrongBot}
MY_BOT = "mine"
LONGEST_NAME = 24


class Seat(NamedTuple):
    name: str
    # None for a person; otherwise a key of BOTS, or MY_BOT.
    bot: str | None = None


def seats_for(players: Sequence[str]) -> list[Seat]:
    """Seats from words: a bot's level or "mine" is a bot, and anything else a person's name."""
    seats: list[Seat] = []
    for player in players:
        word = " ".join(player.split())
        level = word.lower()
        if level in BOTS or level == MY_BOT:
            name = "My bot" if level == MY_BOT else f"{level.capitalize()} bot"
            twins = sum(seat.bot == level for seat in seats)
            seats.append(Seat(f"{name} {twins + 1}" if twins else name, level))
        else:
            seats.append(Seat(word))
    return seats


def check_seats(seats: Sequence[Seat]) -> None:
    if len(seats) not in SEATS:
        raise RupeeError(f"Rupee is for 2 to 4 players, not {len(seats)}.")
    names = [seat.name for seat in seats]
    for name in names:
        if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
            raise RupeeError(
                f"A name is 1 to {LONGEST_NAME} printable characters, and {name[:40]!r} is not."
            )
        if names.count(name) > 1:
            raise RupeeError(f"Two players are called {name!r}. Give each a name of their own.")


def bot_maker(level: str, folder: Path | None) -> Callable[[], Bot]:
    """What makes a fresh bot of this level for each round."""
    if level in BOTS:
        return BOTS[level]
    if level != MY_BOT:
        nearest = get_close_matches(level, [*BOTS, MY_BOT], n=1)
        advice = f"Did you mean {nearest[0]}?" if nearest else f"Try {', '.join(BOTS)} or mine."
        raise RupeeError(f"There is no bot called {level!r}. {advice}")
    package = load_package(folder)
    return lambda: StudentBot(package)
