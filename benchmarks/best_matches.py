"""How long the referee's best-matches search takes, on hands of up to 52 cards.

The peer is the plain search: memoised, lowest rank first, trying every match.
"""

from __future__ import annotations

import argparse
import random
import statistics
import time
from collections.abc import Callable
from functools import cache

from rupee_ds.rules.cards import PACK, ascending, total_points
from rupee_ds.rules.matches import best_matches, find_matches

SIZES = (7, 13, 20, 26, 32, 39, 45, 48, 52)


def referee_points(hand: list[str]) -> int:
    return sum(map(total_points, best_matches(hand)))


def plain_points(hand: list[str]) -> int:
    starting_at: dict[str, list[frozenset[str]]] = {card: [] for card in hand}
    for match in find_matches(hand):
        starting_at[match[0]].append(frozenset(match))
    in_order = ascending(hand)

    @cache
    def best(held: frozenset[str]) -> int:
        lowest = next((card for card in in_order if card in held), None)
        if lowest is None:
            return 0
        laid = [total_points(m) + best(held - m) for m in starting_at[lowest] if m <= held]
        return max([best(held - {lowest}), *laid])

    return best(frozenset(hand))


def timed(search: Callable[[list[str]], int], hand: list[str]) -> tuple[int, float]:
    start = time.perf_counter()
    return search(hand), (time.perf_counter() - start) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=30, help="random hands of each size")
    hands = parser.parse_args().hands
    rng = random.Random(1)
    print("cards  median ms  slowest ms  plain median ms  plain / referee")
    for size in SIZES:
        ours, theirs = [], []
        for _ in range(hands):
            hand = rng.sample(PACK, size)
            points, took = timed(referee_points, hand)
            plain, plain_took = timed(plain_points, hand)
            if points != plain:
                raise SystemExit(f"The searches disagree on {hand}: {points} and {plain}.")
            ours.append(took)
            theirs.append(plain_took)
        median, plain_median = statistics.median(ours), statistics.median(theirs)
        print(
            f"{size:5}  {median:9.3f}  {max(ours):10.3f}  {plain_median:15.3f}  "
            f"{plain_median / median:15.1f}"
        )


if __name__ == "__main__":
    main()
