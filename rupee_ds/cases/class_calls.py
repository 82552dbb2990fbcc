"""What is stored of a class's model answer, and how one of its calls is made again."""

from __future__ import annotations

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from .bench import Bench, Mismatch
from .costs import Cost
from .effects import fail_on_variable
from .executor import BUDGET
from .objects import shares_parts
from .plain_data import Data, NotPlain, form_of
from .replay import perform
from .scene import Scene
from .shipped import OwnCheck, Shipped
from .traces import ANYTHING, Accepted, Call, Instance, Itself, Rules
from .values import same
from .watched_chain import Finding

# Only "call" is always there.
#   call     a template, such as "heap.push({})", and "with" its arguments
#   by       the method's name, and "on" the variable if accept= needs it; absent for __init__
#   keep     the variable that takes the result
#   result, error and prints are as in a function's recording. A result may also be
#            {"argument": variable}, or {"instance": class} for a new object of the class
#   leaves   by parameter: its place in "with", what it must then hold, and whether it is copied
#   changes  true if later calls may depend on this one
#   state    the model's variables after a change, as JSON text, which is read only if a run fails.
#            It is left out between two changes by one method, if it is large. None: not known
MethodCall = dict[str, Any]
Run = list[MethodCall]


def packed(runs: list[Run]) -> str:
    """The states are so alike that this takes a twentieth of the room."""
    return b64encode(zlib.compress(as_text(runs).encode(), 9)).decode()


@lru_cache(maxsize=8)
def _unpacked(text: str) -> list[Run]:
    runs: list[Run] = json.loads(zlib.decompress(b64decode(text))) if text else []
    return runs


def as_text(data: Data) -> str:
    return json.dumps(data, separators=(",", ":"))


class Method(NamedTuple):
    """What is asked of one public method, beyond its calls."""

    # "" for a method that is given.
    step: str = ""
    # Whether its results tell what the object holds, as a length alone does not.
    reveals: bool = False
    any_order: bool = False
    is_new: Any = ""
    accept: str = ""
    forbid: Sequence[str] = ()
    is_recursive: bool = False
    checks: Sequence[OwnCheck] = ()
    cost: Cost | None = None
    # Pairs of a small and a large run, each of which ends with the call to measure.
    growth: Sequence[list[Run]] = ()


class ClassRecording(NamedTuple):
    name: str
    methods: Mapping[str, Method]
    # Shortest first. Marking draws from the secret ones, and an edition has none.
    runs: list[Run]
    secret: list[Run]
    invariant: OwnCheck | None = None
    # Whether the fields must be as the model leaves them, since given methods rely on them.
    binds_fields: bool = False
    code: str = ""
    classes: Sequence[str] = ()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> ClassRecording:
        found = cls(**data)
        methods = {name: Method(**fields) for name, fields in data["methods"].items()}
        return found._replace(
            runs=_unpacked(data["runs"]),
            secret=_unpacked(data["secret"] or ""),
            methods={
                name: method._replace(checks=[OwnCheck(*check) for check in method.checks])
                for name, method in methods.items()
            },
            invariant=OwnCheck(*found.invariant) if found.invariant else None,
        )

    def as_json(self) -> dict[str, Any]:
        methods = {name: method._asdict() for name, method in self.methods.items()}
        return {
            **self._asdict(),
            "methods": methods,
            "runs": packed(self.runs),
            "secret": packed(self.secret),
        }


class Caller:
    """Makes the calls of one run after another, on one bench."""

    def __init__(self, recording: ClassRecording, bench: Bench) -> None:
        self.recording = recording
        self.bench = bench
        self.shipped = Shipped(bench, recording.code, recording.classes)
        self._rules = {
            name: Rules(10 * BUDGET, any_order=method.any_order, is_new=method.is_new)
            for name, method in {**recording.methods, "": Method()}.items()
        }
        self.scene = Scene(bench)

    def begin(self, state: str | None = None) -> None:
        """With a state, the variables are the student's objects with the model's fields."""
        self.bench.clear()
        self.scene = Scene(self.bench)
        if state is not None:
            self.scene.objects.update(self.shipped.decode(json.loads(state)))
            self.bench.scope.update(self.scene.objects)

    def state(self) -> str | None:
        try:
            return as_text(self.shipped.encode(self.scene.objects))
        except NotPlain:
            return None

    def perform(self, stored: MethodCall) -> None:
        shipped, name = self.shipped, stored.get("by", "")
        call = Call(
            stored["call"],
            tuple(shipped.arguments(stored["with"])) if "with" in stored else (),
            self._result(stored) if "result" in stored else ANYTHING,
            shipped.find_error(stored["error"]) if "error" in stored else None,
            prints=stored.get("prints"),
            rules=self._rules[name],
            keep=stored.get("keep", ""),
        )
        perform(self.scene, call)
        try:
            if "leaves" in stored:
                self._check_arguments(stored["leaves"], call.arguments)
            if invariant := self.recording.invariant:
                for variable in self.scene.objects:
                    shipped.check_invariant(invariant, variable)
            if self.recording.binds_fields and stored.get("state"):
                self._check_fields(stored["state"])
        except Mismatch as mismatch:
            mismatch.is_of_last_call = True
            raise

    def replay(self, run: Run) -> None:
        self.begin()
        for call in run:
            self.perform(call)

    def attempt(self, stored: MethodCall, budget: int = 10 * BUDGET) -> None:
        """Make the call, and judge nothing but whether it ends."""
        arguments = self.shipped.arguments(stored.get("with", ()))
        outcome = self.bench.attempt(stored["call"], *arguments, budget=budget)
        if "keep" in stored and not outcome.error:
            self.bench.keep(stored["keep"])
            self.scene.objects[stored["keep"]] = outcome.value

    def _result(self, stored: MethodCall) -> Any:
        data = stored["result"]
        form = form_of(data)
        if form in ("argument", "instance"):
            return Itself(data[form]) if form == "argument" else Instance(data[form])
        expected = self.shipped.describe(data)
        if accept := self.recording.methods[stored["by"]].accept:
            arguments = self.shipped.decode(stored.get("with", []))
            subject = self.scene.objects[stored["on"]]
            with suppress(NotPlain):
                subject = self.shipped.decode(self.shipped.encode(subject))
            return Accepted(self.shipped.test(accept, subject, *arguments), expected)
        return expected

    def described(self, state: str) -> dict[str, Any]:
        variables: dict[str, Any] = self.shipped.describe(json.loads(state))
        return variables

    def _check_arguments(self, leaves: Mapping[str, Any], arguments: Sequence[Any]) -> None:
        holders = [*self.scene.objects.values(), self.bench.outcome.value]
        for name, (place, data, is_copied) in leaves.items():
            argument, expected = arguments[place], self.shipped.describe(data)
            if not same(argument, expected):
                fail_on_variable(self.bench, name, expected, argument)
            if is_copied and shares_parts(argument, holders):
                clause = f"`{name}` has not been copied, so a later change to it would show here"
                self.bench.fail_after(Finding(clause))

    def _check_fields(self, state: str) -> None:
        for variable, expected in self.described(state).items():
            actual = self.scene.objects[variable]
            if not same(actual, expected):
                self.bench.drawn[variable] = expected
                fail_on_variable(self.bench, variable, expected, actual)
