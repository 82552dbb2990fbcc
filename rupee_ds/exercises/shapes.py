"""The rows of values that an exercise's chains start with, in families of one type each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import count, product
from math import gcd
from random import Random
from typing import NamedTuple

from ..cases.plain_data import Data
from ..rules.cards import PACK, RANKS, SUITS

Shapes = list[list[Data]]
_REPEATS = ("aa", "aba", "aab", "baa", "aaa", "abba", "aabb", "abcba", "abca", "ababa", "abcabc")


class Family(NamedTuple):
    """A family is used whole or not at all: if the model cannot add letters, none are tried."""

    shapes: Shapes
    # Values to pass on their own, such as one to look for. In order, where they have one.
    pool: list[Data]
    # How many calls it makes at most.
    most: int
    # The mistake that only this family would bring out, if the answer treats all values alike.
    likely_mistake: str = ""
    # Makes one more row, for secret cases.
    draw: Callable[[Random], list[Data]] | None = None
    # The value at each place in the order, for rows of any length.
    nth: Callable[[int], Data] | None = None


def _scattered(size: int) -> list[int]:
    """Each number once, and each far from the one before, which keeps a search tree shallow."""
    return [place * stride_for(size) % size for place in range(size)]


def all_equal(size: int) -> list[int]:
    return [1] * size


def stride_for(size: int) -> int:
    return next(stride for stride in count(round(0.618 * size)) if gcd(stride, size) == 1)


# Rows of numbers that are alike at any size, so that work can be compared.
PATTERNS: Sequence[Callable[[int], Sequence[int]]] = (
    range,
    lambda size: range(size)[::-1],
    lambda size: [2 * place // size for place in range(size)],
    all_equal,
    lambda size: [place // 2 for place in range(size)],
    _scattered,
)


def _drawing_from(pool: list[Data]) -> Callable[[Random], list[Data]]:
    def draw(rng: Random) -> list[Data]:
        size = rng.randint(3, 10)
        return rng.choices(rng.sample(pool, min(len(pool), rng.randint(2, 10))), k=size)

    return draw


def letters() -> Family:
    plain = ["abcdef"[:size] for size in range(7)]
    shapes = [list(word) for word in (*plain, *_REPEATS, "ba", "cba", "bca", "bdac")]
    pool = list("abcdefgx")
    return Family(shapes, pool, 80, draw=_drawing_from(pool), nth="n{:03}".format)


def numbers(constants: Iterable[int]) -> Family:
    """constants are those in the answer, whose neighbours are worth trying."""
    near = {constant + step for constant in constants for step in (-1, 0, 1)}
    pool = sorted({-4, -1, *range(10), 12, *near})
    draw, rng = _drawing_from(pool), Random(0)
    shapes = [list(row) for size in range(4) for row in product((1, 2, 3), repeat=size)]
    shapes += [list(range(1, size + 1)) for size in range(4, 9)]
    shapes += [[4, 3, 2, 1], [0], [0, 0], [2, 0, 5], [-1], [-4, -1], [3, -1, 0, -4]]
    # Joined as text, these read alike from both ends.
    shapes += [[1, 11], [12, 21], [1, 2, 3, 1]]
    shapes += [[number] for number in sorted(near)]
    shapes += [draw(rng) for _ in range(24)]
    return Family(shapes, pool, 260, draw=draw, nth=int)


def large_numbers() -> Family:
    """Equal small numbers, up to 1,024 in Python 3.15, are one object. Large ones are not."""
    shapes = [[5000 + "abc".index(letter) for letter in word] for word in ("a", "ab", *_REPEATS)]
    return Family(shapes, [5000, 5001, 5002, 5003], 40, "is-for-equals")


def empty_looking() -> Family:
    shapes: Shapes = [[0], [None], [""], [0, "a"], ["a", None], ["a", 0, "b"], [None, "a", None]]
    return Family(
        [*shapes, [0, "a", 0], [None, "", 0, "a"], [7, "a"]], [0, "7", None], 40, "falsy-value"
    )


def cards() -> Family:
    """A row never holds a card twice, as the pack does not."""

    def draw(rng: Random) -> list[Data]:
        # A few neighbouring ranks make sets and runs likely.
        start, width = rng.randrange(len(RANKS) - 2), rng.choice((3, 5, 13))
        names = [rank + suit for rank in (2 * RANKS)[start : start + width] for suit in SUITS]
        return [{"card": name} for name in rng.sample(names, rng.randint(2, 9))]

    rows: tuple[str, ...] = (
        "",
        "7H",
        "7H 8H",
        "8H 7H",
        "7C 7H",
        "7C 7D 7H",
        "7H 8H 9H",
        "9S 10S JS",
        "2C KD AS",
    )
    # Runs out of order, runs that would need a low ace, and a long run with a card of another suit.
    near_runs = ("9D 7D 8D", "5C 3C 6C 4C", "AH 2H 3H", "KS AS 2S", "QD KD AD", "2H 3H 4H 5H 6S 7H")
    rows += (*near_runs, " ".join(f"{rank}C" for rank in RANKS))
    shapes: Shapes = [[{"card": name} for name in row.split()] for row in rows]
    shapes += [[{"card": rank + SUITS[place % 4]}] for place, rank in enumerate(RANKS)]
    rng = Random(0)
    shapes += [draw(rng) for _ in range(50)]
    return Family(shapes, [{"card": name} for name in PACK], 300, draw=draw)


def ties() -> Family:
    """2 and 2.0 are equal, and can still be told apart."""
    rows: Shapes = [[2, 2.0], [2.0, 2], [2, 1, 2.0], [2.0, 2, 1], [3, 2, 2.0], [2, 2.0, 1, 1.0]]
    rng = Random(0)
    rows += [[rng.choice((int, float))(rng.randint(1, 4)) for _ in range(n)] for n in range(4, 13)]
    return Family(rows, [1, 2, 3], 40)


def as_nodes(values: list[Data], last_link: int | None = None) -> Data:
    """A chain as its objects. The last node points back at the one at last_link, if any."""
    links = [*range(1, len(values)), last_link]
    table = [
        ["node:Node", {"value": value, "next": None if link is None else {"at": link}}]
        for value, link in zip(values, links, strict=False)
    ]
    return {"linked": [{"at": 0}, table]} if values else []


def rings(sizes: Iterable[int]) -> Shapes:
    """With repeated values too, since a value that comes again is no cycle."""
    rows = [[n % period + 1 for n in range(size)] for size in sizes for period in (size, 2)]
    return [as_nodes(row, place) for row in rows for place in range(len(row))]


def listed(shapes: Shapes) -> Family:
    """The instructor's own rows. Nothing is known of others, so none are made up."""
    pool = list({repr(value): value for row in shapes for value in row}.values())
    return Family(shapes, pool or [0], 400)
