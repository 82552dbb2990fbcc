"""Draws arguments from their type hints."""

from __future__ import annotations

import ast
import inspect
import re
from collections import deque
from collections.abc import Mapping
from enum import Enum
from itertools import islice
from random import Random
from typing import Any

from ..cases.objects import parts_of
from ..rules.cards import PACK
from .exercise_file import ExerciseFile

GENERIC = ("Any", "object", "Hashable", "T", "K", "V")
_COLLECTIONS = {
    **dict.fromkeys(("list", "sequence", "mutablesequence", "iterable", "collection"), list),
    **dict.fromkeys(("set", "abstractset"), set),
    "frozenset": frozenset,
    "deque": deque,
}
_MAPPINGS = ("dict", "mapping", "mutablemapping")
_WORDS = ["a", "b", "c", "d", "ab", "ba", "cat", "dog", "act", "bee", "ant", "eel"]
_TEXTS = ["", "a", "ab", "aa", "aba", "abba", "abca", "a b", "Ab a", "the cat and the dog", "12 21"]
_ALPHABETS = ["ab", "abc", "ab ", "abcdeiou ", "aAbB", "aA ", "ab1 ", "01a"]
# By what a function returns, and by how many arguments it takes. Each works on whole numbers.
_FUNCTIONS = {
    (True, 1): ["lambda v: v % 2 == 0", "lambda v: v > 2", "lambda v: True", "lambda v: False"],
    (False, 1): ["lambda v: -v", "lambda v: v % 3", "lambda v: 2 * v + 1", "lambda v: v"],
    (True, 2): ["lambda a, b: a < b", "lambda a, b: a > b"],
    (False, 2): ["lambda a, b: a + b", "lambda a, b: 2 * a - b", "lambda a, b: max(a, b)"],
}
_OF_TEXT = {
    True: ["lambda v: len(v) > 1", "lambda v: 'a' in v"],
    False: ["len", "lambda v: v[::-1]"],
}
_INT = ast.Name("int")
_DEEPEST = 6
# The shortest run whose length takes two digits.
_LONG_RUN = 10


class CannotDraw(Exception):
    pass


class Card:
    """Enough of a card to be recorded and shown."""

    def __init__(self, name: str) -> None:
        self.rank, self.suit = name[:-1], name[-1]


def unquoted(hint: ast.expr) -> ast.expr:
    if isinstance(hint, ast.Constant) and type(hint.value) is str:
        return ast.parse(hint.value, mode="eval").body
    return hint


def holds_negative(value: Any) -> bool:
    """Whether a collection, or its plain data, has a negative number somewhere inside."""
    inner = islice(parts_of([*value.items()] if isinstance(value, dict) else value), 1, None)
    return any(type(part) in (int, float) and part < 0 for part in inner)


class Drawer:
    """code is the answer's, whose constants are worth trying."""

    def __init__(self, file: ExerciseFile, code: str) -> None:
        self.file = file
        nodes = list(ast.walk(ast.parse(code)))
        raised = [n for r in nodes if isinstance(r, (ast.Raise, ast.Expr)) for n in _words_of(r)]
        found = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in raised]
        self.numbers = sorted({n for n in found if type(n) is int and abs(n) < 10**6})[:12]
        self.texts = sorted({t for t in found if type(t) is str and 0 < len(t) <= 12})[:24]
        tests = [ast.unparse(node) for node in nodes if isinstance(node, ast.Compare)]
        self.refuses_negatives = any(isinstance(node, ast.Raise) for node in nodes) and any(
            test.endswith((" < 0", " >= 0")) for test in tests
        )

    def can_draw(self, hint: ast.expr) -> bool:
        try:
            for seed in range(4):
                self.draw({"value": hint}, Random(seed), 3)
        except (CannotDraw, SyntaxError):
            return False
        return True

    def draw(
        self, hints: Mapping[str, ast.expr], rng: Random, size: int, *, is_signed: bool = False
    ) -> dict[str, Any]:
        """One call's arguments share a few values, so that a key is often found in a dict.

        With is_signed, a collection may hold a negative number, for an answer that may refuse it.
        """
        draw = _Draw(self, rng, size, is_signed and self.refuses_negatives)
        is_simple = {name: isinstance(unquoted(hint), ast.Name) for name, hint in hints.items()}
        values = {
            name: draw.value(hints[name], 0) for name in sorted(hints, key=is_simple.__getitem__)
        }
        return {name: values[name] for name in hints}


def _words_of(statement: ast.stmt) -> list[ast.AST]:
    """An error's message and a docstring say nothing about the input."""
    is_docstring = isinstance(getattr(statement, "value", None), ast.Constant)
    return list(ast.walk(statement)) if is_docstring or isinstance(statement, ast.Raise) else []


class _Draw:
    def __init__(self, drawer: Drawer, rng: Random, size: int, is_signed: bool) -> None:
        self.drawer = drawer
        self.is_signed = is_signed
        self.rng = rng
        self.size = size
        self.words = _WORDS[: max(2, size)] if rng.random() < 0.5 else rng.sample(_WORDS, 4)
        self.alphabet: list[str] = []
        # The values that collections hold so far, by type. A graph's are its keys.
        self.held: dict[type, list[Any]] = {}
        self.keys: dict[type, list[Any]] = {}

    def value(self, hint: ast.expr, depth: int, length: int | None = None) -> Any:
        hint = unquoted(hint)
        if depth > _DEEPEST:
            raise CannotDraw
        if isinstance(hint, ast.Constant) and hint.value is None:
            return None
        if isinstance(hint, ast.BinOp):
            return self._either([hint.left, hint.right], depth)
        outer, parts = hint, []
        if isinstance(hint, ast.Subscript):
            outer = hint.value
            parts = hint.slice.elts if isinstance(hint.slice, ast.Tuple) else [hint.slice]
        return self._named(ast.unparse(outer).rpartition(".")[2], parts, depth, length)

    def _named(self, name: str, parts: list[ast.expr], depth: int, length: int | None) -> Any:
        rng, kind = self.rng, name.lower()
        if self.drawer.file.class_named(name):
            return self._object(self.drawer.file.scope[name], depth)
        if name in ("Optional", "Union"):
            return self._either(parts + [ast.Constant(None)] * (name == "Optional"), depth)
        if name == "Literal":
            return ast.literal_eval(rng.choice(parts))
        if name == "Callable":
            return self._function(parts)
        if kind == "tuple" and parts and not ast.unparse(parts[-1]) == "...":
            return tuple(self.value(part, depth + 1) for part in parts)
        if kind in (*_COLLECTIONS, "tuple"):
            # The rows of a table are equally long, since a right answer may count on that.
            count, width = self._length(depth) if length is None else length, rng.randint(1, 4)
            items = [self.value((parts or [_INT])[0], depth + 1, width) for _ in range(count)]
            return _COLLECTIONS.get(kind, tuple)(items)
        if kind in _MAPPINGS:
            return self._mapping(*(parts or [ast.Name("str"), _INT]), depth=depth)
        if name in ("int", "float", "str", "bool", "Card", *GENERIC):
            return self._simple(name, depth)
        return self._aliased(name, depth)

    def _length(self, depth: int) -> int:
        return (
            self.rng.randint(max(0, self.size - 2), self.size)
            if not depth
            else self.rng.randint(0, 3)
        )

    def _either(self, hints: list[ast.expr], depth: int) -> Any:
        weights = [1 if ast.unparse(hint) == "None" else 5 for hint in hints]
        return self.value(self.rng.choices(hints, weights)[0], depth)

    def _mapping(self, key_hint: ast.expr, value_hint: ast.expr, *, depth: int) -> dict[Any, Any]:
        keys = list(
            dict.fromkeys(self.value(key_hint, depth + 1) for _ in range(2 * self._length(depth)))
        )
        if keys and isinstance(value_hint, ast.Subscript):
            self.keys.setdefault(type(keys[0]), keys)
        return {key: self.value(value_hint, depth + 1) for key in keys}

    def _simple(self, name: str, depth: int) -> Any:
        rng = self.rng
        kind = {"str": str, "float": float, "bool": bool, "Card": Card}.get(name, int)
        if kind in self.keys:
            return rng.choice(self.keys[kind])
        if not depth and kind in self.held and rng.random() < 0.7:
            return rng.choice(self.held[kind])
        if kind is str:
            value: Any = rng.choice(self.words) if depth or str in self.held else self._text()
        elif kind is Card:
            value = Card(rng.choice(PACK))
        elif kind is bool:
            value = rng.random() < 0.5
        else:
            value = self._number(depth) + (rng.choice((0.0, 0.5, 0.25)) if kind is float else 0)
        if depth:
            self.held.setdefault(kind, []).append(value)
        return value

    def _number(self, depth: int) -> int:
        rng, chance = self.rng, self.rng.random()
        if chance < 0.2 and self.drawer.numbers:
            near = rng.choice(self.drawer.numbers) * rng.choice((1, 1, 2, 5))
            return max(min(near, 0), near + rng.choice((-1, 0, 0, 1)))
        if chance > 0.9 and (self.is_signed or not depth):
            return -rng.randint(1, 2 + self.size)
        return rng.randint(0, 2 + self.size if depth else 2 + self.size**2)

    def _text(self) -> str:
        rng = self.rng
        if rng.random() < 0.15:
            return rng.choice(_TEXTS)
        # Texts that have no letter in common tell little about how they are compared.
        if not self.alphabet or rng.random() < 0.2:
            self.alphabet = self._alphabet()
        text = "".join(rng.choices(self.alphabet, k=rng.randint(self.size // 2, self.size)))
        if len(text) > _LONG_RUN and rng.random() < 0.4:
            text = text[0] * _LONG_RUN + text[_LONG_RUN:]
        text = text + text[-2::-1] if rng.random() < 0.15 else text
        # Among other characters a number may be a count, and a long one would fill the memory.
        return text if text.isdigit() else re.sub(r"(\d{4})\d+", r"\1", text)

    def _alphabet(self) -> list[str]:
        rng, texts = self.rng, self.drawer.texts
        if not texts or rng.random() >= 0.7:
            return list(rng.choice(_ALPHABETS))
        signs = [*rng.choice((texts, "".join(texts))), *rng.choice(("", "a", "b1"))]
        return rng.sample(signs, rng.randint(min(2, len(signs)), len(signs)))

    def _function(self, parts: list[ast.expr]) -> Any:
        taken = getattr(parts[0], "elts", [_INT]) if parts else [_INT]
        is_test = bool(parts) and ast.unparse(parts[-1]) == "bool"
        sources = _FUNCTIONS.get((is_test, len(taken)))
        if [ast.unparse(hint) for hint in taken] == ["str"]:
            sources = _OF_TEXT[is_test]
        if not sources:
            raise CannotDraw
        return self.drawer.file.evaluate(self.rng.choice(sources))

    def _object(self, cls: type, depth: int) -> Any:
        """Only a plain record is drawn. What makes a tree valid is the instructor's to say."""
        if issubclass(cls, Enum):
            return self.rng.choice(list(cls))
        parameters = inspect.signature(cls).parameters.values()
        hints = [
            getattr(each.annotation, "__forward_arg__", each.annotation) for each in parameters
        ]
        if not hints or any(type(hint) is not str or cls.__name__ in hint for hint in hints):
            raise CannotDraw
        return cls(*(self.value(ast.Constant(hint), depth + 1) for hint in hints))

    def _aliased(self, name: str, depth: int) -> Any:
        for piece in self.drawer.file.helpers:
            if piece.key.name == name and piece.kind == "value" and piece.tree:
                hint = getattr(piece.tree.body[-1], "value", _INT)
                return self.value(
                    _INT if isinstance(hint, ast.Call) else hint,
                    depth + (name in ast.unparse(hint)),
                )
        raise CannotDraw
