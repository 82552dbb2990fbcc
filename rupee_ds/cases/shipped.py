"""Makes a recording's data into live values, and runs the instructor's code that came with it."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..runtime.steady_hash import steady_hash
from ..source import PACKAGE
from .bench import Bench, Mismatch, asked_by
from .costs import COST_BUDGET
from .executor import Outcome
from .objects import described_class
from .plain_data import Data, Decoder, Encoder, NotPlain, is_plain_collection
from .traces import ANYTHING
from .values import Source, show
from .watched_chain import Finding


class OwnCheck(NamedTuple):
    """One of the instructor's functions with `assert`, or an invariant."""

    source: str
    # What it asks for, as a sentence.
    message: str
    # Whether an invariant is written with `assert`, so that returning nothing means that it holds.
    asserts: bool = False


class Shipped:
    """code holds the helpers that the instructor's functions use, and classes the given ones."""

    def __init__(self, bench: Bench, code: str = "", classes: Collection[str] = ()) -> None:
        self.bench = bench
        self.code = code
        bench.own_classes = classes
        if bench.executor.package.builtins["hash"] is hash:
            bench.executor.package.builtins["hash"] = steady_hash
        self._module: object = None
        self._scope: dict[str, Any] = {}
        self._functions: dict[str, Any] = {}
        self.decode = Decoder(bench.card, self.find_class, self.evaluate)
        self.describe = self.decode._replace(describes=True)
        self.encode = Encoder((bench.module,), self._source_of)

    def find_class(self, name: str) -> Any:
        module, _, path = name.rpartition(":")
        found: Any = self.bench.executor.module(module or self.bench.module or "")
        for part in path.split("."):
            found = getattr(found, part, None)
        return found if isinstance(found, type) else described_class(path)

    def find_error(self, name: str) -> type:
        error: type = getattr(builtins, name, None) or self.find_class(name)
        return error

    def evaluate(self, source: str) -> Any:
        executor = self.bench.executor
        module = executor.module(self.bench.module or "")
        # The code names the student's classes, which are new each time that their module loads.
        if (module, self.code) != self._module:
            self._module, self._functions = (module, self.code), {}
            self._scope = {
                "__name__": "course_checks",
                "__package__": PACKAGE,
                "__builtins__": executor.package.builtins,
            }
            exec(executor.compiled(self.code), self._scope)
        if source not in self._functions:
            made: dict[str, Any] = {}
            exec(executor.compiled(f"function = {source}"), self._scope, made)
            function = self._functions[source] = made["function"]
            self.bench.sources[id(function)] = function, Source(source)
        return self._functions[source]

    def arguments(self, stored: Sequence[Data]) -> list[Any]:
        made = [self.decode(data) for data in stored]
        for argument, data in zip(made, stored, strict=True):
            if is_plain_collection(data):
                self.bench.sources[id(argument)] = argument, self.decode(data)
        return made

    def _source_of(self, function: Any) -> str:
        if id(function) not in self.bench.sources:
            raise NotPlain(show(function))
        return str(self.bench.sources[id(function)][1])

    def run(self, source: str, *arguments: Any, **keywords: Any) -> Outcome:
        action = partial(self.evaluate(source), *arguments, **keywords)
        return self.bench.executor.run(action, COST_BUDGET)

    def test(self, source: str, *others: Any, **keywords: Any) -> Callable[[Any], bool]:
        """A value that makes the instructor's function raise an error is not what it asks for."""

        def holds(value: Any) -> bool:
            outcome = self.run(source, value, *others, **keywords)
            return outcome.error is None and bool(outcome.value)

        return holds

    def run_check(self, check: OwnCheck, name: str) -> None:
        """name is that of the student's function or class, which the check is given."""
        bench, (owner, _, member) = self.bench, name.partition(".")
        theirs = bench.find(owner)
        bench.outcome = self.run(check.source, getattr(theirs, member, None) if member else theirs)
        if error := bench.outcome.error:
            problem = bench.outcome.problem
            is_assertion = isinstance(error, AssertionError)
            detail = problem.partition(": ")[2] if is_assertion else f"The check {problem}."
            # The recorded calls have all ended, so advice about a base case would mislead.
            if is_too_deep := bench.outcome.cause == "recursion":
                detail = "Its calls went deeper than the call stack allows."
            sentence = f"`{name}` fails this check: {check.message} {detail}".strip()
            if is_assertion or is_too_deep:
                bench.outcome = bench.outcome._replace(error=None, problem="", cause="")
            with asked_by("checks"):
                raise Mismatch(Finding(sentence), sentence, [])

    def check_invariant(self, invariant: OwnCheck, variable: str) -> None:
        outcome = self.run(invariant.source, self.bench.scope[variable])
        if outcome.error or not (outcome.value or outcome.value is None and invariant.asserts):
            clause = f"`{variable}` breaks this rule: {invariant.message}"
            if isinstance(outcome.error, AssertionError):
                clause = f"{clause} {outcome.problem.partition(': ')[2]}".rstrip()
            elif outcome.error:
                clause += f" Testing it {outcome.problem}"
            self.bench.drawn.setdefault(variable, ANYTHING)
            with asked_by("invariant"):
                self.bench.fail_after(Finding(clause))
