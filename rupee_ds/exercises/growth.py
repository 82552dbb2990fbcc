"""Finds how a model answer's work grows, and the long inputs that hold a student's answer to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import islice, product
from random import Random

from ..cases.bench import Mismatch
from ..cases.costs import COST_BUDGET, COSTS, LARGE, SMALL, Cost, least_cost, sizes
from ..cases.plain_data import compacted
from ..cases.recorded import FunctionRecording, RecordedCases
from ..cases.recorded_calls import Given, RecordedCall
from ..cases.traces import Rules
from .declaring import AS_THE_MODEL
from .demands import Demands
from .inputs import Inputs
from .observing import Observation, Observer
from .roles import NUMBER
from .shapes import PATTERNS, Family, all_equal
from .stretching import Growing, grafted, stretched, with_larger_numbers

# A student may need several times the model's work, and still grow no faster.
_MODEL_BUDGET = COST_BUDGET // 8
_MOST_QUADRATIC_PAIRS = 2
_LONGEST_CALL, _LONGEST_PAIR = 6000, 30_000


class Growth:
    def __init__(
        self, observer: Observer, inputs: Inputs, demands: Demands, recording: FunctionRecording
    ) -> None:
        self.observer = observer
        self.inputs = inputs
        self.demands = demands
        self.recording = recording
        self.exercise = observer.exercise
        self.bench = observer.model.bench
        self._is_beyond_any_cost = False
        self.cases = RecordedCases(self.exercise.id, recording, self.bench)

    def measured(
        self, families: Sequence[Family], usual: Sequence[Observation]
    ) -> FunctionRecording:
        asked = self.exercise.declared.cost
        if asked is None and not self.exercise.declared.lazy:
            return self.recording
        # Numbers come last, and take less room than letters.
        family = next((family for family in reversed(families) if family.nth), None)
        shapes = list(filter(self._is_usable, self._patterned(family))) if family else []
        is_exact = bool(shapes)
        if not shapes and not self.inputs.roles.is_on_cards:
            examples = [seen.given for seen in usual if not seen.refusal]
            shapes = list(filter(self._is_usable, stretched(examples, self.inputs.is_sorted)))
            # No cost that depends on a tree's balance holds on a deep one.
            if not shapes and asked not in (AS_THE_MODEL, "logarithmic"):
                shapes = list(filter(self._is_usable, grafted(examples)))
            if not shapes and asked != AS_THE_MODEL:
                shapes = list(filter(self._is_usable, with_larger_numbers(examples)))
        lazy = self._lazy_pairs(shapes)
        cost = asked
        if asked == AS_THE_MODEL:
            cost, shapes = self._inferred(shapes, is_exact)
        if cost == "quadratic":
            shapes = sorted(shapes, key=self._work)[-_MOST_QUADRATIC_PAIRS:]
        pairs = [self._pair(shape, cost, is_exact) for shape in shapes] if cost else []
        pairs = [pair for pair in pairs if len(repr(pair)) < _LONGEST_PAIR]
        if asked not in (AS_THE_MODEL, None) and not pairs:
            raise self.exercise.error(
                "its cost cannot be measured, because it takes no chain, list, text, tree or "
                "number that can be larger than a pack of cards. Leave out cost=."
            )
        return self.recording._replace(
            growth=pairs,
            cost=cost if pairs else None,
            is_cost_stated=asked != AS_THE_MODEL,
            lazy=lazy,
        )

    def _lazy_pairs(self, shapes: list[Growing]) -> list[list[RecordedCall]]:
        signature = self.recording.signature
        if not self.exercise.declared.lazy or signature.is_endless:
            return []
        # The first item may depend on a number, such as the width of a window.
        numbers = [name for name, role in self.inputs.chosen.items() if role == NUMBER]
        shapes = [partial(_with_arguments, dict.fromkeys(numbers, 2), shape) for shape in shapes]
        pairs = list(islice(self._lazy(shapes), 2)) if signature.is_iterated else []
        if not pairs:
            raise self.exercise.error(
                "the model answer was not seen to give its first item at once on a long input. "
                "Mend it, or leave out lazy=True."
            )
        return pairs

    def _patterned(self, family: Family) -> Iterator[Growing]:
        inputs = self.inputs
        if inputs.rows and all(name in inputs.chosen for name in inputs.rows):
            for pattern, choice in product(PATTERNS, range(2 if inputs.singles() else 1)):
                yield cache(partial(self._long_input, family, pattern, choice))
            for pattern in (range, all_equal) if inputs.singles() else ():
                yield cache(partial(self._long_input, family, pattern, 2))
            # With two rows, all the work may be left for when one of them is empty.
            for name in inputs.rows if inputs.rows[1:] else ():
                yield partial(
                    _with_arguments, {name: []}, partial(self._long_input, family, range, 0)
                )

    def _long_input(
        self, family: Family, pattern: Callable[[int], Sequence[int]], choice: int, size: int
    ) -> Given:
        inputs, values = self.inputs, list(map(family.nth or int, pattern(size)))
        # Two chains share the values, so that their join is no longer than one would be.
        count = len(inputs.rows)
        given = {name: inputs.ordered([values[n::count]])[0] for n, name in enumerate(inputs.rows)}
        columns = inputs.examples.columns(Random(0), inputs.as_written(inputs.held(given)))
        for column in filter(None, [*columns, inputs.drawn(Random(0))]):
            given.update(column[len(column) // 2])
        for name in inputs.singles():
            given[name] = inputs.options(name, given, family)[-1 - choice]
        return given

    def _is_usable(self, shape: Growing) -> bool:
        if self._is_beyond_any_cost:
            return False
        if not (self.inputs.allows(shape(SMALL)) and self.inputs.allows(shape(LARGE))):
            return False
        with self.bench.executor.package.seeing_builtins():
            seen = self.observer.observe(shape(SMALL), _MODEL_BUDGET)
        if seen.outcome.cause and self.exercise.declared.cost == AS_THE_MODEL:
            self._is_beyond_any_cost = True
        return not seen.has_crashed or bool(seen.outcome.cause)

    def _time(self, shape: Growing, size: int) -> None:
        self.cases.time({"given": shape(size)}, Rules(_MODEL_BUDGET))

    def _work(self, shape: Growing) -> int:
        with self.bench.executor.package.seeing_builtins():
            outcome = self.observer.observe(shape(SMALL), _MODEL_BUDGET).outcome
        return outcome.work + outcome.builtin_work.items

    def _inferred(self, shapes: list[Growing], is_exact: bool) -> tuple[Cost | None, list[Growing]]:
        """The model's cost on its worst input, and the inputs that show it."""
        if self._is_beyond_any_cost:
            return None, []
        found: list[tuple[Cost, Growing]] = []
        for shape in sorted(shapes, key=self._work, reverse=True):
            cost = least_cost(self.bench, partial(self._time, shape))
            if cost is None:
                return None, []
            # A repeated example may be an easy one, which would make constant time look enough.
            if is_exact or COSTS.index(cost) >= COSTS.index("linear"):
                found.append((cost, shape))
            if [each for each, _ in found].count("quadratic") == _MOST_QUADRATIC_PAIRS:
                break
        costs = [cost for cost, _ in found]
        # A number from the examples does not grow, though the work may depend on it.
        named = self.inputs.examples.named
        if any(type(shape(SMALL).get(name)) is int for shape in shapes[:1] for name in named):
            costs.append("linear")
        return max(costs, key=COSTS.index, default=None), [shape for _, shape in found]

    def _pair(self, shape: Growing, cost: Cost, is_exact: bool) -> list[RecordedCall]:
        """A stretched example may be one that the task rules out, so only its cost counts."""
        timed = [_timed(shape(size)) for size in sizes(cost)]
        if cost == "amortised constant":
            return [{**call, "times": size} for call, size in zip(timed, sizes(cost), strict=True)]
        if (
            not is_exact
            or self.inputs.exercise.declared.requires
            or len(repr(timed)) > _LONGEST_CALL
        ):
            return timed
        seen = [self.observer.observe(shape(size), COST_BUDGET // 2) for size in sizes(cost)]
        if any(each.has_crashed for each in seen):
            return timed
        calls = list(map(self.demands.call, seen))
        return calls if len(repr(calls)) < _LONGEST_CALL else timed

    def _lazy(self, shapes: list[Growing]) -> Iterator[list[RecordedCall]]:
        """The inputs on which the model gives its first item at once, and more after it."""
        for shape in shapes:
            pair = [_timed(shape(size)) for size in sizes("constant")]
            items = self.observer.observe(shape(SMALL), _MODEL_BUDGET).result
            try:
                self.cases.check_laziness(pair)
            except Mismatch:
                continue
            if type(items) is list and len(items) > SMALL // 8:
                yield pair


def _with_arguments(fixed: Given, shape: Growing, size: int) -> Given:
    return {**shape(size), **fixed}


def _timed(given: Given) -> RecordedCall:
    return {"given": {name: compacted(data) for name, data in given.items()}, "timed": True}
