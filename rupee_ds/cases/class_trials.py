"""Finds out, off stage, where a class goes wrong on a run and which methods could be at fault.

A method is cleared if it does just what the model did when it is given the model's fields. One that
leaves other fields may still be right, so that alone never fails it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from .bench import Mismatch
from .class_calls import Caller, ClassRecording, MethodCall, Run


class RunAttempt(NamedTuple):
    # The calls that were made. If there is a mismatch, it is the last one's.
    made: Run
    mismatch: Mismatch | None
    # By method: the steps that its calls ran through.
    through: dict[str, set[str]]
    # The same, for the calls that met a stub.
    unwritten: dict[str, set[str]]

    @property
    def waits_for(self) -> frozenset[str]:
        return frozenset().union(*self.unwritten.values())


def is_question(call: MethodCall) -> bool:
    """Whether the later calls of its run would go the same way without it."""
    return not call.get("changes")


class ClassTrials:
    def __init__(self, recording: ClassRecording, caller: Caller) -> None:
        self.recording = recording
        self.caller = caller
        self.bench = caller.bench

    def step_of(self, call: MethodCall) -> str:
        return self.recording.methods[call["by"]].step if "by" in call else ""

    def attempt(
        self, run: Run, skipped: Collection[str] = (), keeps_stubs_of: str = ""
    ) -> RunAttempt:
        """The run on the student's own objects, but for the questions of the skipped steps.

        Meeting a stub is a failure only for the method that keeps them.
        """
        if not skipped and self._passes(run):
            return RunAttempt(run, None, {}, {})
        found = RunAttempt([], None, {}, {})
        self.caller.begin()
        for call in run:
            if skipped and is_question(call) and self.step_of(call) in skipped:
                continue
            mismatch, entered = self._perform(call)
            is_stub = isinstance(self.bench.outcome.error, NotImplementedError)
            if mismatch and is_stub and call.get("by") != keeps_stubs_of:
                found.unwritten[call.get("by", "")] = entered
                if not is_question(call):
                    break
                continue
            found.made.append(call)
            found.through.setdefault(call.get("by", ""), set()).update(entered)
            if mismatch:
                return found._replace(mismatch=mismatch)
        return found

    def _passes(self, run: Run) -> bool:
        """Most runs do, and this is quicker than noting what each call goes through."""
        with self.bench.executor.unattributed():
            try:
                self.caller.replay(run)
            except Mismatch:
                return False
        return True

    def _perform(self, call: MethodCall) -> tuple[Mismatch | None, set[str]]:
        with self.bench.executor.unattributed() as entered:
            # A method that cannot even be entered is at fault too.
            entered.update(filter(None, [self.step_of(call)]))
            try:
                self.caller.perform(call)
            except Mismatch as mismatch:
                return mismatch, entered
        return None, entered

    def shortened(self, attempt: RunAttempt) -> RunAttempt:
        """The same failure, without the questions that it does not need."""
        *earlier, last = attempt.made
        asked = list(dict.fromkeys(call["by"] for call in earlier if is_question(call)))
        for dropped in (asked, *([name] for name in asked)):
            kept = [c for c in attempt.made[:-1] if not (is_question(c) and c["by"] in dropped)]
            if len(kept) + 1 < len(attempt.made):
                again = self.attempt([*kept, last])
                if again.mismatch and len(again.made) == len(kept) + 1:
                    attempt = again
        return attempt

    def has_given_fields(self, run: Run) -> bool:
        """Whether the student's constructor sets up just what the course's does, unless a step
        that it calls leads it astray."""
        is_as_model, entered = self._construct(run)
        return is_as_model or bool(entered) and self._ever_starts_as_model

    def astray_at_start(self, run: Run) -> set[str]:
        """The steps that the constructor ran through, if it did not end as the model's did."""
        is_as_model, entered = self._construct(run)
        return set() if is_as_model else entered

    def _construct(self, run: Run) -> tuple[bool, set[str]]:
        self.caller.begin()
        (mismatch, entered), state = self._perform(run[0]), run[0]["state"]
        return not mismatch and state is not None and self._is_at(state), entered

    @cached_property
    def _ever_starts_as_model(self) -> bool:
        return any(self._construct(run)[0] for run in self.recording.runs)

    def _is_at(self, state: str) -> bool:
        return self.caller.state() == state

    def follows_model(self, run: Run, method: str) -> bool:
        """Whether each stretch of the method's calls leads from one of the model's states to the
        next, with the model's results."""
        for before, calls, after in _stretches(run, method):
            if before is None or after is None:
                return False
            self.caller.begin(before)
            if any(self._perform(call)[0] for call in calls) or not self._is_at(after):
                return False
        return True

    def first_departure(self, made: Run) -> int | None:
        """The place of the first call after which the fields are not the model's."""
        self.caller.begin()
        for place, call in enumerate(made):
            if self._perform(call)[0]:
                return None
            if call.get("state") and not self._is_at(call["state"]):
                return place
        return None


def _stretches(run: Run, method: str) -> Iterator[tuple[str | None, Run, str | None]]:
    state = None
    for name, group in groupby(run, lambda call: call.get("by")):
        before, calls = state, list(group)
        for call in calls:
            state = call.get("state", state)
        if name == method:
            yield before, calls, state
