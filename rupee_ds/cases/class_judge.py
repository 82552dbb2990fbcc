"""Rules on a run that went wrong, or met a stub: whether one method fails, waits, or is clear."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from .blame import Culprits, FailedRun, blame
from .class_calls import Run
from .class_trials import ClassTrials, RunAttempt, is_question

# A method with insides of the student's own passes beside a broken one, given this many calls that
# came out right.
_LEAST_GOOD_CALLS = 12
_OWN_FIELDS = "the class has fields of the student's own, so the model's methods cannot stand in"
_PRESUMED = (
    "the class has fields of the student's own, so its other steps were judged only on the runs "
    "that this one does not spoil"
)


class Ruling(NamedTuple):
    """The step fails on this run, unless it waits for one of the steps that it went through."""

    attempt: RunAttempt
    through: set[str]
    # A sentence for the student, and one for the instructor.
    also: str = ""
    doubt: str = ""
    # Whether those steps are needed only to show what this one did.
    is_unjudged: bool = False


class _Survey(NamedTuple):
    blame: Culprits
    # The steps that are wrong or not written, and those that were seen to work without them.
    broken: frozenset[str]
    sound: frozenset[str]


class ClassJudge:
    def __init__(self, trials: ClassTrials, runs: list[Run]) -> None:
        self.trials = trials
        self.runs = runs
        self.methods = trials.recording.methods
        self.names = {method.step: name for name, method in self.methods.items() if method.step}
        self._always_follows: dict[str, bool] = {}

    def ruling(self, name: str, run: Run, attempt: RunAttempt) -> Ruling | None:
        """None if the run says nothing against the method."""
        trials, step = self.trials, self.methods[name].step
        has_fields = trials.has_given_fields(run)
        follows = has_fields and trials.follows_model(run, name)
        if attempt.mismatch:
            attempt = trials.shortened(attempt)
            suspects = self._suspects(run, attempt, has_fields)
        elif name in attempt.unwritten:
            # It calls a stub, or holds a `raise NotImplementedError` that was left over.
            return Ruling(trials.attempt(run, keeps_stubs_of=name), attempt.unwritten[name])
        else:
            suspects = attempt.waits_for - {step}
        if follows and step not in suspects:
            return None
        through = set(attempt.through.get(name, ()))
        if suspects == {step}:
            return Ruling(attempt, through)
        if has_fields and step not in suspects:
            return Ruling(attempt, set(suspects), is_unjudged=True)
        survey = self._survey
        if step in survey.blame.guilty:
            return self._charged(attempt, through, survey, has_fields) if step in suspects else None
        if step in survey.sound and not has_fields:
            return None
        doubt = "" if has_fields else _OWN_FIELDS
        is_unjudged = survey.broken.isdisjoint(through - {step})
        return Ruling(attempt, set(survey.broken), doubt=doubt, is_unjudged=is_unjudged)

    def _charged(
        self, attempt: RunAttempt, through: set[str], survey: _Survey, has_fields: bool
    ) -> Ruling:
        listed = " or ".join(f"`{step}`" for step in sorted(survey.blame.alternatives))
        if listed:
            also = f"The fault may also be in {listed}."
            return Ruling(
                attempt, through - self.names.keys(), also, f"the fault may be in {listed} instead"
            )
        return Ruling(attempt, through - survey.sound, doubt="" if has_fields else _PRESUMED)

    def _suspects(self, run: Run, attempt: RunAttempt, has_fields: bool) -> frozenset[str]:
        trials, last = self.trials, attempt.made[-1]
        at_start = self._uncleared(trials.astray_at_start(run))
        if not attempt.mismatch or "by" not in last:
            return frozenset(at_start or self.names)  # No method can work without the constructor.
        if attempt.mismatch.finding.mistake == "not-a-copy":
            # No single call shows that a method hands out the same object every time.
            return frozenset({trials.step_of(last)} - {""} or self.names)
        called = attempt.through.keys() - {""}
        if attempt.mismatch.is_of_last_call:
            called = {last["by"]}
        reached = _up_to(run, last)
        astray = {
            name for name in called if not (has_fields and trials.follows_model(reached, name))
        }
        if not astray and is_question(last) and self._uncleared({trials.step_of(last)}):
            # It is wrong elsewhere. What it relies on here, such as a set's order, is not stored.
            astray = {last["by"]}
        if not astray and not at_start:
            # Each is right alone, so the objects share something that a change has spoilt.
            changing = [call for call in attempt.made if "by" in call and not is_question(call)]
            astray = {(changing or [last])[-1]["by"]}
        direct = {self.methods[name].step for name in astray} - {""}
        inner = {step for name in astray for step in attempt.through[name]} - direct
        return frozenset(direct | self._uncleared(inner) | at_start or self.names)

    def _uncleared(self, steps: set[str]) -> set[str]:
        return {step for step in steps & self.names.keys() if not self._is_cleared(step)}

    def _is_cleared(self, step: str) -> bool:
        if step not in self._always_follows:
            trials, name = self.trials, self.names[step]
            self._always_follows[step] = all(
                trials.has_given_fields(run) and trials.follows_model(run, name)
                for run in self.runs
            )
        return self._always_follows[step]

    @cached_property
    def _survey(self) -> _Survey:
        """A wrong answer to a question ends its run, so the runs are tried again without it."""
        trials, faults = self.trials, []
        skipped: frozenset[str] = frozenset()
        good_runs: Counter[str] = Counter()
        while True:
            attempts = [trials.attempt(run, skipped) for run in self.runs]
            for run, attempt in zip(self.runs, attempts, strict=True):
                if attempt.mismatch:
                    attempt = trials.shortened(attempt)
                    suspects = self._suspects(run, attempt, trials.has_given_fields(run))
                    called = list(map(trials.step_of, attempt.made))
                    faults.append(FailedRun(suspects, called[-1], frozenset(called)))
                elif not skipped:
                    good_runs.update(set(map(trials.step_of, attempt.made)))
            found = blame(faults, good_runs)
            if found.guilty <= skipped:
                break
            skipped |= found.guilty
        unwritten = {step for attempt in attempts for step in attempt.waits_for}
        broken = found.guilty | unwritten
        return _Survey(found, broken, self._sound(attempts) - broken)

    def _sound(self, attempts: list[RunAttempt]) -> frozenset[str]:
        """The steps that were often right, in runs that passed and that showed what was held."""
        good: Counter[str] = Counter()
        for attempt in (attempt for attempt in attempts if not attempt.mismatch):
            since_change = list(dropwhile(is_question, attempt.made[1:]))
            names = [call["by"] for call in since_change[1:] if "by" in call]
            if any(self.methods[name].reveals for name in names):
                good.update(map(self.trials.step_of, since_change))
        return frozenset(step for step, count in good.items() if count >= _LEAST_GOOD_CALLS)


def _up_to(run: Run, last: object) -> Run:
    """The run as far as this call and the others of its stretch, where the next state is stored."""
    end = next(place for place, call in enumerate(run) if call is last) + 1
    while end < len(run) and run[end].get("by") == run[end - 1].get("by"):
        end += 1
    return run[:end]
