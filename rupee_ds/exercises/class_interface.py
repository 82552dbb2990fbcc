"""The methods that an instructor's class offers, its inherited ones too, and how each is called."""

from __future__ import annotations

import ast
import inspect
import keyword
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from types import FunctionType
from typing import Any, NamedTuple

from ..cases.recorded_calls import RESERVED_NAMES
from ..source import PACKAGE
from .annotations import Drawer
from .declaring import Declaration
from .model_bench import ModelBench
from .own_classes import is_public
from .reading import Exercise
from .roles import PLACES, POSITIONS, is_called
from .spelling import spelling_of

# A second object of the class, for a method such as `merge(self, other)`.
SECOND = "other"
# Python calls these itself, and in ways that no trace can spell.
_NOT_CALLED = ("__del__", "__getattr__", "__setattr__", "__getattribute__", "__enter__", "__exit__")
# As in `-self.size <= index`, `index < -len(self)`, or `if index < 0: index += self.size`.
_FROM_THE_END = r"[ (]-[a-z][\w.()]* <= {0}\b|\b{0} (<|>=) -[a-z]|\b{0} < 0:\s+{0} (\+=|= .*\+)"


class MethodParameter(NamedTuple):
    name: str
    hint: ast.expr | None
    is_optional: bool
    is_keyword: bool
    # Whether it takes another object of the class, or a function.
    is_object: bool
    is_function: bool
    # The instructor's examples for it, if any.
    examples: Any
    is_inherited: bool = False


@dataclass(eq=False)
class PublicMethod:
    name: str
    # The step's id, or "" for given code. exercise is None for a step of Rupee's that is inherited.
    step: str
    exercise: Exercise | None
    declared: Declaration
    docstring: str
    parameters: list[MethodParameter]
    # Whole rows of arguments that the instructor gave for it.
    rows: Any = None
    is_property: bool = False
    # These are found out by calling it.
    is_iterated: bool = False
    changes: bool = False
    adds: bool = False

    @property
    def takes_object(self) -> bool:
        return any(each.is_object for each in self.parameters)

    @cached_property
    def counts_from_the_end(self) -> bool:
        """Whether the model has a line that gives a negative place Python's meaning."""
        code = ast.unparse(ast.parse(self.exercise.answer.code)) if self.exercise else ""
        places = [each.name for each in self.parameters if each.name in PLACES]
        return any(re.search(_FROM_THE_END.format(name), code) for name in places)

    @property
    def takes_negatives(self) -> bool:
        return self.counts_from_the_end or "negative" in self.docstring.lower()

    def template(self, subject: str, words: list[str]) -> str:
        if self.name == "__init__":
            return f"{subject}({', '.join(words)})"
        if self.name == "__hash__":
            # Its number is the student's to choose.
            return f"{subject} != {words[0]} or hash({subject}) == hash({words[0]})"
        if self.name == "__iter__":
            return f"list({subject})"
        call = (
            f"{subject}.{self.name}"
            if self.is_property
            else spelling_of(self.name, subject, *words)
        )
        return f"list({call})" if self.is_iterated else call


class Interface:
    def __init__(self, model: ModelBench) -> None:
        assert model.exercise.own_class
        self.model = model
        self.own = model.exercise.own_class
        self.exercises = {exercise.key.name: exercise for exercise in model.exercises}
        self.code = "\n".join(
            [
                self.own.given_code,
                *dict.fromkeys(d.code for e in model.exercises for d in e.definitions),
            ]
        )
        self.drawer = Drawer(self.own.file, self.code)
        self.cls: type = model.bench.find(self.own.name)
        self.constructor = self._method("__init__", self.cls, self.cls.__init__)
        self.methods = list(self._methods())
        self._refuse_stray_examples()
        word = re.findall(r"[A-Z]+[a-z0-9]*|[a-z]+", self.own.name)[-1].lower()
        is_taken = keyword.iskeyword(word) or word in (
            *RESERVED_NAMES,
            SECOND,
            "list",
            "set",
            "hash",
        )
        # What the lines of a run call the object.
        self.variable = f"my_{word}" if is_taken or word == self.own.name else word

    @cached_property
    def takes_text_alone(self) -> bool:
        """Then an inherited method must add text too, or the others would never find its values."""
        firsts = [p for m in self.methods if m.exercise for p in m.parameters[:1] if p.hint]
        hints = {ast.unparse(p.hint) for p in firsts if p.hint and p.name not in POSITIONS}
        return hints == {"str"}

    def _methods(self) -> Iterator[PublicMethod]:
        lessons = {step.id: getattr(step, "lesson", 0) for step in self.model.executor.steps}
        seen = set()
        for base in self.cls.__mro__:
            if base.__module__.partition(".")[0] in sys.stdlib_module_names:
                continue
            # What later lessons add to a base class is left out, but never the whole of it.
            steps = [n for step, n in lessons.items() if step.startswith(f"{base.__name__}.")]
            latest = max(self.model.exercise.declared.lesson, min(steps, default=0))
            for name, member in vars(base).items():
                function = getattr(member, "fget", None) or getattr(member, "__func__", member)
                # A decorator such as dataclass adds methods that nobody wrote.
                is_written = isinstance(
                    function, FunctionType
                ) and function.__code__.co_filename.startswith(PACKAGE)
                if name in seen or not is_public(name) or not is_written:
                    continue
                seen.add(name)
                if name in _NOT_CALLED and name in self.exercises:
                    raise self.exercises[name].error(
                        "it cannot be checked. Leave it out of the class."
                    )
                step = f"{base.__name__}.{name}"
                if name in _NOT_CALLED or lessons.get(step, 0) > latest:
                    continue
                method = self._method(
                    name, base, function, is_static=isinstance(member, staticmethod)
                )
                yield replace(
                    method, step=step * (step in lessons), is_property=isinstance(member, property)
                )

    def _method(
        self, name: str, base: type, function: Any, is_static: bool = False
    ) -> PublicMethod:
        exercise = self.exercises.get(name)
        whole = self.own.declared or replace(
            self.model.exercise.declared, arguments=None, requires=None
        )
        declared = exercise.declared if exercise else whole.for_method(name)
        examples = self._examples(name, declared)
        found = (
            []
            if function is object.__init__
            else list(inspect.signature(function).parameters.values())
        )
        parameters = [
            self._parameter(name, each, examples if isinstance(examples, Mapping) else {})
            for each in found[not is_static :]
            if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        ]
        parameters = [each._replace(is_inherited=base is not self.cls) for each in parameters]
        if name == "__hash__":
            parameters = [MethodParameter(SECOND, None, False, False, True, False, None)]
        docstring = f"{function.__doc__ or ''}\n{base.__doc__ or ''}"
        rows = None if isinstance(examples, Mapping) else examples
        return PublicMethod(name, "", exercise, declared, docstring, parameters, rows)

    def _examples(self, method: str, declared: Declaration) -> Any:
        """By parameter, or as rows. On a class, arguments= is by parameter or by method."""
        given = declared.arguments or {}
        if not self.own.declared:
            return given
        if not isinstance(given, Mapping):
            raise self.own.error('on a class, arguments= is a dict, as in {"value": [1, 2, 3]}.')
        own = given.get(method, {})
        return {**given, **own} if isinstance(own, Mapping) else own

    def _parameter(
        self, method: str, found: inspect.Parameter, examples: Mapping[str, Any]
    ) -> MethodParameter:
        name, is_optional = found.name, found.default is not found.empty
        text = found.annotation if isinstance(found.annotation, str) else ""
        if not text and type(found.default) in (int, float, bool, str):
            text = type(found.default).__name__
        words = re.findall(r"\w+", text)
        is_object = (
            bool({self.own.name, "Self"} & set(words))
            or name == SECOND
            and words in ([], ["object"], ["Any"])
        )
        hint = ast.parse(text, mode="eval").body if text and not is_object else None
        is_function = "Callable" in words or is_called(name, self.code)
        cannot_draw = not self.drawer.can_draw(hint) if hint else is_function or is_optional
        if cannot_draw and not is_object and name not in examples and not is_optional:
            where = self.exercises.get(method)
            raise (where or self.own).error(
                f"Rupee cannot tell what to pass as `{name}` of {method}. Give it a type hint, "
                f'such as `{name}: int`, or give examples: arguments={{"{name}": [...]}}.'
            )
        left_out: Any = [] if cannot_draw and not is_object else None
        is_keyword = found.kind is found.KEYWORD_ONLY
        return MethodParameter(
            name,
            hint,
            is_optional,
            is_keyword,
            is_object,
            is_function,
            examples.get(name, left_out),
        )

    def _refuse_stray_examples(self) -> None:
        methods = [self.constructor, *self.methods]
        known = {name for m in methods for name in (m.name, *(p.name for p in m.parameters))}
        for exercise in self.exercises.values():
            given = exercise.declared.arguments
            for name in sorted(given.keys() - known) if isinstance(given, Mapping) else ():
                raise self.own.error(f"arguments= names {name}, which is no method or parameter.")
