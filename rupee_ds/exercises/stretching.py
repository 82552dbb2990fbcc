"""Makes long inputs out of an exercise's short examples, for measuring cost alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ..cases.plain_data import Data, form_of
from ..cases.recorded_calls import Given
from .inputs import size_of

# Gives an input of any size. All of them are alike in all else.
Growing = Callable[[int], Given]

_STRETCHED_EXAMPLES = 4
# It divides each size at which a cost is inferred, so the lengths keep their proportions.
_UNIT = 8


def stretched(examples: Sequence[Given], is_sorted: bool) -> Iterator[Growing]:
    """From the longest of the short examples, by repeating their texts and lists."""
    short = [given for given in examples if 1 < size_of(given) <= _UNIT]
    for given in (short or examples)[::-1][:_STRETCHED_EXAMPLES]:
        long = {
            name: data for name, data in given.items() if type(data) in (str, list) and data[1:]
        }
        for stretch in (_each_repeated, _all_repeated)[: 2 - is_sorted] if long else ():
            yield partial(_stretch, given, long, stretch)


def _stretch(given: Given, long: Given, stretch: Callable[[Data, int], Data], size: int) -> Given:
    """The input grows by the same factor as the size does."""
    times = max(1, _UNIT // sum(map(len, long.values()))) * size // _UNIT
    return {
        **given,
        **{n: stretch(data, times) for n, data in long.items()},
    }


def _each_repeated(data: Data, times: int) -> Data:
    if type(data) is not str:
        return [item for item in data for _ in range(times)]
    # Among other characters, a repeated digit would make a huge number and not a long text.
    return "".join(c if c.isdigit() and not data.isdigit() else c * times for c in data)


def _all_repeated(data: Data, times: int) -> Data:
    return data * times


def grafted(examples: Sequence[Given]) -> Iterator[Growing]:
    """Deep trees, in which each copy of a short example hangs under a leaf of the one before."""
    trees = [
        (given, name)
        for given in examples
        for name, data in given.items()
        if 2 < size_of({name: data}) <= _UNIT and _free_link(data)
    ]
    for given, name in trees[-1:]:
        yield partial(_graft, given, name)


def _free_link(data: Data) -> str:
    """The field by which the last object of a tree could have a child; "" if it is no tree."""
    if form_of(data) != "linked" or data["linked"][0] != {"at": 0}:
        return ""
    table = data["linked"][1]
    parts = [(name, part) for _, fields in table for name, part in fields.items()]
    links = [(name, part["at"]) for name, part in parts if form_of(part) == "at"]
    is_tree = [place for _, place in links] == list(range(1, len(table)))
    if not is_tree or len({kind for kind, _ in table}) > 1:
        return ""
    return next((name for name, _ in links if table[-1][1].get(name, 0) is None), "")


def _graft(given: Given, name: str, size: int) -> Given:
    link, (root, table) = _free_link(given[name]), given[name]["linked"]
    grown: list[Data] = []
    for _ in range(size // len(table)):
        start = len(grown)
        if grown:
            grown[-1][1][link] = {"at": start}
        for kind, fields in table:
            links = {f: {"at": start + to["at"]} for f, to in fields.items() if form_of(to) == "at"}
            grown.append([kind, {**fields, **links}])
    return {**given, name: {"linked": [root, grown]}}


def with_larger_numbers(examples: Sequence[Given]) -> Iterator[Growing]:
    for given in examples[-1:]:
        for name in (name for name, data in given.items() if type(data) is int):
            yield partial(_with_number, given, name)


def _with_number(given: Given, name: str, size: int) -> Given:
    return {**given, name: size}
