"""Tries a function's model answer on many inputs, and keeps those that its task covers."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from random import Random
from typing import NamedTuple

from ..cases.executor import BUDGET
from ..cases.plain_data import Data
from ..cases.recorded_calls import Given, is_ring
from ..chains.kinds import BARE_CHAIN
from . import shapes
from .annotations import holds_negative
from .exercise_file import naming_the_line
from .inputs import Inputs, is_in_order, largest_number, size_of
from .model_bench import NEGATIVES_LEFT_OUT, NO_ANSWER, NOT_EMPTY
from .model_executor import Place
from .observing import Observation, Observer
from .roles import DRAWN, INDEX, NUMBER, VALUE, VALUE_NAMES
from .shapes import Family

_SECRET_ROWS = 60
_SECRET_CALLS = 120
_MOST_EXAMPLES = 400
_MOST_DRAWN = 160
_LONGEST_DRAWN_OUTCOME = 3000
_MUCH_WORK = 5000
_MOST_RUNAWAYS = 2
# A right answer may take exponential time on a number or on cards, unless they are this small.
_QUICK_NUMBER, _QUICK_CARDS = 16, 10


class Tried(NamedTuple):
    family: Family
    seen: list[Observation]


class Sampler:
    def __init__(self, inputs: Inputs, observer: Observer) -> None:
        self.inputs = inputs
        self.observer = observer
        self.model = observer.model
        self.exercise = inputs.exercise
        self.docstring = self.exercise.answer.docstring
        self.notes = self.model.notes
        self._handles_negatives = _handles_negatives(self.exercise.answer.code)
        self._rings: list[str] = []
        self._most_work = 0
        self._runaways: list[tuple[int, int]] = []

    def usual(self) -> list[Tried]:
        self._look_for_sorted_input()
        with self.model.executor.noting_lines() as reached:
            tried, negative = self._try_families()
        with self.model.executor.noting_lines() as reached_by_negatives:
            again = [self.observer.observe(seen.given) for seen in negative[:40]]
        if reached_by_negatives - reached and not any(seen.has_crashed for seen in again):
            self._handles_negatives = True
            self.notes.pop("negative number", None)
            tried, _ = self._try_families()
        return [*tried, *self._try_rings(tried, reached)]

    def families(self) -> list[Family]:
        inputs, values = self.inputs, self.exercise.declared.values
        numbers = [shapes.numbers(inputs.drawer.numbers), shapes.large_numbers()]
        if not inputs.has_values:
            is_drawn = DRAWN in inputs.chosen.values()
            return [shapes.listed([])._replace(most=_MOST_DRAWN if is_drawn else _MOST_EXAMPLES)]
        if isinstance(values, (list, tuple)):
            with naming_the_line(self.exercise.path, self.exercise.line):
                return [shapes.listed(list(map(inputs.examples.row_data, values)))]
        values = values or ("cards" if inputs.roles.is_on_cards else inputs.roles.hinted_family())
        if values:
            return {"cards": [shapes.cards()], "letters": [shapes.letters()]}.get(values, numbers)
        return [shapes.letters(), *([] if inputs.is_sorted else [shapes.empty_looking()]), *numbers]

    def _try_families(self) -> tuple[list[Tried], list[Observation]]:
        """Also gives the calls that were left out for a negative number."""
        tried, misfits, negative = [], [], []
        families = self.families()
        for family in families:
            inputs = self.inputs.combinations(family, family.shapes, Random(0), family.most)
            observations = []
            for given in filter(self._is_in_reach, inputs):
                with self._unless_negative(given):
                    seen = self._observe(given)
                if seen.has_crashed and _is_wrong_type(seen, family) and self.inputs.has_values:
                    misfits.append(seen)
                    break
                observations.append(seen)
            else:
                tried.append(Tried(family, list(filter(self.keeps, observations))))
                negative += [seen for seen in observations if self._is_unasked_negative(seen)]
            if family is families[-1] and not tried and self._may_try_cards(families):
                families.append(shapes.cards())
        if not any(each.seen for each in tried):
            if misfits:
                raise self.model.crash(misfits[0].call, misfits[0].outcome)
            reasons = " ".join(self.notes.values()) or "requires= is true of none."
            raise self.exercise.error(f"no input is left to check it on. {reasons}")
        return self._without_letters(tried), negative

    def _observe(self, given: Given) -> Observation:
        seen = self.observer.observe(given)
        work, size = seen.outcome.work, (size_of(given), largest_number(given))
        if seen.outcome.cause:
            self.keeps(seen)  # An endless model is refused at once.
        else:
            self._most_work = max(self._most_work, work)
        is_too_much = seen.outcome.cause or work > BUDGET and self.inputs.has_values
        if is_too_much and self._most_work > _MUCH_WORK and not self._has_negative_number(given):
            self._runaways.append(size)
        return seen

    def _is_in_reach(self, given: Given) -> bool:
        """Once several smaller inputs have been too much work, a larger is not worth the wait."""
        size, number = size_of(given), largest_number(given)
        return sum(a <= size and b <= number for a, b in self._runaways) < _MOST_RUNAWAYS

    def _unless_negative(self, given: Given) -> AbstractContextManager[object]:
        """The lines that only a negative number reaches are noted apart."""
        is_negative = self._has_negative_number(given)
        return self.model.executor.noting_lines() if is_negative else nullcontext()

    def _without_letters(self, tried: list[Tried]) -> list[Tried]:
        """An answer that compares or adds its values may be meant for numbers alone."""
        is_indifferent = any(each.family.likely_mistake == "falsy-value" for each in tried)
        numbers = [each for each in tried if type(each.family.pool[0]) is int]
        return tried if is_indifferent or not numbers else numbers

    def _may_try_cards(self, families: list[Family]) -> bool:
        is_open = self.exercise.declared.values is None and self.inputs.has_values
        return is_open and type(families[-1].pool[0]) is not dict

    def _try_rings(self, tried: list[Tried], reached: set[Place]) -> Iterator[Tried]:
        """Chains with a cycle are tried where the answer has a use for them, and copes with all."""
        inputs = self.inputs
        bare = [name for name, role in inputs.roles.of.items() if role == BARE_CHAIN.name]
        usual = [seen for each in tried for seen in each.seen]
        if len(bare) != 1 or inputs.singles() or self.observer.makes_rings:
            return
        has_example = any(is_ring(seen.given.get(bare[0])) for seen in usual)
        is_narrowed = bare[0] not in inputs.chosen or self.exercise.declared.requires
        if is_narrowed and not has_example:
            return
        outcomes = {repr((seen.result, seen.after, seen.outcome.printed)) for seen in usual}
        plain = shapes.letters().shapes if has_example else []
        found = []
        with self.model.executor.noting_lines() as reached_by_rings:
            for chain in [*plain, *shapes.rings(range(1, 8))]:
                if inputs.allows(given := {**usual[-1].given, bare[0]: chain}):
                    found.append(self.observer.observe(given, budget=2000))
                    if found[-1].has_crashed:
                        return
        if has_example or len(outcomes) == 1 or reached_by_rings - reached:
            self._rings = bare
            yield Tried(shapes.listed([]), found)

    def keeps(self, seen: Observation) -> bool:
        """Whether the task can be taken to cover this call. A plain crash is a fault."""
        error = seen.outcome.error
        if seen.refusal:
            return True
        is_negative = any(index < 0 for index in self._chosen(seen.given, INDEX))
        if is_negative and "negative" not in self.docstring.lower():
            self.notes["negative"] = (
                "A negative index is not checked: the answer does not refuse it, and the "
                "docstring does not mention it."
            )
            return False
        if any(map(holds_negative, self._chosen(seen.given, DRAWN))):
            return False
        if self._is_unasked_negative(seen):
            self.notes["negative number"] = NEGATIVES_LEFT_OUT
            return False
        is_drawn = self.inputs.has_values or bool(self._chosen(seen.given, DRAWN))
        if error is None or isinstance(error, AssertionError):
            size = len(repr(seen.result)) + len(seen.outcome.printed)
            return error is None and not (is_drawn and size > _LONGEST_DRAWN_OUTCOME)
        if seen.outcome.cause:
            # An answer that lists every order or subset outgrows the longer inputs.
            is_outgrown = self.inputs.has_values and self._most_work > _MUCH_WORK
            is_excused = is_outgrown or bool(self._numbers(seen.given))
        else:
            is_slip = isinstance(error, (NameError, NotImplementedError))
            is_excused = not is_slip and (
                isinstance(error, NO_ANSWER) or self._is_an_edge(seen.given)
            )
        if not is_excused:
            raise self.model.crash(seen.call, seen.outcome)
        self.model.note_left_out(seen.call, seen.outcome)
        return False

    def may_be_slow(self, given: Given) -> bool:
        drawn = {str(n): data for n, data in enumerate(self._chosen(given, DRAWN))}
        is_many_cards = (
            self.inputs.roles.is_on_cards and len(self.inputs.held(given)) > _QUICK_CARDS
        )
        return is_many_cards or largest_number(drawn) > _QUICK_NUMBER

    def _chosen(self, given: Given, *roles: str) -> list[Data]:
        return [data for name, data in given.items() if self.inputs.chosen.get(name) in roles]

    def _numbers(self, given: Given) -> list[Data]:
        return [data for data in self._chosen(given, DRAWN, NUMBER) if type(data) in (int, float)]

    def _has_negative_number(self, given: Given) -> bool:
        others = {name: data for name, data in given.items() if name not in VALUE_NAMES}
        return any(number < 0 for number in self._numbers(others))

    def _is_unasked_negative(self, seen: Observation) -> bool:
        is_handled = self._handles_negatives or seen.refusal
        return not is_handled and self._has_negative_number(seen.given)

    def _is_an_edge(self, given: Given) -> bool:
        """Whether it is one that the docstring rules out, or else says nothing of."""
        rows = [given[name] for name in self.inputs.rows if name in given]
        if any(data in ([], "") for data in given.values()) and NOT_EMPTY.search(self.docstring):
            return True
        if not rows or "Error" in self.docstring:
            return False
        counts = self._chosen(given, INDEX, NUMBER)
        is_beyond = any(count >= len(rows[0]) for count in counts) or 0 in self._numbers(given)
        return is_beyond or any(value not in rows[0] for value in self._chosen(given, VALUE))

    def _look_for_sorted_input(self) -> None:
        """A merge keeps sorted input sorted, does not sort any other, and loses no value."""
        inputs = self.inputs
        sources = [n for n, role in inputs.chosen.items() if n in inputs.rows or role == VALUE]
        if self.exercise.declared.sorted_input is not None or not inputs.rows or len(sources) < 2:
            return
        family = shapes.cards() if inputs.roles.is_on_cards else shapes.numbers(())
        pairs = set()
        for given in inputs.combinations(family, family.shapes, Random(0), 80):
            before = [given[n] if n in inputs.rows else [given[n]] for n in sources]
            made = list(self.observer.observe(given).rows_made())
            kept = Counter(repr(value) for row in made for value in row)
            if made and not all(Counter(map(repr, row)).keys() <= kept.keys() for row in before):
                return
            if made:
                pairs.add((all(map(is_in_order, before)), all(map(is_in_order, made))))
        if (True, True) in pairs and (True, False) not in pairs and (False, False) in pairs:
            inputs.is_sorted = True

    def secret(self, tried: list[Tried]) -> Iterator[Observation]:
        """The seed is the answer itself, so a student cannot work these inputs out."""
        rng = Random("\n".join(line.text for line in self.exercise.answer.body))
        known = {repr(seen.given) for each in tried for seen in each.seen}
        families = [each.family for each in tried if each.family.draw] or [tried[0].family]
        for family in families:
            rows = [family.draw(rng) for _ in range(_SECRET_ROWS)] if family.draw else family.shapes
            inputs = self.inputs.combinations(family, rows, rng, _MOST_EXAMPLES * 4)
            for name in self._rings:
                inputs += [{**inputs[-1], name: ring} for ring in shapes.rings(range(8, 12))]
            inputs = [given for given in inputs if repr(given) not in known]
            for given in rng.sample(inputs, min(len(inputs), _SECRET_CALLS // len(families))):
                if self._is_in_reach(given) and self.keeps(seen := self._observe(given)):
                    yield seen


def _handles_negatives(code: str) -> bool:
    function = ast.parse(code).body[0]
    names = "|".join(node.arg for node in ast.walk(function) if isinstance(node, ast.arg))
    statements = "\n".join(map(ast.unparse, getattr(function, "body", [])[1:]))
    return bool(re.search(rf"\babs\(|\b({names}) (<|>=) 0\b", statements))


def _is_wrong_type(seen: Observation, family: Family) -> bool:
    """Whether the answer is simply not meant for this family's values."""
    error = seen.outcome.error
    if seen.outcome.cause or not any(map(bool, seen.given.values())):
        return False
    if family.likely_mistake == "falsy-value":
        return isinstance(error, (TypeError, ValueError)) or _lacks(error, (str, int))
    is_about_none = "NoneType" in str(error)
    return (isinstance(error, TypeError) and not is_about_none) or _lacks(error, (str, int))


def _lacks(error: BaseException | None, kinds: tuple[type, ...]) -> bool:
    return isinstance(error, AttributeError) and isinstance(error.obj, kinds)
