"""Finds a step's definition in a module, even one that has a syntax error."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from .decoding import MAX_MODULE_CHARACTERS
from .names import Key
from .salvage import Broken, indent_of, salvage
from .suites import SUITE_PREFIX, is_suite_module, opening, suite_lines
from .tolerant_parsing import plain_characters, spaces_for_tabs, try_parse

BORROWED_MARK = "# rupee: borrowed"
# Salvage parses piece by piece, so it has a lower limit than a clean module.
MAX_BROKEN_LINES = 3000

DefinitionNode = ast.FunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Definition:
    """A function, method or class. start and end count from 1 and include decorators."""

    start: int
    end: int
    indent: int
    node: DefinitionNode | None
    error: Broken | None = None
    # The tests of a module count as one definition, and node is a class that holds them.
    is_suite: bool = False

    @property
    def is_stub(self) -> bool:
        if self.is_suite and self.node is not None and not self.node.body:
            return True
        return self.node is not None and is_stub(self.node)


@dataclass(frozen=True, eq=False)
class ParsedModule:
    """Shared between callers, so leave the tree as it is."""

    text: str
    tree: ast.Module
    broken: list[Broken] = field(default_factory=list)
    # Why nothing at all could be read; empty for nearly every module.
    refusal: str = ""
    # True if Python would refuse the text, even where every function in it proved whole.
    is_salvaged: bool = False

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line(self, number: int | None) -> str:
        return self.lines[number - 1].strip() if number and number <= len(self.lines) else ""

    def name_at(self, line: int) -> str:
        """The function or method that holds the line, as "LinkedList.append", or ""."""
        names = []
        body = self.tree.body
        while holder := next((n for n in body if _holds(n, line)), None):
            assert isinstance(holder, DefinitionNode)
            names.append(holder.name)
            body = holder.body if isinstance(holder, ast.ClassDef) else []
        return ".".join(names)

    def find(self, step_id: str) -> Definition | None:
        """The definition that Python would use: the last of that name."""
        found = self.find_all(step_id)
        return found[-1] if found else None

    def find_all(self, step_id: str) -> list[Definition]:
        if step_id not in self._found:
            self._found[step_id] = self._search(step_id)
        return list(self._found[step_id])

    @cached_property
    def _found(self) -> dict[str, list[Definition]]:
        return {}

    def _search(self, step_id: str) -> list[Definition]:
        owner, name = Key.of(step_id)
        body = self.tree.body
        if owner:
            classes = [c for c in definitions(body, owner) if isinstance(c, ast.ClassDef)]
            body = classes[-1].body if classes else []
        found = [self._describe(step_id, node) for node in definitions(body, name)]
        if not found and step_id.startswith(SUITE_PREFIX) and is_suite_module(self.tree):
            return [self.suite(step_id)]
        return found

    def suite(self, step_id: str) -> Definition:
        span, body = suite_lines(self.tree, self.lines), self.tree.body[len(opening(self.tree)) :]
        start, end = (span.start + 1, span.stop) if span else (len(self.lines), len(self.lines))
        fields: Any = {"name": step_id, "bases": [], "keywords": [], "decorator_list": []}
        node = ast.ClassDef(**fields, body=body, lineno=start, end_lineno=end, col_offset=0)
        error = self.broken[0] if self.broken else None
        return Definition(start, end, 0, None if error else node, error, is_suite=True)

    def lines_of(self, node: ast.stmt) -> tuple[int, int]:
        """A statement's first and last line, with its decorators and the comments that end it."""
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        end = node.end_lineno or node.lineno
        for broken in self.broken:
            if broken.name and broken.line == node.lineno and isinstance(node, ast.FunctionDef):
                start, end = broken.start, broken.end
        depth = indent_of(self.lines[start - 1])
        for number in range(end + 1, len(self.lines) + 1):
            line = self.lines[number - 1]
            if line.lstrip().startswith("#") and indent_of(line) > depth:
                end = number
            elif line.strip():
                break
        return start, end

    def _describe(self, step_id: str, node: DefinitionNode) -> Definition:
        start, end = self.lines_of(node)
        error = next(
            (
                broken
                for broken in self.broken
                if start <= broken.line <= end and f"{broken.name}.".startswith(f"{step_id}.")
            ),
            None,
        )
        indent = indent_of(self.lines[start - 1])
        return Definition(start, end, indent, None if error else node, error)


def definitions(body: list[ast.stmt], name: str) -> list[DefinitionNode]:
    return [
        node
        for node in body
        if isinstance(node, DefinitionNode) and node.name == name and not _is_setter(node)
    ]


def _holds(node: ast.stmt, line: int) -> bool:
    return isinstance(node, DefinitionNode) and node.lineno <= line <= (node.end_lineno or 0)


def _is_setter(node: DefinitionNode) -> bool:
    return any(
        isinstance(decorator, ast.Attribute) and decorator.attr in ("setter", "deleter")
        for decorator in node.decorator_list
    )


def is_stub(node: DefinitionNode) -> bool:
    """Whether nothing is there but docstrings and `raise NotImplementedError`."""
    body = node.body[ast.get_docstring(node, clean=False) is not None :]
    if isinstance(node, ast.ClassDef):
        # Salvage opens a class with a `pass` of its own.
        body = [member for member in body if not isinstance(member, ast.Pass)]
        return bool(body) and all(isinstance(m, ast.FunctionDef) and is_stub(m) for m in body)
    if len(body) != 1 or not isinstance(body[0], ast.Raise):
        return False
    raised = body[0].exc.func if isinstance(body[0].exc, ast.Call) else body[0].exc
    return isinstance(raised, ast.Name) and raised.id == "NotImplementedError"


@lru_cache(maxsize=128)
def parse_module(text: str) -> ParsedModule:
    """Parse text, mending what can be mended without moving a line. Never raises."""
    if len(text) > MAX_MODULE_CHARACTERS:
        return _refused(text, f"it is longer than {MAX_MODULE_CHARACTERS:,} characters")
    if tree := try_parse(text):
        return ParsedModule(text, tree)
    text = plain_characters(text)
    if tree := try_parse(text):
        return ParsedModule(text, tree)
    text, doubtful = spaces_for_tabs(text)
    if not doubtful and (tree := try_parse(text)):
        return ParsedModule(text, tree)
    if sum(1 for line in text.split("\n") if line.strip()) > MAX_BROKEN_LINES:
        return _refused(text, f"it has a syntax error and more than {MAX_BROKEN_LINES:,} lines")
    return ParsedModule(text, *salvage(text, doubtful), is_salvaged=True)


def _refused(text: str, reason: str) -> ParsedModule:
    return ParsedModule(text, ast.Module(body=[], type_ignores=[]), refusal=reason)
