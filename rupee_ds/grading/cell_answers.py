"""Takes answers from a submission's notebooks. No cell is ever run."""

from __future__ import annotations

from collections import defaultdict
from functools import cache, lru_cache

from ..checking.outline import parse_module
from ..course import all_steps, get_step
from ..errors import RupeeError
from ..workspace.cells import StepCell, step_cells
from ..workspace.editing import put_step
from ..workspace.stubs import starter
from .choosing import is_unwritten, last_first, stubs
from .gathering import File

# Each one that is tried costs a parse of the module.
MAX_CELLS_FOR_A_STEP = 10


@cache
def _starters() -> dict[str, str]:
    return {step.id: starter(step.id).strip() for step in all_steps() if step.module}


@lru_cache(maxsize=32)
def _flush_left(text: str) -> str:
    return "\n".join(["", *filter(None, map(str.strip, text.split("\n"))), ""])


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")} - {""}


def _is_starter(cell: StepCell) -> bool:
    text = cell.text.strip()
    if text in ("", _starters()[cell.step_id]):
        return True
    # Another edition's starter may be worded differently.
    if "NotImplementedError" not in text:
        return False
    definition = parse_module(text).find(cell.step_id.rpartition(".")[2])
    return definition is not None and definition.is_stub


def _answers(file: File, doubts: list[str]) -> dict[str, list[str]]:
    """The different texts that a notebook gives for each step, the last cell first."""
    answers: dict[str, list[str]] = defaultdict(list)
    try:
        cells = step_cells(file.data)
    except RupeeError as error:
        doubts.append(f"{file.path} could not be read: {error}")
        return {}
    for cell in reversed(cells):
        if cell.step_id not in _starters():
            doubts.append(f"{file.path} has a cell for {cell.step_id[:60]!r}, which is no step.")
        elif not _is_starter(cell):
            answers[cell.step_id].append(cell.text)
    return answers


def _candidates(
    notebooks: list[File], notes: list[str], doubts: list[str]
) -> dict[str, dict[str, File]]:
    """For each step, the texts to try in order, and the notebook that each is from."""
    answers = {file: found for file in notebooks if (found := _answers(file, doubts))}
    candidates: dict[str, dict[str, File]] = defaultdict(dict)
    counted: dict[int, File] = {}
    for file in last_first(answers, answers.__contains__):
        for step_id, texts in answers[file].items():
            first = counted.setdefault(get_step(step_id).lesson, file)
            if first.parts[:-1] != file.parts[:-1]:
                notes.append(
                    f"There are several versions: {first.path} counts, and not {file.path}."
                )
                continue
            for text in texts:
                candidates[step_id].setdefault(text, file)
    return candidates


def take_cells(
    notebooks: list[File], sources: dict[str, str], notes: list[str], doubts: list[str]
) -> None:
    """Fill in each step that sources lack, as running its cell would. A written step stays."""
    handed_in = set(sources)
    unsaved = []
    for step_id, texts in _candidates(notebooks, notes, doubts).items():
        module = get_step(step_id).module
        assert module
        text = sources.get(module, stubs()[module])
        # Nearly every cell was run, and this tells so without parsing anything.
        if _flush_left(next(iter(texts))) in _flush_left(text):
            continue
        if not is_unwritten(text, step_id):
            if not any(_lines(cell) <= _lines(text) for cell in texts):
                notes.append(
                    f"{step_id} differs between its cell and {module}.py. The module counts, "
                    "as it does in every check."
                )
            continue
        for cell, file in list(texts.items())[:MAX_CELLS_FOR_A_STEP]:
            try:
                written = put_step(text, step_id, cell)
            except RupeeError as error:
                doubts.append(f"A cell for {step_id} in {file.path} could not be used: {error}")
                continue
            if written == text:
                continue
            sources[module] = written
            if module in handed_in:
                unsaved.append(step_id)
            else:
                notes.append(f"Answers were taken from the %%step cells of {file.path}.")
            if len(texts) > 1:
                notes.append(
                    f"{step_id} has {len(texts)} different cells. The last one that could be "
                    f"used counts, from {file.path}."
                )
            break
    if listed := ", ".join(step_id for step_id in _starters() if step_id in unsaved):
        notes.append(f"Typed in a notebook but never run, and marked from there: {listed}.")
