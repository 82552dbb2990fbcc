"""One version of a step: its definition, with the helpers and imports that go with it."""

from __future__ import annotations

import ast
import hashlib
import re
import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from ..course import Course
from ..course.stubs import layout_of, module_of, stub_module
from ..errors import RupeeError
from ..source.decoding import PACKAGE, module_file
from ..source.outline import ParsedModule, parse_module
from ..source.pieces import SPACES, Key, Layout, Line, Piece, Pieces, margin_of
from .cells import split_magic
from .own_classes import rewritable

_NAMED_LINE = re.compile(r" on line (\d+)")
_DETECTED_AT = re.compile(r" \(detected at line \d+\)")
_OPENS = re.compile(r"\s*(def\s|class\s|@)")


class InvalidCell(RupeeError):
    """A cell that cannot be saved. line counts from the line under `%%step`."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class Draft:
    step_id: str
    pieces: Pieces
    # What the cell holds that is no part of the step.
    notes: list[str] = field(default_factory=list)

    @property
    def main(self) -> Piece:
        return self.pieces[Key.of(self.step_id)]

    @property
    def helpers(self) -> list[Piece]:
        return [piece for piece in self.pieces.values() if piece is not self.main]

    def holds(self, piece: Piece) -> bool:
        return piece.same_as(self.pieces.get(piece.key))

    def same_as(self, other: Draft | None) -> bool:
        if other is None or self.pieces.keys() != other.pieces.keys():
            return False
        return all(map(self.holds, other.pieces.values()))

    def only(self, keys: Collection[Key]) -> Draft:
        """Those pieces, and any others that they need."""
        return Draft(self.step_id, _with_needed(keys, self.pieces))

    @property
    def digest(self) -> str:
        return digest_of(self.text)

    @cached_property
    def text(self) -> str:
        """The draft as a cell would hold it."""
        flat = _join(self.pieces.values(), wrap=False)
        if all(p.key.owner == _owner_for(p, self.pieces, self.main.key) for p in self.helpers):
            return flat
        # Only a class line can show which helpers are methods.
        return _join(self.pieces.values(), wrap=True)


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:16]


def _join(pieces: Iterable[Piece], wrap: bool) -> str:
    imports: list[str] = []
    blocks: list[str] = []
    members: list[str] = []
    for piece in pieces:
        margin = SPACES if wrap and piece.key.owner else ""
        block = "\n".join([*(margin + line for line in piece.comments), *piece.indented(margin)])
        if margin:
            members.append(block if members else f"class {piece.key.owner}:\n{block}")
        else:
            (imports if piece.kind == "import" else blocks).append(block)
    return "\n\n".join(filter(None, ["\n".join(imports), *blocks, *members]))


def given_layout(course: Course, step_id: str) -> Layout:
    """All that the stub module holds: the given code and every step."""
    return layout_of(stub_module(course, module_of(course, step_id)), course.step(step_id).scope)


def _is_given(piece: Piece, given: Layout) -> bool:
    return not piece.binds.isdisjoint(_given_names(given, piece.key.owner))


@lru_cache(maxsize=64)
def _given_names(given: Layout, owner: str) -> set[str]:
    taken = {name for key, p in given.pieces.items() if key.owner == owner for name in p.binds}
    return taken if owner else taken | set(given.classes)


def _with_needed(chosen: Collection[Key], pieces: Pieces) -> Pieces:
    """The chosen pieces and all that they need, in their old order."""
    kept = [pieces[key] for key in chosen]
    for piece in kept:
        kept += [other for other in pieces.values() if piece.needs(other) and other not in kept]
    return {key: piece for key, piece in pieces.items() if piece in kept}


def draft_in_module(
    course: Course,
    text: str,
    step_id: str,
    own: Collection[Key] = (),
    foreign: Collection[Key] = (),
) -> Draft | None:
    """The step as a module holds it, with the helpers in own and any others that it needs."""
    key, given = Key.of(step_id), given_layout(course, step_id)
    free = rewritable(course, step_id)

    def belongs(piece: Piece) -> bool:
        if piece.key in free:
            return piece.key in own and not piece.is_stub
        return not _is_given(piece, given) and (piece.key in own or piece.key not in foreign)

    held = layout_of(text, course.step(step_id).scope).pieces
    pieces = {name: piece for name, piece in held.items() if name == key or belongs(piece)}
    if key not in pieces:
        return None
    return Draft(step_id, _with_needed({key, *own} & pieces.keys(), pieces))


def read_draft(course: Course, cell: str, step_id: str, *, allow_broken: bool = False) -> Draft:
    """Read a cell's text. Raise InvalidCell if it does not parse or does not define the step."""
    magic = split_magic(cell)
    parsed, added_line = _parse_cell(magic.text if magic else cell.replace("\r\n", "\n"))

    def in_cell(line: int) -> int:
        return line - 1 if added_line and line > added_line else line

    if parsed.refusal:
        raise InvalidCell(f"This cell was not saved, because {parsed.refusal}.")
    if parsed.broken and not allow_broken:
        error = parsed.broken[0]
        # Python's line numbers leave out the magic, so a line that it names is quoted instead.
        reason = _NAMED_LINE.sub(lambda line: f" at `{parsed.line(int(line[1]))}`", error.message)
        reason = _DETECTED_AT.sub("", reason)
        raise InvalidCell(
            f"Python cannot read `{parsed.line(error.line)}`: {reason}. Nothing was saved.",
            in_cell(error.line),
        )
    return _draft_in_cell(course, parsed, step_id)


@lru_cache(maxsize=128)
def _draft_in_cell(course: Course, parsed: ParsedModule, step_id: str) -> Draft:
    """Shared between callers, since one save reads the same kept texts again and again."""
    key, given = Key.of(step_id), given_layout(course, step_id)
    layout = Layout(parsed, [course.step(step_id).scope], loose=True)
    pieces = _placed(course, layout, key)
    if key not in pieces or pieces[key].kind != given.pieces[key].kind:
        raise InvalidCell(_wrong_name(course, step_id, pieces, parsed))
    free = rewritable(course, step_id)
    protected = {
        name: piece
        for name, piece in pieces.items()
        if name != key and _is_given(piece, given) and (name not in free or piece.is_stub)
    }
    notes = [note for p in protected.values() if (note := _clash(course, p, given, step_id))]
    pieces = {name: piece for name, piece in pieces.items() if name not in protected}
    early = [p for name, p in pieces.items() if name in free and not p.same_as(free[name])]
    if early and pieces[key].is_stub:
        notes.append(f"Your `{early[0].key.name}` will be saved once `{key.name}` is written too.")
    kept = _with_needed([k for k, piece in pieces.items() if _always_kept(piece)], pieces)
    unused = [piece for k, piece in pieces.items() if k not in kept and piece.kind != "import"]
    if left := [*layout.strays, *(span for piece in unused for span in piece.spans)]:
        notes.append(
            f"`{parsed.line(min(left).start + 1)}`{' and other lines' * (len(left) > 1)} "
            f"{'are' if len(left) > 1 else 'is'} outside {key.name}, so not saved or run. "
            "Indent what belongs to the step, and try things out in a cell of their own."
        )
    return Draft(step_id, kept, notes)


def _parse_cell(text: str) -> tuple[ParsedModule, int]:
    """Parse a cell, even one pasted with its indentation. Also return the line that was added."""
    parsed = parse_module(text)
    lines = parsed.text.split("\n")
    code = [index for index, line in enumerate(lines) if line.strip()[:1] not in ("", "#")]
    starts = code[:1] + [index for index in code if _OPENS.match(lines[index])][:1]
    for index in starts if parsed.broken else []:
        if margin_of(lines[index]):
            above = 0 if index == code[0] else index
            wrapped = parse_module("\n".join([*lines[:above], "if True:", *lines[above:]]))
            if not wrapped.broken:
                return wrapped, above + 1
    return parsed, 0


def _placed(course: Course, layout: Layout, key: Key) -> Pieces:
    """Move each piece typed at the margin into the step's class, if that is where it belongs."""
    pieces: Pieces = {}
    for piece in layout.pieces.values():
        owner = piece.key.owner
        if piece.kind == "import":
            piece, owner = _made_relative(course, piece), ""
        elif key not in layout.pieces:
            owner = owner or _owner_for(piece, layout.pieces, key)
        home = Key(owner, piece.key.name)
        pieces[home] = replace(piece, key=home)
    return pieces


def _owner_for(piece: Piece, pieces: Pieces, key: Key) -> str:
    name = piece.key.name
    if piece.kind == "import" or not key.owner:
        return ""
    if name == key.name:
        return key.owner
    if any(name in other.globals_used for other in pieces.values() if other is not piece):
        return ""
    code = "\n".join(other.code for other in pieces.values())
    is_member = re.search(rf"\b(self|cls|{key.owner})\.{name}\b", code) or re.search(
        rf"^(@(staticmethod|classmethod)|def {name}\s*\(\s*self\b)", piece.code, re.MULTILINE
    )
    return key.owner if is_member else ""


def _made_relative(course: Course, piece: Piece) -> Piece:
    modules = "|".join({step.module for step in course.steps if step.module})
    code = re.sub(rf"^from (?:{PACKAGE}\.)?({modules}) ", r"from .\1 ", piece.code)
    return replace(piece, lines=[Line(code)])


def _always_kept(piece: Piece) -> bool:
    """The others are kept only if needed: they are usually there to try the step out."""
    if piece.kind == "import":
        source = piece.code.split()[1].partition(".")[0]
        is_star = piece.code.endswith("*") and source != "rupee_ds"
        return is_star or (source in sys.stdlib_module_names and source != "__future__")
    if piece.kind == "value" and not piece.key.owner:
        calls = piece.tree and any(isinstance(node, ast.Call) for node in ast.walk(piece.tree))
        return piece.key.name.isupper() and not calls
    return True


def _clash(course: Course, piece: Piece, given: Layout, step_id: str) -> str:
    """Say why a piece that bears a name of the stub's is left out, unless it adds nothing."""
    original = given.pieces.get(piece.key)
    if piece.kind == "import" or piece.is_stub or (original and original.meaning == piece.meaning):
        return ""
    if any(step.id == str(piece.key) for step in course.steps):
        return f"{piece.key} is a step of its own, so it was not saved from this cell."
    file = module_file(module_of(course, step_id))
    return (
        f"{piece.key} is already given in {file}, so this cell's "
        "version was not saved. Give yours another name, or edit that file."
    )


def _wrong_name(course: Course, step_id: str, pieces: Pieces, parsed: ParsedModule) -> str:
    if course.step(step_id).suite:
        return "Nothing was saved: this cell must hold tests, such as `def test_empty():`."
    name = Key.of(step_id).name
    word = (
        "class" if given_layout(course, step_id).pieces[Key.of(step_id)].kind == "class" else "def"
    )
    wanted = f"Nothing was saved: this cell must hold `{word} {name}`"
    found = [piece for piece in pieces.values() if piece.kind in ("function", "class")]
    for piece in found:
        if re.search(rf"^\s+{word} {name}\b", piece.code, re.MULTILINE):
            return f"{wanted} at its left edge, but it is indented inside {piece.key.name}."
    if found:
        names = ", ".join(piece.key.name for piece in found)
        return f"{wanted}, but it defines {names}. Check the spelling, and every underscore."
    state = "has no such line" if parsed.text.strip() else "is empty"
    return f"{wanted}, but it {state}. Reset brings the starter back."
