"""Makes calls on a class's model answer, one run at a time, and writes down what each did."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..cases.bench import Mismatch
from ..cases.class_calls import MethodCall, as_text
from ..cases.executor import BUDGET, Outcome
from ..cases.plain_data import Data, NotPlain, form_of
from ..errors import RupeeError
from .annotations import holds_negative
from .class_arguments import hint_of
from .class_effects import Passed, passed_collections
from .class_interface import SECOND, Interface, PublicMethod
from .exercise_file import naming_the_line
from .model_bench import NEGATIVES_LEFT_OUT, NO_ANSWER, NOT_EMPTY, StartAgain, is_stream, newness
from .roles import VALUE_NAMES

# Objects that are made from objects, as by multiplying polynomials, soon outgrow any budget.
_LARGEST_COMBINED_STATE = 1500


@dataclass
class SeenCall:
    method: PublicMethod
    # With its result, error and printing, whether or not they turn out to be asked for.
    stored: MethodCall
    shown: str
    is_new: str | None = None
    passed: Sequence[Passed] = ()


class RunEnded(Exception):
    """The model's objects are in a state that no checked call led to."""


def _has_unasked_negative(method: PublicMethod, values: dict[str, Any]) -> bool:
    """A negative count, amount or place is checked only if it is refused, or the task names it."""
    if method.rows is not None:
        return False
    drawn = [each for each in method.parameters if not each.examples]
    if method.takes_negatives:
        # A plain list of numbers is taken to hold values, which may be negative.
        tables = [each.name for each in drawn if hint_of(each) != "list[int]"]
        return any(holds_negative(values.get(name)) for name in tables)
    numbers: list[Any] = [values.get(p.name) for p in drawn if p.name not in VALUE_NAMES]
    return any(type(number) in (int, float) and number < 0 for number in numbers)


class RunObserver:
    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self.model = interface.model
        self.bench = self.model.begin()
        self.seen: list[SeenCall] = []
        self.objects: dict[str, Any] = {}
        self.state: str | None = None

    def call(
        self, method: PublicMethod, subject: str, values: dict[str, Any], template: str = ""
    ) -> bool:
        """False if the call is left out. A constructor's subject is the variable that it sets."""
        stored = self._stored(method, subject, values)
        stored["call"] = template or stored["call"]
        if not self._is_allowed(method, subject, values):
            return False
        self.model.shipped.code = self.model.shipping.code
        arguments = self.model.shipped.arguments(stored.get("with", ()))
        try:
            self.bench.attempt(stored["call"], *arguments, budget=5 * BUDGET)
        except Mismatch:
            pass  # The outcome says how it ran away.
        outcome, shown = self.bench.outcome, self.bench.shown_call()
        if is_stream(outcome.value) and not method.is_iterated:
            method.is_iterated = True
            raise StartAgain
        refusal = self.model.refusal(outcome, method.docstring)
        if not self._is_covered(method, values, outcome, refusal):
            if self._current_state() != self.state or self.state is None and self.objects:
                raise RunEnded
            return False
        seen = SeenCall(method, stored, shown)
        self._read_arguments(seen, values, arguments)
        if refusal:
            stored["error"] = refusal
        elif method.name == "__init__":
            self._keep(stored, subject)
        else:
            self._read_result(seen, subject, outcome)
        state = self._current_state()
        if state is None or "keep" in stored or state != self.state:
            stored.update(changes=True, state=state)
        self.state = state
        self.seen.append(seen)
        is_combined = method.takes_object and "changes" in stored
        if is_combined and len(state or "") > _LARGEST_COMBINED_STATE:
            raise RunEnded
        return True

    def _stored(self, method: PublicMethod, subject: str, values: dict[str, Any]) -> MethodCall:
        words, arguments = [], []
        for place, parameter in enumerate(p for p in method.parameters if p.name in values):
            word = self.second_to(subject) if parameter.is_object else "{}"
            is_named = parameter.is_keyword or method.parameters[place] is not parameter
            words.append(f"{parameter.name}={word}" if is_named else word)
            if not parameter.is_object:
                arguments.append(self._encoded(parameter.name, values[parameter.name]))
        if method.name == "__init__":
            stored: MethodCall = {"call": method.template(self.interface.own.name, words)}
        else:
            stored = {"call": method.template(subject, words), "by": method.name}
        if method.declared.accept and method.exercise:
            stored["on"] = subject
        return {**stored, "with": arguments} if arguments else stored

    def second_to(self, subject: str) -> str:
        return SECOND if subject != SECOND else self.interface.variable

    def _encoded(self, name: str, value: Any) -> Data:
        with naming_the_line(self.interface.own.file.path, self.interface.own.line):
            try:
                return self.model.shipping.encode(value)
            except NotPlain as error:
                raise RupeeError(f"in arguments=, `{name}` is or holds {error}.") from None

    def _is_allowed(self, method: PublicMethod, subject: str, values: dict[str, Any]) -> bool:
        if any(each.is_object for each in method.parameters if each.name in values):
            if self.second_to(subject) not in self.objects:
                return False
        requires = method.declared.requires
        if requires is None:
            return True
        known = {**values, SECOND: self.objects.get(self.second_to(subject))}
        known.update({"self": self.objects[subject]} if method.name != "__init__" else {})
        wanted = inspect.signature(requires).parameters
        if wanted.keys() - known.keys():
            return True
        with self.model.executor.unattributed():
            outcome = self.model.executor.run(
                partial(requires, **{n: known[n] for n in wanted}), 5 * BUDGET
            )
        if outcome.error and not isinstance(outcome.error, TypeError):
            raise self.interface.own.error(f"for {method.name}, requires= {outcome.problem}.")
        return bool(outcome.value)

    def _is_covered(
        self, method: PublicMethod, values: dict[str, Any], outcome: Outcome, refusal: str
    ) -> bool:
        """Whether the task can be taken to cover this call. A plain crash is a fault."""
        if refusal:
            return method.name != "__init__"
        error = outcome.error
        if error is None:
            if is_unasked := _has_unasked_negative(method, values):
                self.model.notes[f"{method.name} negative"] = NEGATIVES_LEFT_OUT
            return not is_unasked
        told = self.told(f"`{self.bench.shown_call()}`")
        is_ruled_out = isinstance(error, AssertionError) or NOT_EMPTY.search(method.docstring)
        is_slip = outcome.cause or isinstance(error, (NameError, NotImplementedError))
        if is_slip or not (isinstance(error, NO_ANSWER) or is_ruled_out):
            raise self.model.crash(told, outcome, method.exercise)
        self.model.note_left_out(told, outcome, topic=method.name)
        return False

    def told(self, last: str, calls: list[SeenCall] | None = None) -> str:
        """The start of a sentence, with the calls that changed something."""
        lines = [
            f"`{seen.stored['keep']} = {seen.shown}`"
            if "keep" in seen.stored
            else f"`{seen.shown}`"
            for seen in (self.seen if calls is None else calls)
            if "changes" in seen.stored
        ]
        return f"After {', '.join(lines[-12:])}, {last}" if lines else last

    def _keep(self, stored: MethodCall, variable: str) -> None:
        stored["keep"] = variable
        self.bench.keep(variable)
        self.objects[variable] = self.bench.outcome.value

    def _read_arguments(self, seen: SeenCall, values: dict[str, Any], arguments: list[Any]) -> None:
        names = [p.name for p in seen.method.parameters if p.name in values and not p.is_object]
        given = dict(zip(names, seen.stored.get("with", ()), strict=True))
        holders = [*self.objects.values(), self.bench.outcome.value]
        encode = self.model.shipped.encode
        seen.passed = list(passed_collections(given, arguments, holders, self.state or "", encode))

    def _read_result(self, seen: SeenCall, subject: str, outcome: Outcome) -> None:
        value, stored, own = outcome.value, seen.stored, self.interface.own
        stored["prints"] = outcome.printed
        if not seen.method.is_iterated and seen.method.name != "__iter__":
            seen.is_new = newness(value, list(self.objects.values()))
        itself = [name for name, thing in self.objects.items() if thing is value]
        if itself:
            stored["result"] = {"argument": itself[0]}
        elif isinstance(value, self.interface.cls):
            stored["result"] = {"instance": own.name}
            # The result takes each operand's place in turn, so that the other can show any damage.
            replaces_subject = seen.method.takes_object and len(self.seen) % 2
            self._keep(stored, subject if replaces_subject else self.second_to(subject))
        else:
            try:
                stored["result"] = self._outline(self.model.shipped.encode(value), seen.is_new)
            except NotPlain as error:
                message = f"{self.told(f'`{seen.shown}`')} gives {self.model.cannot_record(error)}"
                raise (seen.method.exercise or own).error(message) from None

    def _outline(self, data: Data, is_new: str | None) -> Data:
        """A node from inside the structure is judged by its own values, and not by its links."""
        if form_of(data) != "linked":
            return data
        root, table = data["linked"]
        if any(name == self.interface.own.name for name, _ in table):
            raise NotPlain(
                "something that holds objects of the class, whose insides are the student's"
            )
        if is_new != "outer" or root != {"at": 0}:
            return data
        name, fields = table[0]
        plain = {key: value for key, value in fields.items() if type(value) in (int, float, str)}
        return {"linked": [root, [[name, plain]]]}

    def _current_state(self) -> str | None:
        try:
            return as_text(self.model.shipped.encode(self.objects))
        except NotPlain:
            return None
