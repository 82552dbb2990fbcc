"""Chooses the arguments that a function is tried on."""

from __future__ import annotations

import heapq
import inspect
from collections.abc import Sequence
from random import Random
from typing import Any

from ..cases.plain_data import Data, Decoder, form_of
from ..cases.recorded_calls import Given
from ..cases.traces import NODE
from ..errors import RupeeError
from ..rules.cards import RANKS, SUITS
from .annotations import Drawer
from .examples import Examples
from .exercise_file import naming_the_line
from .reading import Exercise
from .roles import CARD, DRAWN, INDEX, NUMBER, OTHER, VALUE, Roles
from .shapes import Family, Shapes
from .shipping import Shipping

_MOST_PARTIAL_INPUTS = 4000
# A row this long is for measuring cost, and is tried with only three arguments.
_LONG_ROW = 15
# The sizes to draw at, where type hints give all the arguments, and where they give only some.
_SIZES, _FEW_SIZES = [*range(9)] * 30 + [12, 16] * 15, [1, 2, 3, 4] * 3


class Inputs:
    def __init__(self, exercise: Exercise, shipping: Shipping) -> None:
        self.exercise = exercise
        self.drawer = Drawer(exercise.file, exercise.answer.code)
        self.roles = Roles(exercise, self.drawer)
        self.examples = Examples(self.roles, shipping, exercise.declared.arguments)
        self.is_sorted = bool(exercise.declared.sorted_input)
        # The parameters whose arguments Rupee chooses, with their roles.
        self.chosen = {n: role for n, role in self.roles.of.items() if n not in self.examples.named}
        self.rows = self.roles.rows
        # As the instructor's own functions see it: a card is its name.
        self.as_written = Decoder(str, self._find_class, exercise.file.evaluate)

    def _find_class(self, name: str) -> Any:
        module, _, name = name.rpartition(":")
        file = self.exercise.file
        if module or name not in file.scope:
            return getattr(file.importer(module or self.exercise.module, {}, {}, [name], 1), name)
        return file.scope[name]

    @property
    def has_values(self) -> bool:
        """Whether Rupee chooses any of the values, so that their family matters."""
        return any(name in self.rows or role in (VALUE, CARD) for name, role in self.chosen.items())

    def combinations(self, family: Family, rows: Shapes, rng: Random, most: int) -> list[Given]:
        """Up to `most` inputs: the smallest ones, and a sample of the others."""
        found: list[Given] = [{}]
        if self.exercise.declared.requires and family.nth is int:
            rows = [*rows, *(arranged for row in rows for arranged in _arrangements(row))]
        for name in (name for name in self.rows if name in self.chosen):
            found = _fewer([{**g, name: row} for g in found for row in self.ordered(rows)], rng)
        is_fixed = not callable(self.examples.arguments)
        columns = self.examples.columns(rng, []) if is_fixed else []
        if not is_fixed:
            found = [
                {**given, **row}
                for given in found
                for column in self.examples.columns(rng, self.as_written(self.held(given)))
                for row in column
            ]
        for column in filter(None, [*columns, self.drawn(rng)]):
            omitted: list[Given] = [{}] if column[0].keys() <= self.roles.optional else []
            rows_now = [*omitted, *column]
            found = _fewer(found, rng, max(1, 25 * _MOST_PARTIAL_INPUTS // len(rows_now)))
            found = _fewer([{**given, **row} for given in found for row in rows_now], rng)
        for name in self.singles():
            extended = [{**g, name: data} for g in found for data in self.options(name, g, family)]
            may_omit = self.chosen[name] == NUMBER and name in self.roles.optional
            found = _fewer(extended + found * may_omit, rng)
        unique = {repr(given): given for given in found if self.allows(given)}
        return _fewer(list(unique.values()), rng, most)

    def singles(self) -> list[str]:
        """The chosen parameters that take one value, which depends on the rows."""
        roles = self.chosen.items()
        return [n for n, role in roles if n not in self.rows and role not in (DRAWN, OTHER)]

    def drawn(self, rng: Random) -> list[Given]:
        hints = {n: self.roles.hints[n] for n, role in self.chosen.items() if role == DRAWN}
        is_alone = not self.rows and not self.examples.named
        rows = {}
        with naming_the_line(self.exercise.path, self.exercise.line):
            for size in (_SIZES if is_alone else _FEW_SIZES) if hints else ():
                drawn = self.drawer.draw(hints, rng, size, is_signed=is_alone and size == 2).items()
                row = {
                    name: self.examples.shipping.encode(value)
                    for name, value in drawn
                    if name not in self.roles.optional or rng.random() < 0.7
                }
                rows[repr(row)] = row
        return list(rows.values())

    def ordered(self, rows: Shapes) -> Shapes:
        if not self.is_sorted:
            return rows
        return list({repr(row): row for row in (sorted(row, key=order) for row in rows)}.values())

    def held(self, given: Given) -> list[Data]:
        return next((given[name] for name in self.rows if type(given.get(name)) is list), [])

    def options(self, name: str, given: Given, family: Family) -> Sequence[Data]:
        held, role = self.held(given), self.roles.of[name]
        size = len(given.get(self.roles.chains[0], ())) if role == NODE else len(held)
        if size >= _LONG_ROW:
            absent = family.nth(size + 1) if family.nth else family.pool[-1]
            if role in (INDEX, NODE, NUMBER):
                return [1, size // 2, size - 1]
            return [held[1], held[-1], absent]
        if role in (INDEX, NODE):
            beyond = [size, size + 1, -1] if self.rows else range(6)
            return [*range(size), *(beyond if role == INDEX else ())]
        if role == NUMBER:
            numbers = [value for value in held if type(value) is int and abs(value) < 100]
            return sorted({-1, *range(size + 2), *numbers, sum(numbers[:2]), sum(numbers[-2:])})
        if not self.rows:
            return family.pool
        fresh = [value for value in family.pool if value not in held]
        return [*held, *fresh[:1], *fresh[len(fresh) // 2 :][:1], *fresh[-1:]]

    def allows(self, given: Given) -> bool:
        for name in (name for name, role in self.roles.of.items() if role == NODE):
            if not 0 <= given.get(name, 0) < len(given.get(self.roles.chains[0], ())):
                return False
        requires = self.exercise.declared.requires
        if requires is None:
            return True
        with naming_the_line(self.exercise.path, self.exercise.line):
            wanted = inspect.signature(requires).parameters
            if stray := sorted(wanted.keys() - self.roles.of.keys()):
                raise RupeeError(f"requires= takes {stray[0]}, which is not a parameter.")
            if wanted.keys() - given.keys():
                return True
            try:
                return bool(requires(**{name: self.as_written(given[name]) for name in wanted}))
            except TypeError:
                return False  # As for `value > 0` on a letter.


def _arrangements(row: list[int]) -> Shapes:
    """The orders that requires= most often asks for, and that chance seldom gives."""
    least_first, greatest_first = list(row), [-value for value in row]
    heapq.heapify(least_first)
    heapq.heapify(greatest_first)
    return [sorted(row), least_first, [-value for value in greatest_first]]


def _fewer(inputs: list[Given], rng: Random, most: int = _MOST_PARTIAL_INPUTS) -> list[Given]:
    inputs = sorted(inputs, key=lambda given: (size_of(given), largest_number(given)))
    if len(inputs) <= most:
        return inputs
    smallest = most // 3
    kept = sorted(rng.sample(range(smallest, len(inputs)), most - smallest))
    return [*inputs[:smallest], *(inputs[index] for index in kept)]


def size_of(given: Given) -> int:
    return sum(map(_size, given.values()))


def _size(data: Data) -> int:
    if form := form_of(data):
        content = data[form][1] if form in ("linked", "library") else data[form]
        return len(content) if type(content) is list else 0
    return len(data) if type(data) in (str, list) else 0


def largest_number(given: Given) -> int:
    return max((abs(data) for data in given.values() if type(data) is int), default=0)


def order(data: Data) -> Any:
    """Sorts cards as the course does."""
    if form_of(data) == "card":
        return RANKS.index(data["card"][:-1]), SUITS.index(data["card"][-1])
    return data


def is_in_order(values: Data) -> bool:
    try:
        return list(map(order, values)) == sorted(map(order, values))
    except TypeError:
        return False
