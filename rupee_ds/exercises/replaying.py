"""Replays an exercise's recorded cases on a changed model answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from ..cases import Case
from ..cases.bench import Bench, Mismatch
from ..cases.class_calls import Caller, ClassRecording
from ..cases.class_cases import ClassCases
from ..cases.recorded import FunctionRecording, RecordedCases


def recorded_cases_of(
    checks: Mapping[str, Any], step_ids: Sequence[str], bench: Bench, secret: bool
) -> Iterator[Case]:
    """The usual cases or the secret ones, of one function or of all the steps of one class."""
    if "methods" not in checks:
        cases = RecordedCases(step_ids[0], FunctionRecording.from_json(checks), bench)
        calls = cases.recording.secret
        yield from (partial(cases.replay, [call]) for call in calls) if secret else cases.cases()
        return
    # Which step is to blame does not matter here.
    recording = ClassRecording.from_json(checks)
    # A changed answer uses the model's own names, so a search for forbidden ones finds nothing.
    methods = {name: method._replace(forbid=()) for name, method in recording.methods.items()}
    recording = recording._replace(methods=methods)
    caller = Caller(recording, bench)
    for run in recording.secret if secret else recording.runs:
        yield partial(caller.replay, run)
    for step_id in () if secret else step_ids:
        yield from ClassCases(step_id, recording, bench).further_cases()


def first_failure(bench: Bench, cases: Iterable[Case]) -> str:
    for case in cases:
        bench.begin()
        try:
            case()
        except Mismatch as mismatch:
            return mismatch.sentence
    return ""
