"""Makes small changes to a model answer, such as a person might make by mistake."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..chains.kinds import KINDS
from ..checking.diagnosis.repair.edits import Site
from ..checking.diagnosis.repair.expression_edits import expression_edits
from ..checking.diagnosis.repair.flat_code import (
    FlatLine,
    Unsupported,
    read_function,
    tidy,
    write_function,
)
from ..checking.diagnosis.repair.statement_edits import statement_edits
from ..checking.diagnosis.repair.vocabulary import Sorts, Starter, Vocabulary
from ..source.outline import parse_module
from .definitions import AnswerCode

# The search for a student's slip ranks edits by how likely a person is to need them. Up to this
# rank they are the usual slips: an operator, a constant, a link, or a statement left out.
_MOST_UNUSUAL = 2.2
_MOST_MUTANTS = 150


class Mutant(NamedTuple):
    # The whole module, and the line of the instructor's file that differs.
    text: str
    line: int
    # That line's code, and what became of it, in words.
    original: str
    change: str
    # Whether a bare `return` was given a value.
    adds_result: bool


def mutants(module_text: str, answer: AnswerCode) -> list[Mutant]:
    """None are made of an answer that holds a class or an `async` statement."""
    found: dict[str, Mutant] = {}
    with suppress(Unsupported):
        for mutant in _mutants(module_text, answer):
            found.setdefault(mutant.text, mutant)
            if len(found) == _MOST_MUTANTS:
                break
    return sorted(found.values(), key=lambda mutant: mutant.line)


def _mutants(module_text: str, answer: AnswerCode) -> Iterator[Mutant]:
    parsed = parse_module(module_text)
    definition = parsed.find(str(answer.key))
    assert definition and isinstance(definition.node, ast.FunctionDef)
    function = read_function(answer.key.owner, definition.node, parsed.lines)
    fields = {kind.name: list(kind.fields) for kind in KINDS.values()}
    starter = Starter([], answer.docstring, fields, {}, [], {})
    site = Site(Vocabulary(0, function, Sorts(), starter, {}), [], {})
    edits = [
        edit
        for index, line in enumerate(function.lines)
        if line.depth and not line.text.startswith(("from ", "import "))
        for edit in (*expression_edits(site, index), *statement_edits(site, index))
        if edit.cost <= _MOST_UNUSUAL
    ]
    for edit in sorted(edits, key=lambda edit: edit.cost):
        code = write_function(function._replace(lines=edit.lines), function.margin)
        text = "\n".join([*parsed.lines[: function.start - 1], code, *parsed.lines[function.end :]])
        old = next((line for line in function.lines if line not in edit.lines), None)
        added = (line for line in edit.lines if line not in function.lines and line.text != "pass")
        new = next(added, None)
        if old and (change := _described(old, new)) and not parse_module(text).is_salvaged:
            number = answer.lines[edit.place.number - definition.start].origin
            yield Mutant(text, number, tidy(old.text), change, _adds_result(old, new))


def _adds_result(old: FlatLine, new: FlatLine | None) -> bool:
    return tidy(old.text) == "return" and new is not None and new.text.startswith("return ")


def _described(old: FlatLine, new: FlatLine | None) -> str:
    """The change in words, or "" for a kind that hardly ever changes what the code does."""
    before = tidy(old.text)
    if new is None:
        return f"`{before}` is left out"
    after = tidy(new.text)
    if before == after and (shift := new.depth - old.depth):
        return f"`{before}` is indented {'more' if shift > 0 else 'less'}"
    if after.startswith("while ") and not before.startswith("while "):
        return ""
    return f"`{before}` becomes `{after}`" if _words(before) != _words(after) else ""


def _words(code: str) -> list[str]:
    """The same for lines that differ only in order, brackets, a message or a test's spelling."""
    code = re.sub(r"^(raise \w+).*", r"\1", code)
    code = re.sub(r" (is not|!=) None", "", code)
    code = re.sub(r" is not (?=\d)", " != ", re.sub(r" is (?=None|\d)", " == ", code))
    return sorted(re.findall(r"\w+|[^\w\s()[\]]+", code))
