"""The cases of one method of an instructor's class, which is judged by what its methods do."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from random import Random
from typing import NoReturn

from . import Case
from .bench import Bench, Mismatch
from .class_calls import Caller, ClassRecording, MethodCall, Run
from .class_judge import ClassJudge
from .class_trials import ClassTrials, RunAttempt, is_question
from .costs import COST_BUDGET, compare_costs, sizes
from .executor import Executor
from .restrictions import forbidding, recursing, running_on
from .shipped import OwnCheck
from .traces import ANYTHING
from .watched_chain import Finding

_SECRET_RUNS = 6
_SHORTENED_RUNS = 3
# Runs of every size, but not all of them, are made again to see what the method uses.
_RUNS_TO_EACH_RESTRICTED = 5
# A longer run is told by its last calls, and the lines to paste have the rest.
_MOST_TOLD_CALLS = 10


class ClassCases:
    def __init__(self, step_id: str, recording: ClassRecording, bench: Bench) -> None:
        self.step_id = step_id
        self.name = step_id.rpartition(".")[2]
        self.recording = recording
        self.method = recording.methods[self.name]
        self.bench = bench
        self.caller = Caller(recording, bench)
        self.runs = list(recording.runs)
        for seed in bench.seeds[1:]:
            count = min(_SECRET_RUNS, len(recording.secret))
            self.runs += sorted(Random(seed).sample(recording.secret, count), key=len)
        # A failure is described from the bench, so the search for its cause needs another.
        offstage = Caller(recording, Bench(bench.executor, bench.module, None))
        self.trials = ClassTrials(recording, offstage)
        self.judge = ClassJudge(self.trials, self.runs)
        # The calls of the run that was last made on the bench.
        self._told: list[str] = []

    def cases(self) -> Iterator[Case]:
        return self._unjudged_cases() if self.bench.is_step_known_wrong else self._judged_cases()

    def _unjudged_cases(self) -> Iterator[Case]:
        """Each run as far as it is written, after the shortest forms of the first that fail."""
        attempts = (self.trials.attempt(run) for run in self._own_runs())
        for attempt in islice((each for each in attempts if each.mismatch), _SHORTENED_RUNS):
            yield partial(self._replay_written, self.trials.shortened(attempt).made)
        yield from (partial(self._replay_written, run) for run in self._own_runs())
        yield from self.further_cases()

    def _replay_written(self, run: Run) -> None:
        self.caller.begin()
        for call in run:
            try:
                self.caller.perform(call)
            except Mismatch:
                is_stub = isinstance(self.bench.outcome.error, NotImplementedError)
                if not is_stub or call.get("by") == self.name:
                    raise
                if not is_question(call):
                    return

    def _judged_cases(self) -> Iterator[Case]:
        """A run that only waits for a stub comes last, so that it hides no fault."""
        runs, finished = self._own_runs(), set()

        def check_unless_waiting(place: int) -> None:
            attempt = self.trials.attempt(runs[place])
            if attempt.mismatch or not attempt.unwritten or self.name in attempt.unwritten:
                finished.add(place)
                self.check_run(runs[place], attempt)

        def check_waiting() -> None:
            for run in (run for place, run in enumerate(runs) if place not in finished):
                self.check_run(run, self.trials.attempt(run))

        yield from (partial(check_unless_waiting, place) for place in range(len(runs)))
        yield from self.further_cases()
        yield check_waiting

    def _own_runs(self) -> list[Run]:
        return [run for run in self.runs if any(call.get("by") == self.name for call in run)]

    def further_cases(self) -> Iterator[Case]:
        bench, method, runs = self.bench, self.method, self._own_runs()
        plain = bench.executor
        prints = any("prints" in call for run in runs for call in run)
        yield from (partial(self._check_own, check) for check in method.checks)
        yield from (partial(self.check_growth, pair) for pair in method.growth)
        if method.forbid:
            for run in runs[::_RUNS_TO_EACH_RESTRICTED]:
                own_calls = partial(self._make_own_calls, [run], plain)
                yield forbidding(bench, method.forbid, own_calls, prints_count=prints)
        if method.is_recursive:
            own_calls = partial(self._make_own_calls, runs[-_SECRET_RUNS:], plain)
            yield recursing(bench, own_calls, prints_count=prints)

    def check_run(self, run: Run, attempt: RunAttempt) -> None:
        if not attempt.mismatch and not attempt.unwritten:
            return
        ruling = self.judge.ruling(self.name, run, attempt)
        if ruling is None:
            return
        try:
            self._show(ruling.attempt, run)
        except Mismatch as mismatch:
            mismatch.doubt, mismatch.through = ruling.doubt, ruling.through - {self.step_id}
            mismatch.is_unjudged = ruling.is_unjudged
            if ruling.also:
                mismatch.sentence += f" {ruling.also}"
            raise

    def _show(self, attempt: RunAttempt, run: Run) -> NoReturn:
        """Fail on the bench, with the pictures of the call at which this method went astray."""
        bench, made = self.bench, attempt.made
        if not attempt.mismatch:
            sentence = f"`{self.step_id}` cannot be judged until the methods that it needs work."
            raise Mismatch(Finding(sentence), sentence, [])
        has_fields = self.trials.has_given_fields(run)
        place = self.trials.first_departure(made) if has_fields else None
        mismatch = self._replay(made, has_fields) or attempt.mismatch
        if made[-1].get("by") not in (self.name, None):
            mismatch.seen_in = self.trials.step_of(made[-1])
        if place is not None and made[place].get("by") == self.name:
            shown_by, told = bench.source(draws=True), self._told
            self._replay(made[: place + 1], has_fields)
            call = bench.shown_call()
            which = f"`{call}`"
            if told.count(call) > 1:
                which = f"the {_ordinal(told[: place + 1].count(call))} {which}"
            sentence = (
                f"{mismatch.sentence} Start at {which}: after that call, the object "
                "first differs from the one that the course's answer makes."
            )
            seen_in, mismatch = mismatch.seen_in, Mismatch(Finding(sentence), sentence, [])
            mismatch.seen_in, mismatch.shown_by = seen_in, shown_by
        raise mismatch

    def _replay(self, calls: Run, has_fields: bool) -> Mismatch | None:
        bench, caller, state = self.bench, self.caller, None
        bench.begin()
        caller.begin()
        told = self._told = []
        with bench.executor.unattributed():
            for call in calls:
                state = call.get("state", state if is_question(call) else None)
                expected = caller.described(state) if state and has_fields else {}
                bench.drawn = {name: expected.get(name, ANYTHING) for name in caller.scene.objects}
                bench.scene = _after(told)
                try:
                    caller.perform(call)
                except Mismatch as mismatch:
                    told.append(bench.shown_call())
                    return mismatch
                shown = bench.shown_call()
                told.append(f"{call['keep']} = {shown}" if "keep" in call else shown)
        return None

    def _check_own(self, check: OwnCheck) -> None:
        self.caller.shipped.run_check(check, self.recording.name)

    def check_growth(self, pair: list[Run]) -> None:
        cost = self.method.cost or "quadratic"
        by_size = dict(zip(sizes(cost), pair, strict=True))

        def run_at(size: int) -> None:
            self.caller.begin()
            *filling, measured = by_size[size]
            with self.bench.executor.package.ignoring_builtins():
                for call in filling:
                    arguments = self.caller.shipped.arguments(call.get("with", ()))
                    self.bench.call(call["call"], *arguments, budget=COST_BUDGET)
                    if "keep" in call:
                        self.bench.keep(call["keep"])
            self.bench.call(measured["call"], budget=COST_BUDGET)

        compare_costs(self.bench, run_at, cost)

    def _make_own_calls(self, runs: list[Run], plain: Executor) -> None:
        """Only this method's calls are under the restriction. Its other cases judge the results."""
        for run in runs:
            has_fields = self.trials.has_given_fields(run)
            self.caller.begin()
            for call in run:
                if call.get("by") == self.name:
                    self.caller.attempt(call)
                elif not is_question(call):
                    with running_on(self.bench, plain):
                        self._lead_on(call, has_fields)

    def _lead_on(self, call: MethodCall, has_fields: bool) -> None:
        with self.bench.executor.unattributed(), suppress(Mismatch):
            self.caller.attempt(call)
        is_unwritten = isinstance(self.bench.outcome.error, NotImplementedError)
        if is_unwritten and has_fields and call.get("state"):
            self.caller.begin(call["state"])
            self.bench.is_replayable = False


def _ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def _after(told: list[str]) -> str:
    shown = [f"`{line}`" for line in told]
    if len(shown) > _MOST_TOLD_CALLS:
        kept = _MOST_TOLD_CALLS // 2
        shown[1:-kept] = [f"{len(shown) - kept - 1} more calls"]
    listed = " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
    return f"After {listed}" if listed else ""
