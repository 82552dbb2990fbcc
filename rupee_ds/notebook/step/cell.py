"""The %%step cell: merge it with its module, check the step, and show the result."""

from __future__ import annotations

import re
from typing import Any, NoReturn

from ...checking.results import Report, StepResult
from ...course import Course, Step
from ...errors import RupeeError
from ...workspace import SaveOutcome
from ...workspace.cells import split_magic
from ...workspace.outcomes import undo_path
from ...workspace.saving import StepOnDisk
from ..shared.front_end import has_widgets, running_shell
from . import panels
from .buttons import KEPT, StepButtons, helping_actions
from .kernel import KernelSession, Verdict
from .offers import offer_losses
from .output import show
from .panels import Panel

MAGIC = "%%step"


def lift_magic(lines: list[str]) -> list[str]:
    """Drop comments above %%step: IPython would miss the magic, and nbval pass the cell."""
    for index, line in enumerate(lines):
        if line.split()[:1] == [MAGIC]:
            # IPython does not call a magic whose body is empty.
            return [line.strip() + "\n", *(lines[index + 1 :] or ["\n"])]
        if line.strip() and not line.lstrip().startswith("#"):
            break
    return lines


def run_step_cell(session: KernelSession, line: str, cell: str) -> None:
    with session.workspace.same_course() as course:
        _StepCell(session, _named_step(course, line), cell).run()


def _named_step(course: Course, line: str) -> Step:
    words = line.partition("#")[0].split()
    if len(words) != 1:
        raise RupeeError(f"{MAGIC} takes one step's name, as in: {MAGIC} LinkedList.append")
    step = course.step(words[0])
    if step.module is None:
        raise RupeeError(f'{step.id} has no code of its own. Run check("{step.id}") instead.')
    return step


class _StepCell:
    """One run of a step's cell."""

    def __init__(self, session: KernelSession, step: Step, text: str) -> None:
        self.session, self.step, self.text = session, step, text
        self.workspace, self.course = session.workspace, session.workspace.course
        self.place = (step.id, session.cell.id)
        self.buttons: StepButtons | None = None

    def run(self) -> None:
        session, step = self.session, self.step
        session.last_step = step.id
        session.verdicts.pop(self.place, None)
        base = session.base_of(step.id)
        outcome = self.workspace.save_cell(step.id, self.text, base)
        on_disk = self.workspace.step(step.id)
        if outcome.kind == "invalid":
            self._stop_unsaved(outcome, on_disk)
        if outcome.kind == "conflict":
            self._stop_to_ask(outcome, on_disk)
        if outcome.base:
            session.bases[self.place] = outcome.base
        self._take_module(on_disk)
        is_behind = outcome.kind == "updated" or (outcome.kind == "stub" and on_disk.is_own_work)
        report = session.check([step.id])
        result = report[step.id]
        offer_losses(session, again=True)
        above = [self._update_cell(outcome, on_disk, base.is_certain)] if is_behind else []
        aside = panels.aside(*outcome.notes, *self._notes(report))
        source = session.cell.source
        shown = show(*above, panels.verdict(result, source), aside, above_buttons=True)

        def redraw(later: StepResult | None) -> None:
            shown.replace(panels.verdict(later, source) if later else panels.withdrawn(step.id))
            if self.buttons:
                now = self.workspace.step(step.id)
                self.buttons.offer(self._actions(outcome, now, later) if later else [], later)
                self.buttons.say("standing", None)

        session.verdicts[self.place] = Verdict(result, session.code_of(step), redraw)
        is_finished = result.status in ("pass", "borrowed")
        task: dict[str, Any] = {"base": outcome.base, "reveal": not is_finished, "save": {}}
        if is_behind:
            task.update(text=outcome.file_text.rstrip(), cells=[self.text])
        if outcome.kind == "saved":
            task["file"] = on_disk.file
        elif outcome.kind == "updated":
            task["reload"] = on_disk.file
        self._show_buttons(self._actions(outcome, on_disk, result), task, result)
        if not is_finished:
            raise RupeeError(panels.stop_line(result))
        self._show_standing()

    def _take_module(self, on_disk: StepOnDisk) -> None:
        """The other modules were read as the cell began, unless other code called the magic."""
        if self.session.sources and split_magic(self.session.cell.source) and on_disk.is_there:
            self.session.take_modules({**self.session.sources, on_disk.module: on_disk.text})
        else:
            self.session.read_modules()

    def _update_cell(self, outcome: SaveOutcome, on_disk: StepOnDisk, page_will: bool) -> Panel:
        source, shell = self.session.cell.source.replace("\r\n", "\n"), running_shell()
        if (found := split_magic(source)) and not page_will:
            # For front ends whose widgets cannot reach the cell, such as VS Code.
            heading = source.removesuffix(found.text).rstrip("\n")
            shell.set_next_input(f"{heading}\n{outcome.file_text.rstrip()}", replace=True)
        title = f"`{on_disk.file}` had newer work. It was checked, and is now in this cell."
        return panels.folded(
            f"{title} {KEPT}" if outcome.kind != "stub" else title, outcome.file_text
        )

    def _notes(self, report: Report) -> list[str]:
        result, notes = report[self.step.id], self.session.new_notes(report)
        if result.status == "borrowed":
            notes.append("To earn the points, write your own answer in this cell and run it.")
        name = re.search(r"name '(\w+)' is not defined", result.message)
        if name and is_defined_in_a_cell(name[1]):
            notes.insert(0, from_another_cell(name[1]))
        return notes

    def _actions(self, outcome: SaveOutcome, on_disk: StepOnDisk, result: StepResult) -> list[str]:
        has_answer = self.workspace.model_answer(result.id) is not None
        helping = [] if result.status == "pass" else helping_actions(self.course, result)
        wanted = {
            "use_cell": outcome.kind == "borrowed",
            **dict.fromkeys(helping, True),
            "solution": has_answer and result.status == "pass",
            "borrow": has_answer and result.status not in ("pass", "borrowed"),
            "undo": bool(undo_path(on_disk)),
            "reset": not on_disk.is_stub,
            "versions": len(on_disk.versions) > 1,
        }
        return [action for action, offered in wanted.items() if offered]

    def _stop_unsaved(self, outcome: SaveOutcome, on_disk: StepOnDisk) -> NoReturn:
        message = outcome.message
        if outcome.line:
            # The student counts from the top of the cell, not from under the magic.
            message = f"Line {self.session.cell.lines_above + outcome.line} of this cell: {message}"
        show(panels.unsaved(self.step.id, message), above_buttons=True)
        written = [] if on_disk.is_stub else ["use_file"]
        actions = [*helping_actions(self.course, None), *written, "reset"]
        actions += ["versions"] if on_disk.versions else []
        self._show_buttons(actions, {"reveal": True})
        raise RupeeError(f"{self.step.id} was not saved. Mend the cell and run it again.")

    def _stop_to_ask(self, outcome: SaveOutcome, on_disk: StepOnDisk) -> NoReturn:
        show(panels.conflict(self.step.id, on_disk.file, outcome), above_buttons=True)
        self._show_buttons(["use_cell", "use_file"], {"reveal": True, "must_see_buttons": True})
        raise RupeeError(f"Which version of {self.step.id} do you want: the cell's or the file's?")

    def _show_buttons(
        self, actions: list[str], task: dict[str, Any], result: StepResult | None = None
    ) -> None:
        if has_widgets():
            self.buttons = StepButtons(
                self.session, self.step.id, actions, result=result, cell_text=self.text, task=task
            )
            self.buttons.say("notice", self.session.notices.pop(self.step.id, None))
            self.buttons.display()

    def _show_standing(self) -> None:
        lesson = self.step.lesson
        standing = panels.standing(self.course, lesson, self.session.lesson_statuses(lesson))
        # Progress is true only for now, so it goes with the buttons and not into a saved notebook.
        if self.buttons:
            self.buttons.say("standing", standing)
        else:
            show(standing)


def is_defined_in_a_cell(name: str) -> bool:
    shell = running_shell()
    return name in shell.user_ns and name not in shell.user_ns_hidden


def from_another_cell(name: str) -> str:
    return (
        f"`{name}` comes from another cell, and a step is saved with its own cell only. "
        f"Put the lines that define or import `{name}` in the step's cell, under the {MAGIC} line."
    )
