"""Chooses the arguments of one run of calls on a class."""

from __future__ import annotations

import ast
from random import Random
from typing import Any

from ..rules.cards import PACK
from .annotations import GENERIC, Card
from .class_interface import Interface, MethodParameter, PublicMethod
from .examples import listed
from .roles import POSITIONS, VALUE_NAMES

# How a run's new values follow one another.
STYLES = ("few", "scattered", "ascending", "descending", "colliding", "large", "signed", "text")
# A style for runs of their own: numbers about 0, and about each large constant of the answer.
EDGES = "edges"
LARGE_NUMBER = 5000
# One less than a multiple of this falls in the last bucket of most small tables.
_COLLIDING_STEP = 840
_LARGEST_SMALL_CONSTANT = 8
_TEXTS = ("word", "prefix", "text", "name", "string")
_SIZES = (1, 2, 3, 3, 4, 5, 8)


def word_for(number: int) -> str:
    """a, b, c, aa, ab and so on, so that words share their beginnings."""
    first = word_for(number // 3 - 1) if number >= 3 else ""
    return first + "abc"[number % 3]


def hint_of(parameter: MethodParameter) -> str:
    return ast.unparse(parameter.hint).strip("'") if parameter.hint else "Any"


def kind_of(parameter: MethodParameter, interface: Interface) -> str:
    """One of "int", "str" and "Card"; "any" where the class does not say; "" for other types."""
    hint = hint_of(parameter)
    if hint in ("int", "float", "str", "Card"):
        return "int" if hint == "float" else hint
    if hint not in GENERIC:
        return ""
    values = interface.model.exercise.declared.values
    if parameter.name in POSITIONS or values == "numbers":
        return "int"
    if parameter.is_inherited and not values and interface.takes_text_alone:
        return "str"
    if values == "cards" or parameter.name == "card":
        return "Card"
    return "str" if values == "letters" or parameter.name in _TEXTS else "any"


class RunArguments:
    """Values are drawn as numbers, and then made into what each parameter takes."""

    def __init__(self, interface: Interface, rng: Random, style: str, size: int) -> None:
        self.interface = interface
        # By kind: a value to give in place of a drawn one, after a call's first argument.
        self.fixed: dict[str, Any] = {}
        self.rng = rng
        self.style = style
        self.size = size
        self.added: list[int] = []
        # Those of them that no call has asked to remove yet.
        self.left: list[int] = []

    def values(self, method: PublicMethod) -> dict[str, Any]:
        """By parameter. One that takes an object of the class has None."""
        rng, values = self.rng, {}
        if method.rows is not None:
            row = rng.choice(listed(method.rows, rng, draws=True))
            names = [parameter.name for parameter in method.parameters]
            return dict(zip(names, row if type(row) is tuple else (row,), strict=False))
        for place, parameter in enumerate(method.parameters):
            if parameter.is_optional and (parameter.examples == [] or rng.random() < 0.35):
                continue
            values[parameter.name] = self._value(method, parameter, is_first=not place)
        return values

    def _value(self, method: PublicMethod, parameter: MethodParameter, is_first: bool) -> Any:
        rng, kind = self.rng, kind_of(parameter, self.interface)
        if parameter.is_object:
            return None
        if parameter.examples:
            examples = parameter.examples
            chosen = (
                examples if callable(examples) else rng.choice(listed(examples, rng, draws=False))
            )
            return chosen(rng) if callable(chosen) and not parameter.is_function else chosen
        if not kind:
            assert parameter.hint
            if self.style == EDGES and hint_of(parameter) == "list[int]":
                return rng.choices((-1, 0, 1), k=rng.randint(1, 2))
            hints, size = {"value": parameter.hint}, rng.randint(0, 5)
            is_signed = self.style == EDGES and method.takes_negatives
            return self.interface.drawer.draw(hints, rng, size, is_signed=is_signed)["value"]
        if method.name == "__init__" and kind in ("int", "any"):
            return rng.choice(_SIZES if self.size < 16 else (*_SIZES[2:], 16, 100))
        if parameter.name in POSITIONS and kind == "int":
            beyond = min(len(self.added), 12) + 1
            place = rng.randint(-1, beyond)
            return rng.randint(-beyond, -1) if place < 0 and method.takes_negatives else place
        number = self._to_add(is_first) if method.adds or not self.added else self._to_seek(method)
        if not is_first and kind in self.fixed:
            return self.fixed[kind]
        may_be_negative = parameter.name in VALUE_NAMES or self.style == EDGES
        if not may_be_negative or kind not in ("int", "any"):
            number = abs(number)
        is_fraction = self.style in ("scattered", "signed") and hint_of(parameter) == "float"
        return number + number % 2 / 2 if is_fraction else self._as(kind, number)

    def _as(self, kind: str, number: int) -> Any:
        values = self.interface.model.exercise.declared.values
        if kind == "any" and isinstance(values, (list, tuple)):
            pool = [value for row in values for value in row] or [0]
            return pool[number % len(pool)]
        if kind == "Card":
            return Card(PACK[number % len(PACK)])
        # A class that hashes its values is meant for more than numbers.
        is_hashed = kind == "any" and self.style == "text" and "hash(" in self.interface.code
        return word_for(abs(number)) if kind == "str" or is_hashed else number

    def _to_add(self, is_first: bool) -> int:
        rng = self.rng
        is_repeat = self.added and rng.random() < (0.15 if is_first else 0.5)
        number = rng.choice(self.added) if is_repeat else self._fresh()
        if is_first or rng.random() < 0.3:
            self.added.append(number)
            self.left.append(number)
        return number

    def _to_seek(self, method: PublicMethod) -> int:
        rng, chance = self.rng, self.rng.random()
        if method.changes and self.left and chance < 0.8:
            return self.left.pop(rng.randrange(len(self.left)))
        return rng.choice(self.added) if chance < 0.75 else self._fresh()

    def _fresh(self) -> int:
        rng, count, size = self.rng, len(self.added), self.size
        if self.style == EDGES:
            return self._edge()
        return {
            "few": rng.randint(0, 2 + size // 2),
            "ascending": count,
            "descending": abs(size - count),
            "colliding": _COLLIDING_STEP * rng.randint(1, 3 + size) - rng.choice((1, 1, 1, 0)),
            "large": LARGE_NUMBER + rng.randint(0, 2 + 2 * size),
            "signed": rng.randint(-2 - size, 2 + size),
        }.get(self.style, rng.randint(0, 5 + 4 * size))

    def _edge(self) -> int:
        """-1 and -2 are also unequal keys with one hash."""
        limits = [n for n in self.interface.drawer.numbers if n > _LARGEST_SMALL_CONSTANT]
        if limits and self.rng.random() < 0.5:
            return self.rng.choice(limits) + self.rng.choice((-1, 0, 1))
        return self.rng.choice([n for n in (-2, -1, 0, 1) if n not in self.added[-2:]])
