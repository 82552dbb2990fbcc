"""Cuts a module or a cell into named pieces that can be compared, moved and indented again."""

from __future__ import annotations

import ast
import re
import symtable
import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from .names import Key as Key
from .outline import DefinitionNode, ParsedModule, is_stub
from .suites import SUITE_PREFIX, opening, suite_lines
from .tolerant_parsing import try_parse

Kind = Literal["import", "function", "class", "value"]
SPACES = "    "
_Documented = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_Literal = ast.Constant | ast.JoinedStr


class Line(NamedTuple):
    """A fixed line lies inside a string, where indenting it would change the string."""

    text: str
    fixed: bool = False


class Span(NamedTuple):
    """Line indexes, as for a slice. The comments above a statement run from top to start."""

    top: int
    start: int
    end: int


@dataclass
class Piece:
    """Every statement that makes one name, moved to the left margin."""

    key: Key
    kind: Kind
    binds: frozenset[str]
    lines: list[Line]
    comments: list[str] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    # False where it shares a line with another piece, as in `import math, random`.
    alone: bool = True
    is_suite: bool = False

    @cached_property
    def code(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def tree(self) -> ast.Module | None:
        return try_parse(self.code)

    @cached_property
    def meaning(self) -> str:
        return _meaning(self.code)

    @property
    def is_stub(self) -> bool:
        body = self.tree.body if self.tree else []
        is_whole = bool(body) or (self.is_suite and self.tree is not None)
        return is_whole and all(isinstance(n, DefinitionNode) and is_stub(n) for n in body)

    @cached_property
    def globals_used(self) -> frozenset[str]:
        if self.tree is None:
            return frozenset(re.findall(r"\w+", self.code))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return frozenset(_globals_in(symtable.symtable(self.code, "<piece>", "exec")))

    @cached_property
    def attributes_used(self) -> frozenset[str]:
        return frozenset(re.findall(r"\.\s*(\w+)", self.code))

    def needs(self, other: Piece) -> bool:
        used = self.attributes_used if other.key.owner else self.globals_used
        return not used.isdisjoint(other.binds)

    def same_as(self, other: Piece | None) -> bool:
        """Whether the two differ in nothing but layout and the comments above them."""
        if other is None or self.code.split() != other.code.split():
            return False
        return self.code == other.code or self.meaning == other.meaning

    def indented(self, margin: str = "", unit: str = SPACES) -> list[str]:
        """The lines at margin, with unit for each level where that keeps the meaning."""
        lines = self.lines
        own = _unit_of(self)
        if own and own != unit:
            levels = re.compile(f"^(?:{own})+")
            converted = [
                line
                if line.fixed
                else Line(levels.sub(lambda m: unit * (len(m[0]) // len(own)), line.text))
                for line in lines
            ]
            if _meaning("\n".join(line.text for line in converted)) == self.meaning:
                lines = converted
        return [text if fixed or not text else margin + text for text, fixed in lines]


Pieces = dict[Key, Piece]


def margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _unit_of(piece: Piece) -> str:
    first = piece.tree.body[0] if piece.tree and piece.tree.body else None
    if not isinstance(first, _Documented):
        return ""
    return margin_of(piece.lines[first.body[0].lineno - 1].text)


def _docstrings(nodes: Iterable[ast.AST]) -> Iterator[ast.Constant]:
    for node in nodes:
        first = node.body[0] if isinstance(node, _Documented) else None
        if isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant):
            yield first.value


def _meaning(code: str) -> str:
    tree = try_parse(code)
    if tree is None:
        return code
    for docstring in _docstrings(ast.walk(tree)):
        docstring.value = ""
    try:
        return ast.dump(tree)
    except (RecursionError, ValueError):
        return code


def _globals_in(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_global() and (symbol.is_referenced() or symbol.is_declared_global()):
            yield symbol.get_name()
    for child in table.get_children():
        yield from _globals_in(child)


def _fixed_lines(node: ast.stmt) -> set[int]:
    parts = list(ast.walk(node))
    docstrings = set(_docstrings(parts))
    fixed: set[int] = set()
    for part in parts:
        if isinstance(part, _Literal) and part not in docstrings:
            fixed.update(range(part.lineno, part.end_lineno or 0))
    return fixed


def _changed_name(node: ast.stmt) -> str:
    """The variable that a statement fills in, as `TABLE["J"] = 11` fills in TABLE."""
    for part in ast.walk(node):
        target: ast.expr | None = None
        if isinstance(part, ast.Subscript) and isinstance(part.ctx, ast.Store):
            target = part.value
        elif isinstance(part, ast.AugAssign):
            target = part.target
        elif isinstance(part, ast.Expr) and isinstance(part.value, ast.Call):
            target = getattr(part.value.func, "value", None)
        if isinstance(target, ast.Name):
            return target.id
    return ""


def _assigned_names(node: ast.stmt) -> list[str]:
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    names = [part for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)]
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


class Layout:
    """The pieces of a text. The classes named in owners are opened up into their members.

    owners may instead name the suite that the text holds.
    """

    def __init__(self, parsed: ParsedModule, owners: Collection[str], loose: bool = False) -> None:
        """With loose, comments belong to the next statement even across blank lines."""
        self._parsed = parsed
        self._lines = parsed.text.split("\n")
        self._owners = owners
        self._loose = loose
        self.pieces: Pieces = {}
        self.classes: dict[str, Span] = {}
        # Statements that make no name, such as a print.
        self.strays: list[Span] = []
        if suite := next((name for name in owners if name.startswith(SUITE_PREFIX)), ""):
            self._read(opening(parsed.tree), "", 0)
            self._add_suite(Key("", suite), suite_lines(parsed.tree, self._lines))
        else:
            self._read(parsed.tree.body, "", 0)

    def _add_suite(self, key: Key, span: range) -> None:
        """The tests are one piece, kept as they were typed, so that none can go astray."""
        if span:
            lines = [Line(self._lines[index], fixed=True) for index in span]
            spans = [Span(span.start, span.start, span.stop)]
            binds = frozenset([key.name])
            self.pieces[key] = Piece(key, "function", binds, lines, [], spans, is_suite=True)

    def _read(self, body: list[ast.stmt], owner: str, floor: int) -> int:
        for index, node in enumerate(body):
            if isinstance(node, ast.Pass):
                continue
            span = self._span(node, floor)
            if isinstance(node, ast.ClassDef) and not owner and node.name in self._owners:
                # Python keeps only the last class of a name.
                self.pieces = {k: p for k, p in self.pieces.items() if k.owner != node.name}
                end = max(span.end, self._read(node.body, node.name, node.lineno))
                span = self.classes[node.name] = span._replace(end=end)
            elif isinstance(node, ast.If) and self._loose and ast.unparse(node.test) == "True":
                self._read(node.body, owner, node.lineno)
            else:
                before, after = body[max(index - 1, 0) : index], body[index + 1 : index + 2]
                crowded = any(n.end_lineno == node.lineno for n in before) or any(
                    n.lineno == node.end_lineno for n in after
                )
                self._add(node, owner, span, crowded and not isinstance(node, _Documented))
            floor = span.end
        return floor

    def _span(self, node: ast.stmt, floor: int) -> Span:
        first, end = self._parsed.lines_of(node)
        start = first - 1
        top = start
        while top > floor and (
            self._lines[top - 1].lstrip().startswith("#")
            or (self._loose and not self._lines[top - 1].strip())
        ):
            top -= 1
        return Span(top, start, end)

    def _add(self, node: ast.stmt, owner: str, span: Span, crowded: bool) -> None:
        if isinstance(node, ast.Import | ast.ImportFrom):
            return self._add_imports(node, owner, span, crowded)
        kind: Kind = "value"
        names = _assigned_names(node)
        if isinstance(node, _Documented):
            kind, names = "class" if isinstance(node, ast.ClassDef) else "function", [node.name]
        elif not names:
            filled = self.pieces.get(Key(owner, _changed_name(node)))
            names = [filled.key.name] if filled and filled.kind == "value" else []
        if not names:
            if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
                self.strays.append(span)
            return None
        lines = [Line(ast.unparse(node))] if crowded else self._unindented(node, span)
        comments = [line.strip() for line in self._lines[span.top : span.start] if line.strip()]
        piece = Piece(Key(owner, names[0]), kind, frozenset(names), lines, comments, [span])
        piece.alone = not crowded
        if earlier := self.pieces.pop(piece.key, None):
            gap = [] if kind == "value" else [Line("")]
            piece.lines = [*earlier.lines, *gap, *map(Line, comments), *lines]
            piece.comments, piece.spans = earlier.comments, [*earlier.spans, span]
            piece.binds |= earlier.binds
            piece.alone &= earlier.alone
        self.pieces[piece.key] = piece
        return None

    def _add_imports(
        self, node: ast.Import | ast.ImportFrom, owner: str, span: Span, crowded: bool
    ) -> None:
        for alias in node.names:
            code, name = f"import {ast.unparse(alias)}", alias.asname or alias.name
            if isinstance(node, ast.ImportFrom):
                code = f"from {'.' * node.level}{node.module or ''} {code}"
            key = Key(owner, code if name == "*" else name)
            binds = frozenset([name.partition(".")[0]])
            alone = len(node.names) == 1 and not crowded
            place = span._replace(top=span.start)
            self.pieces[key] = Piece(key, "import", binds, [Line(code)], [], [place], alone)

    def _unindented(self, node: ast.stmt, span: Span) -> list[Line]:
        depth = len(margin_of(self._lines[span.start]))
        fixed = _fixed_lines(node)
        return [
            Line(text, True) if index in fixed else Line(text[min(depth, len(margin_of(text))) :])
            for index, text in enumerate(self._lines[span.start : span.end], span.start)
        ]
