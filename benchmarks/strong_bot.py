"""The strong bot against greedy on fresh deals from both seats, and how long each thinks."""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable
from typing import TypeVar

from rupee_ds.rules.matches import Match
from rupee_ds.table import BOTS, View
from rupee_ds.table.tournament import Results, fixtures, fresh_seed, play_fixture

TARGET = 0.75

Answer = TypeVar("Answer")


class TimedBot:
    def __init__(self, level: str) -> None:
        self._bot = BOTS[level]()
        self.milliseconds: list[float] = []

    def for_a_round(self) -> TimedBot:
        return self

    def take(self, view: View) -> tuple[int, Match] | None:
        return self._time(self._bot.take, view)

    def lay(self, view: View) -> list[Match]:
        return self._time(self._bot.lay, view)

    def discard(self, view: View) -> str:
        return self._time(self._bot.discard, view)

    def _time(self, decide: Callable[[View], Answer], view: View) -> Answer:
        start = time.process_time()
        answer = decide(view)
        self.milliseconds.append((time.process_time() - start) * 1000)
        return answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=fresh_seed())
    args = parser.parse_args()
    bots = {level: TimedBot(level) for level in ("strong", "greedy")}
    makers = {level: bot.for_a_round for level, bot in bots.items()}
    results = Results(args.seed, args.deals)
    for fixture in fixtures([("strong", "greedy")], args.deals):
        results.count(fixture, play_fixture(fixture, makers, args.seed))
    print(results)
    for level, bot in bots.items():
        mean, longest = statistics.mean(bot.milliseconds), max(bot.milliseconds)
        print(f"{level}: {mean:.2f} CPU ms a decision on average, {longest:.1f} at most")
    if results.win_rate["strong"] < TARGET:
        raise SystemExit(f"The strong bot won less than {TARGET:.0%}.")


if __name__ == "__main__":
    main()
