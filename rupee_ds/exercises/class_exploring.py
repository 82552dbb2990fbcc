"""Plans runs of calls on a class that reach empty, full, wrapped, colliding and deep states."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, permutations, product
from random import Random
from typing import Any

from ..errors import RupeeError
from .class_arguments import EDGES, LARGE_NUMBER, STYLES
from .class_interface import SECOND, Interface, PublicMethod
from .class_observing import RunEnded, RunObserver, SeenCall
from .class_runs import RunPlayer

# How many values each run adds before it starts to remove them.
_SIZES = [0, 1, 1, 1, *[2] * 5, *[3] * 8, *[4] * 5, *[5] * 4, *[6] * 3, 7, 7, 7, 8, 9, 10, 12, 14]
_LONG_RUNS = [(20, "colliding"), (24, "ascending"), (36, "scattered"), (70, "text")]
_SECRET_SIZES = [3, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 12]
_SIZES_WITHOUT_ONE = (4, 6, 7)
_EDGE_SIZES = (2, 3, 3, 2, 3, 2)
_EDGE_PAIRS = 12
_CANCELLING_PAIRS = 4
_PAIR_SIZES = [0, 1, 1, 2, 2, 3, 3, 4, 6]
_MOST_SHORT_PAIRS = 9
_MOST_SEQUENCES, _SEQUENCES_IN_A_RUN = 60, 6
_PROBES = 8


class Explorer:
    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self.takes_object = any(method.takes_object for method in interface.methods)
        self._probe()

    def _probe(self) -> None:
        """Find out which methods change an object, and which of those add a value to it."""
        rng, methods = Random(0), self.interface.methods
        for number in range(_PROBES):
            run = RunPlayer(self.interface, rng, "large" if number % 2 else "few", 6, methods)
            with suppress(RunEnded):
                run.start(self.interface.variable)
                run.start(SECOND)
                for method in rng.choices(methods, k=8 * len(methods)):
                    before = repr(run.observer.state)
                    if run.call(method) and "changes" in (stored := run.observer.seen[-1].stored):
                        method.changes |= (
                            stored["state"] is not None or stored.get("result") is None
                        )
                        method.adds |= _has_added(stored, before)

    def usual(self) -> list[list[SeenCall]]:
        rng, styles = Random(0), cycle(STYLES)
        plans = [
            (size, "few" if size < 3 and n % 2 else next(styles)) for n, size in enumerate(_SIZES)
        ]
        return [
            *self._runs(rng, [*plans, *_LONG_RUNS], _PAIR_SIZES),
            *self._runs_without_each(rng),
            *self._short_runs(rng),
            *self._edge_runs(rng),
            *self._runs_with_none(),
            *self._sequence_runs(rng),
            *self._cancelling_runs(rng),
        ]

    def secret(self) -> list[list[SeenCall]]:
        """The seed is the answer itself, so a student cannot work these runs out."""
        exercises = self.interface.exercises.values()
        rng = Random("\n".join(line.text for each in exercises for line in each.answer.body))
        return list(
            self._runs(rng, [(size, rng.choice(STYLES)) for size in _SECRET_SIZES], [2, 3, 5])
        )

    def _runs(
        self, rng: Random, plans: Sequence[tuple[int, str]], pair_sizes: Sequence[int]
    ) -> Iterator[list[SeenCall]]:
        methods = self.interface.methods
        has_few_calls = not any(method.changes for method in methods)
        pairs = [(size, rng.choice(STYLES[:2])) for size in pair_sizes]
        pairs = pairs * 5 if has_few_calls else pairs * 2 if self.takes_object else pairs[1::3]
        for number, (size, style) in enumerate([*plans, *pairs]):
            # Leaving methods out lets a run fill up or drain.
            chosen = [m for m in methods if number % 2 or size >= 20 or rng.random() < 0.6]
            if not any(method.adds for method in chosen):
                chosen += [method for method in methods if method.adds][:1]
            yield from self._run(rng, style, size, chosen, is_pair=number >= len(plans))

    def _short_runs(self, rng: Random) -> Iterator[list[SeenCall]]:
        """Each way to add beside each way to remove, so that a plain bug fails a short run."""
        methods = self.interface.methods
        adders = [method for method in methods if method.adds]
        removers = [method for method in methods if method.changes and not method.adds]
        for pair in list(product(adders, removers))[:_MOST_SHORT_PAIRS]:
            chosen = [method for method in methods if method in pair or not method.changes]
            yield from self._run(rng, "ascending", 2, chosen, is_pair=False)

    def _sequence_runs(self, rng: Random) -> Iterator[list[SeenCall]]:
        """Any three changes in any order. Chance seldom gives a move, an undo and then a redo."""
        methods = self.interface.methods
        sequences = list(permutations([method for method in methods if method.changes], 3))
        sequences = rng.sample(sequences, min(len(sequences), _MOST_SEQUENCES))
        for start in range(0, len(sequences), _SEQUENCES_IN_A_RUN):
            run = RunPlayer(self.interface, rng, rng.choice(STYLES), 4, methods)
            with suppress(RunEnded):
                run.play_sequences(sequences[start : start + _SEQUENCES_IN_A_RUN])
            if run.observer.seen[1:]:
                yield run.observer.seen

    def _with_each_adder(self) -> list[list[PublicMethod]]:
        methods = self.interface.methods
        adders = [method for method in methods if method.adds]
        return [[m for m in methods if m is adder or not m.adds] for adder in adders] or [methods]

    def _edge_runs(self, rng: Random) -> Iterator[list[SeenCall]]:
        """A model may never have been meant for such numbers, so its crash only ends the run."""
        plans = [(size, False) for size in _EDGE_SIZES]
        plans += [(1, True)] * _EDGE_PAIRS * self.takes_object
        for methods, (size, is_pair) in product(self._with_each_adder(), plans):
            run = RunPlayer(self.interface, rng, EDGES, size, methods)
            with suppress(RunEnded, RupeeError):
                run.play(is_pair)
            if run.observer.seen[1:]:
                yield run.observer.seen

    def _cancelling_runs(self, rng: Random) -> Iterator[list[SeenCall]]:
        """Two objects that were given opposite numbers, as in a sum that comes to nothing."""
        methods = self.interface.methods
        changers = [method for method in methods if method.changes and method.parameters]
        constructor = self.interface.constructor
        joiners = [method for method in changers if method.takes_object]
        setters = [m for m in [constructor, *changers] if m.parameters and m not in joiners]
        pairs = list(product(setters, joiners))[:_MOST_SHORT_PAIRS]
        for setter, joiner in pairs * _CANCELLING_PAIRS:
            run = RunPlayer(self.interface, rng, EDGES, 1, methods)
            with suppress(RunEnded, RupeeError):
                run.play_opposites(setter, joiner)
            if any(seen.method is joiner for seen in run.observer.seen):
                yield run.observer.seen

    def _runs_with_none(self) -> Iterator[list[SeenCall]]:
        """A table is given None for a value, if the model treats that as it does a number."""
        for methods in self._with_each_adder():
            runs = [RunPlayer(self.interface, Random(0), "few", 2, methods) for _ in range(2)]
            for run, value in zip(runs, (LARGE_NUMBER, None), strict=True):
                run.observer = RunObserver(self.interface)
                run.arguments.fixed["any"] = value
                with suppress(RunEnded, RupeeError):
                    run.play(is_pair=False)
            with_number, with_none = (_outcomes(run.observer.seen) for run in runs)
            if with_none != with_number and with_none == with_number.replace(
                str(LARGE_NUMBER), "None"
            ):
                yield runs[1].observer.seen

    def _runs_without_each(self, rng: Random) -> Iterator[list[SeenCall]]:
        """These show that the other methods work, when that one does not."""
        for left_out in (method for method in self.interface.methods if method.changes):
            others = [method for method in self.interface.methods if method is not left_out]
            for size in _SIZES_WITHOUT_ONE if any(method.adds for method in others) else ():
                yield from self._run(rng, rng.choice(STYLES), size, others, is_pair=False)

    def _run(
        self, rng: Random, style: str, size: int, methods: list[PublicMethod], *, is_pair: bool
    ) -> Iterator[list[SeenCall]]:
        run = RunPlayer(self.interface, rng, style, size, methods)
        with suppress(RunEnded):
            run.play(is_pair)
        if run.observer.seen[1:]:
            yield run.observer.seen


def _outcomes(run: list[SeenCall]) -> str:
    return repr([(seen.shown, seen.stored.get("result"), seen.stored.get("error")) for seen in run])


def _has_added(stored: dict[str, Any], before: str) -> bool:
    arguments, after = stored.get("with"), repr(stored["state"])
    if not arguments or "keep" in stored:
        return False
    if stored["state"] is None:
        return stored.get("result") is None
    if type(arguments[0]) is int:
        text = str(arguments[0])
        return arguments[0] >= LARGE_NUMBER and after.count(text) > before.count(text) == 0
    return len(after) > len(before) + 1
