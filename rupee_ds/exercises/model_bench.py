"""A bench for a model answer, with what the recorders of functions and of classes share."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, MappingView, Sequence
from pathlib import PurePosixPath
from typing import Any

from ..cases import Case
from ..cases.bench import Bench, Mismatch
from ..cases.costs import is_too_slow
from ..cases.executor import Outcome
from ..cases.objects import is_changeable, parts_of, shares_parts
from ..cases.plain_data import NotPlain
from ..cases.shipped import Shipped
from ..source import PACKAGE
from ..source.outline import parse_module
from .model_executor import ModelExecutor
from .reading import Exercise
from .shipping import Shipping

# A built-in raises these for input that it has no answer to.
NO_ANSWER = (LookupError, ValueError, ArithmeticError, StopIteration)
# A docstring with these words excuses a model that fails on nothing. It adds no demand.
NOT_EMPTY = re.compile(r"\b(no[nt]|never)( be)?\W?empty|\bat least\b", re.IGNORECASE)
NEGATIVES_LEFT_OUT = (
    "Negative numbers are not checked, as the answer has no line for them. To check some, give "
    "them in arguments=."
)


class StartAgain(Exception):
    """The answer must be called in another way, so what was seen so far is void."""


class ModelBench:
    """exercises are one function, or all the steps of one class."""

    def __init__(self, exercises: Sequence[Exercise], executor: ModelExecutor) -> None:
        self.exercises = exercises
        self.exercise = exercises[0]
        self.executor = executor
        executor.restart()
        self.shipping = Shipping(exercises)
        self.bench = Bench(executor, self.exercise.module, None)
        self.shipped = Shipped(self.bench, "", self.shipping.classes)
        # For the instructor: what is not checked, or was assumed. One note for each topic.
        self.notes: dict[str, str] = {}
        executor.module(self.exercise.module)
        for (module, _), problem in executor.package.problems.items():
            if module == self.exercise.module:
                raise self.exercise.error(f"defining it in {module}.py {problem}.")

    def begin(self) -> Bench:
        self.shipped.code = self.shipping.code
        self.bench.begin()
        return self.bench

    def require_pass(self, case: Case, exercise: Exercise | None = None) -> None:
        self.bench.begin()
        try:
            case()
        except Mismatch as mismatch:
            advice = _advice(mismatch)
            message = f"the model answer fails its own checks. {mismatch.sentence} {advice}"
            raise (exercise or self.exercise).error(message) from None

    def line_of(self, outcome: Outcome) -> int | None:
        """The line of the instructor's file at which it raised."""
        lines = (self.origin_of(file, line) for file, line in outcome.places)
        return next(filter(None, lines), None)

    def origin_of(self, file: str, line: int) -> int | None:
        module = self.exercise.module
        parsed = parse_module(self.executor.sources[module])
        for definition in (each for step in self.exercises for each in step.definitions):
            found = parsed.find(str(definition.key))
            if found and PurePosixPath(file).stem == module and found.start <= line <= found.end:
                return definition.lines[line - found.start].origin
        return None

    def refusal(self, outcome: Outcome, docstring: str) -> str:
        """An error is on purpose if it comes from a `raise`, or if the docstring names it."""
        kind = type(outcome.error)
        if outcome.cause or not outcome.places or kind is NotImplementedError:
            return ""
        file, line = outcome.places[0]
        tree = parse_module(self.executor.sources[PurePosixPath(file).stem]).tree
        raises = [node for node in ast.walk(tree) if isinstance(node, ast.Raise)]
        is_raised = any(node.lineno <= line <= (node.end_lineno or 0) for node in raises)
        if not is_raised and kind.__name__ not in docstring:
            return ""
        return kind.__name__ if kind.__module__ == "builtins" else self._own_error(kind)

    def _own_error(self, kind: type) -> str:
        name = self.shipped.encode.class_name(kind)
        if not kind.__module__.startswith(f"{PACKAGE}."):
            raise self.exercise.error(
                f"raise a built-in error, or one of this file's, in place of {kind.__name__}."
            )
        return name

    def note_left_out(self, call: str, outcome: Outcome, topic: str = "") -> None:
        where = f" (line {line})" if (line := self.line_of(outcome)) else ""
        self.notes.setdefault(
            f"{topic} {outcome.cause or type(outcome.error).__name__}",
            f"{call} {outcome.problem.rstrip('.')}{where}, so calls like it are not checked."
            + " To require an error, `raise` it or name it in the docstring." * (not outcome.cause),
        )

    def crash(self, call: str, outcome: Outcome, exercise: Exercise | None = None) -> Exception:
        return (exercise or self.exercise).error(
            f"the model answer fails. {call} {outcome.problem.rstrip('.')}. Mend it, give its "
            "parameters type hints, or rule such input out, in the docstring and with requires=.",
            self.line_of(outcome),
        )

    def cannot_record(self, error: NotPlain) -> str:
        return (
            f"{error}, which cannot be recorded. Return numbers, text, cards, built-in "
            "collections, Rupee's containers or objects of this file's classes."
        )


def _advice(mismatch: Mismatch) -> str:
    if mismatch.finding.mistake == "not-relinked":
        return "Mend it, or leave out relinks=True."
    if is_too_slow(mismatch.finding):
        return "Mend it, or change cost=."
    if mismatch.option:
        return f"Mend it, or change {mismatch.option}=."
    return (
        "It must do the same each time that it is given the same arguments. Where several results "
        "are right, say which with accept=."
    )


def is_stream(value: Any) -> bool:
    """Whether a result is judged by the items that a loop gets from it."""
    return isinstance(value, (Iterator, MappingView, range))


def newness(result: Any, others: list[Any]) -> str | None:
    """The strongest Rules.is_new that the result meets, or None if nobody can change it."""
    if not is_changeable(result):
        return None
    if any(result is other for other in others):
        return ""
    if shares_parts(result, others):
        return "outer"
    return "whole" if sum(map(is_changeable, parts_of(result))) > 1 else "flat"


def demanded_newness(seen: Sequence[str | None]) -> str:
    found = set(seen) - {None}
    if not found or "" in found:
        return ""
    return "whole" if "whole" in found and "outer" not in found else "outer"
