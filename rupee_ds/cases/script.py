"""A case's variables and calls, kept as source so that the lines to paste are those that ran."""

from __future__ import annotations

import builtins
import re
from collections.abc import Callable, Collection, Mapping
from functools import cache
from types import CodeType
from typing import Any

from ..chains.kinds import KINDS
from .executor import Executor, Outcome
from .values import card_name, literal, show

_NO_OUTCOME = Outcome()

# Loops that a check wraps round a call, and how a sentence tells of them. The first that fits.
_TOLD_LOOPS = (
    (
        r"len\(\[\(a, b\) for a in (\w+) for b in \1\]\)",
        r"counting the rounds of `for a in \1` with `for b in \1` inside it",
    ),
    (r"next\(iter\((.+)\), None\)", r"taking only the first item of `\1`"),
    (r"\[(.+?) for v in \([\d, ]+\)\]", r"`\1`"),
    (r"\[(.+?) for [v_] in .+\]", r"`\1`, called many times,"),
)


def _as_expression(template: str) -> str:
    """A call is shown as people write it, but the stepper and `print` need an expression."""
    template = re.sub(r"^(\w+)\[(.+)\] = (.+)", r"\1.__setitem__(\2, \3)", template)
    return re.sub(r"^del (\w+)\[(.+)\]", r"\1.__delitem__(\2)", template)


def _with_any_value(call: str) -> str:
    call = re.sub(r"\('k%05d' % v\)|'k%05d' % v|(?<![\w.])v\b", "value", call)
    call = re.sub(r"\.__setitem__\(value, value\)", "[key] = value", call)
    return re.sub(r"(\w+)\.__delitem__\(value\)", r"del \1[key]", call)


@cache
def _compiled(template: str) -> tuple[CodeType, list[str]]:
    """The template's code, and the names that it calls, which may be the student's."""
    source = _as_expression(template).format(*(f"_{n}" for n in range(9)))
    code = compile(source, "<case>", "eval")
    called = re.findall(r"(?<![\w.])([A-Za-z]\w*)\(", template)
    return code, [name for name in called if not hasattr(builtins, name)]


class Script:
    def __init__(self, executor: Executor, module: str | None) -> None:
        self.executor = executor
        self.module = module
        self._theirs = set(KINDS)
        # The classes of the step's module, which may have the name of one of Rupee's.
        self.own_classes: Collection[str] = ()
        # By address, the arguments that are written as something else: an instructor's function
        # as its source, and a collection as it was before the call.
        self.sources: dict[int, tuple[Any, Any]] = {}

    def clear(self) -> None:
        self.scope: dict[str, Any] = {}
        # Each is a template with its arguments, or a function that writes the lines.
        self.lines: list[tuple[str, tuple[Any, ...]] | Callable[[], str]] = []
        self.last_call: tuple[str, tuple[Any, ...]] = ("", ())
        self.outcome = _NO_OUTCOME
        # What the lines to paste call the result, if it is drawn too.
        self.result_name = ""
        self.is_replayable = True
        self._is_kept = False

    def find(self, name: str) -> Any:
        return getattr(self.executor.module(self._home(name)), name, None)

    def let(self, name: str, value: Any, source: str, *arguments: Any) -> Any:
        """Give the case a variable. source is how a student would make the same."""
        self._keep_last_call()
        self.scope[name] = value
        self.lines.append((f"{name} = {source}", arguments))
        return value

    def let_by(self, variables: Mapping[str, Any], lines: Callable[[], str]) -> None:
        """As let, for source that is too costly to write unless the case fails."""
        self._keep_last_call()
        self.scope.update(variables)
        self.lines.append(lines)

    def keep(self, name: str) -> None:
        """Give the last call's value a name."""
        template, arguments = self.last_call
        self.scope[name] = self.outcome.value
        self.lines.append((f"{name} = {template}", arguments))
        self._is_kept = True

    def shown_call(self) -> str:
        template, arguments = self.last_call
        shown = map(self._as_source, arguments)
        return template.format(*(literal(a) if card_name(a) else show(a) for a in shown))

    def told_call(self) -> str:
        """The call as the subject of a sentence, which a beginner can read."""
        call = self.shown_call()
        for pattern, words in _TOLD_LOOPS:
            if found := re.fullmatch(pattern, call):
                told = found.expand(words)
                return _with_any_value(told) if " for v in " in self.last_call[0] else told
        return f"`{call}`"

    def _as_source(self, argument: Any) -> Any:
        return self.sources[id(argument)][1] if id(argument) in self.sources else argument

    def written(self, line: tuple[str, tuple[Any, ...]] | Callable[[], str]) -> str:
        if callable(line):
            return line()
        return line[0].format(*(literal(self._as_source(argument)) for argument in line[1]))

    def source(self, draws: bool) -> tuple[str, str]:
        """The lines that set the case up, and the call itself."""
        lines = list(map(self.written, self.lines))
        call = self.written((_as_expression(self.last_call[0]), self.last_call[1]))
        names = dict.fromkeys(re.findall(r"(?<![\w.'])[A-Za-z_]\w*", "\n".join([*lines, call])))
        tools = sorted(
            names.keys() & {"arrange", "build", "chain"} | ({"draw"} if draws else set())
        )
        imports = ["from random import Random"] * ("Random" in names) + [
            f"from my_rupee.{self._home(name)} import {name}"
            for name in names
            if name in self._theirs or name in self.own_classes
        ]
        imports += [f"from rupee_ds import {', '.join(tools)}"] * bool(tools)
        setup = "\n".join([*imports, *lines])
        call = f"({self.result_name} := {call})" if self.result_name else call
        return setup, call if self.is_replayable else ""

    def _home(self, name: str) -> str:
        is_rupees = name in KINDS and name not in self.own_classes
        return KINDS[name].module if is_rupees else self.module or KINDS["Round"].module

    def _action(self, template: str, arguments: tuple[Any, ...]) -> Callable[[], Any]:
        (code, called), scope = _compiled(template), self.scope
        for index, argument in enumerate(arguments):
            scope[f"_{index}"] = argument
        for name in called:
            if name not in scope and (theirs := self.find(name)) is not None:
                scope[name] = theirs
                self._theirs.add(name)
        return lambda: eval(code, scope)

    def _keep_last_call(self) -> None:
        """A call that is followed by more becomes part of the set-up."""
        if self.last_call[0] and not self.outcome.error and not self._is_kept:
            self.lines.append(self.last_call)
        self.last_call, self._is_kept = ("", ()), False
