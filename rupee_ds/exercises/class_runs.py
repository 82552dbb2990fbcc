"""Plays one run of calls on a class's model answer."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from random import Random
from typing import Any

from .class_arguments import RunArguments
from .class_interface import SECOND, Interface, PublicMethod
from .class_observing import RunObserver
from .exercise_file import naming_the_line

# Up to this size, every question is asked after every change.
_CLOSELY_WATCHED = 3
_TRIES = 3


class RunPlayer:
    def __init__(
        self, interface: Interface, rng: Random, style: str, size: int, methods: list[PublicMethod]
    ) -> None:
        self.interface = interface
        self.rng = rng
        self.size = size
        self.arguments = RunArguments(interface, rng, style, size)
        self.observer = RunObserver(interface)
        self.changers = [method for method in methods if method.changes]
        self.adders = [method for method in self.changers if method.adds] or self.changers
        self.removers = [method for method in self.changers if not method.adds] or self.changers
        self.questions = [method for method in methods if not method.changes]

    def play(self, is_pair: bool) -> None:
        rng, size, first = self.rng, self.size, self.interface.variable
        values = self.start(first)
        # Twins show whether equal objects are found equal.
        are_twins = is_pair and rng.random() < 0.5
        if is_pair:
            self.start(SECOND, values if are_twins else None)
        if size <= 1:
            self.ask()
            self.change(self.removers)
        for _ in range(size):
            self.change(self.adders, are_twins=are_twins)
        self.ask(times=1 + size // 4)
        if size == 3 and "__iter__" in [method.name for method in self.questions]:
            self._loop_within_a_loop()
        if size == 2:
            self._compare_with_a_number()
        # Taking and adding in turn carries a ring buffer round more than once.
        for _ in range(rng.choice((0, 1, size, 2 * size)) if size < 20 else 6):
            self.change(self.removers)
            self.change(self.adders if rng.random() < 0.8 else self.changers)
        for _ in range(size + 1):
            self.change(self.removers)
        self.change(self.adders)
        self.ask()
        self.change(self.removers)

    def play_sequences(self, sequences: Sequence[Sequence[PublicMethod]]) -> None:
        self.start(self.interface.variable)
        self.change(self.adders)
        for sequence in sequences:
            self.change(self.adders)
            for method in sequence:
                self.call(method)
            self.ask()

    def play_opposites(self, setter: PublicMethod, joiner: PublicMethod) -> None:
        """setter may be the constructor."""
        first, values, last = self.interface.variable, self._values(setter), setter.parameters[-1]
        opposite = _negated(values.get(last.name))
        if opposite is None or last.examples or setter.rows is not None:
            return
        if setter is not self.interface.constructor:
            self.start(SECOND, self.start(first))
        for subject, given in ((first, values), (SECOND, {**values, last.name: opposite})):
            if not self.observer.call(setter, subject, given):
                return
        self.observer.call(joiner, first, self._values(joiner))
        for question, subject in product(self.questions, (first, SECOND)):
            self.observer.call(question, subject, self._values(question))

    def start(self, variable: str, values: dict[str, Any] | None = None) -> dict[str, Any]:
        for _ in range(4 * _TRIES):
            chosen = self._values(self.interface.constructor) if values is None else values
            if self.observer.call(self.interface.constructor, variable, chosen):
                return chosen
        raise self.interface.own.error(
            "its constructor refuses the arguments that were tried. "
            'Give some: arguments={"__init__": [...]}.'
        )

    def _values(self, method: PublicMethod) -> dict[str, Any]:
        with naming_the_line(self.interface.own.file.path, self.interface.own.line):
            return self.arguments.values(method)

    def call(self, method: PublicMethod) -> bool:
        for _ in range(_TRIES if method.parameters else 1):
            subject = self.rng.choice(list(self.observer.objects))
            if self.observer.call(method, subject, self._values(method)):
                return True
        return False

    def change(self, methods: list[PublicMethod], are_twins: bool = False) -> None:
        if not methods:
            return
        method = self.rng.choice(methods)
        if are_twins:
            values = self._values(method)
            for subject in list(self.observer.objects):
                self.observer.call(method, subject, values)
        elif not self.call(method):
            return
        if self.size <= _CLOSELY_WATCHED:
            self.ask()
        elif self.questions and self.rng.random() < 6 / self.size:
            self.call(self.rng.choice(self.questions))

    def ask(self, times: int = 1) -> None:
        for method in self.questions:
            for _ in range(times if method.parameters else 1):
                self.call(method)

    def _compare_with_a_number(self) -> None:
        """Only a model that has a line for other types is asked about one."""
        name = self.interface.variable
        for method in (each for each in self.questions if each.name == "__eq__"):
            if method.exercise and "isinstance(" in method.exercise.answer.code:
                self.observer.call(method, name, {}, f"{name} == object()")

    def _loop_within_a_loop(self) -> None:
        name = self.interface.variable
        method = next(method for method in self.questions if method.name == "__iter__")
        nested = f"len([(a, b) for a in {name} for b in {name}])"
        self.observer.call(method, name, {}, nested)


def _negated(value: Any) -> Any:
    """None unless it is a number or a list of numbers."""
    if type(value) is list and all(type(item) is int for item in value):
        return [-item for item in value]
    return -value if type(value) is int else None
