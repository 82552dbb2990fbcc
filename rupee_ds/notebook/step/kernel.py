"""What one kernel remembers about its workspace, and about the cells that it has run."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ...checking.results import Report, Status, StepResult
from ...checking.step_runs import Worker
from ...checking.verdicts import check_steps
from ...course import Step
from ...errors import RupeeError
from ...runtime import live
from ...runtime.runners import default_runner
from ...source.decoding import read_sources
from ...workspace import Workspace
from ...workspace.cells import base_in, split_magic
from ...workspace.drafts import draft_in_module
from ...workspace.merging import Base
from ...workspace.own_classes import rewritable, sets_fields
from ...workspace.progress import is_begun
from ...workspace.recovery import Loss, find_losses
from ..shared.front_end import running_shell
from .panels import Panel

# A step's id, and the id of a cell that has run it, where the front end gives one.
Place = tuple[str, str | None]


class RunningCell(NamedTuple):
    id: str | None = None
    source: str = ""
    # What the front end sent with it. JupyterLab sends the cell's own metadata.
    metadata: Mapping[str, object] = {}

    @property
    def lasting_id(self) -> str:
        """The id that the notebook stores, or "". VS Code sends a position in its place."""
        return self.id if self.id and ":" not in self.id else ""

    @property
    def lines_above(self) -> int:
        """How many of a step cell's lines stand above the step's text."""
        found = split_magic(self.source)
        return self.source.count("\n") - found.text.count("\n") if found else 1


@dataclass
class Verdict:
    """One on the screen. redraw shows a later result in its place, or None once it is untrue."""

    result: StepResult
    code: str
    redraw: Callable[[StepResult | None], None]


class KernelSession:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.cell = RunningCell()
        self.last_step: str | None = None
        # The modules as they were last read or saved. Empty if their folder has gone.
        self.sources: dict[str, str] = {}
        # What a button has just done to a step, to be said when its cell has run again.
        self.notices: dict[str, Panel] = {}
        # Each cell's base, until the page has put it in the cell's metadata.
        self.bases: dict[Place, str] = {}
        self.verdicts: dict[Place, Verdict] = {}
        # The sources for which the screen was last brought up to date.
        self.sources_shown: dict[str, str] | None = None
        self.losses: list[Loss] = []
        # The calls of borrow, reset and undo that the running cell has made.
        self.calls_made: set[tuple[str, str]] = set()
        self._closers: dict[Place, Callable[[], None]] = {}
        # The code that each step had when it last passed. It spares the progress line from
        # checking a whole lesson after every cell, and is never used for a verdict.
        self._passed_with: dict[str, str] = {}
        # Run All checks a step three times. The same texts always pass again, so once will do.
        self._passes: dict[str, StepResult] = {}
        self._passes_hold_for: object = None

    def begin_cell(self, cell: RunningCell) -> None:
        self.cell, self.calls_made = cell, set()
        # A folder that has gone is offered back after the cell, and need not fail it.
        with suppress(RupeeError, OSError):
            self.read_modules()

    def read_modules(self) -> None:
        try:
            sources = read_sources(self.workspace.root)
        except RupeeError:
            self.sources = {}
            raise
        self.take_modules(sources)

    def take_modules(self, sources: dict[str, str]) -> None:
        """Let the notebook's objects, and the names that it has imported, run these texts."""
        self.sources = sources
        package = live.installed()
        if package and package.folder == self.workspace.root:
            package.refresh(getattr(running_shell(), "user_ns", None), sources)

    def base_of(self, step_id: str) -> Base:
        if (step_id, self.cell.id) in self.bases:
            return Base(self.bases[step_id, self.cell.id])
        # Where the page cannot write a base, one that is there may be weeks old.
        digest = base_in(dict(self.cell.metadata)) if self.cell.lasting_id else ""
        return Base(digest, is_certain=bool(digest))

    def forget_bases(self, step_id: str) -> None:
        self.bases = {place: base for place, base in self.bases.items() if place[0] != step_id}

    def check(self, step_ids: Sequence[str]) -> Report:
        course = self.workspace.course
        if self._passes_hold_for != (course, self.sources):
            self._passes_hold_for, self._passes = (course, dict(self.sources)), {}
        unknown = [id for id in step_ids if id not in self._passes]
        with closing(Worker(default_runner(warm=True))) as worker:
            fresh = check_steps(course, self.sources, unknown, worker=worker)
        results = self._passes | {result.id: result for result in fresh.steps}
        if not fresh.notes:
            self._passes = {id: result for id, result in results.items() if result.status == "pass"}
        report = replace(fresh, steps=[results[step_id] for step_id in step_ids])
        for result in report.steps:
            self._passed_with.pop(result.id, None)
            if result.status == "pass":
                self._passed_with[result.id] = self.code_of(course.step(result.id))
        return report

    def find_losses(self) -> list[Loss]:
        self.losses = find_losses(self.workspace, self.sources)
        return self.losses

    def new_notes(self, report: Report) -> list[str]:
        """Those that the offer to bring something back has not said already."""
        said = [sentence for loss in self.losses for sentence in loss.sentences]
        return [note for note in report.notes if note not in said]

    def code_of(self, step: Step) -> str:
        """The step as its module holds it, with its helpers."""
        if step.module is None:
            return "".join(self.sources.values())
        course = self.workspace.course
        fields = [key for key, given in rewritable(course, step.id).items() if sets_fields(given)]
        found = draft_in_module(course, self.sources.get(step.module, ""), step.id, fields)
        return found.text if found else ""

    def lesson_statuses(self, lesson: int) -> dict[str, Status]:
        statuses: dict[str, Status] = {}
        doubtful = []
        for step in self.workspace.course.lesson_steps(lesson):
            known = self._passed_with.get(step.id) == self.code_of(step)
            statuses[step.id] = "pass" if known else "todo"
            # A check with no code of its own is slow, so it waits until it is asked for.
            if not known and is_begun(step, self.sources):
                doubtful.append(step.id)
        if doubtful:
            statuses.update({result.id: result.status for result in self.check(doubtful).steps})
        return statuses

    def refresh_verdicts(self, *, recheck_all: bool = False) -> None:
        """Withdraw each verdict on the screen whose step has changed, and recheck blocked ones."""
        course = self.workspace.course
        for place, verdict in list(self.verdicts.items()):
            if verdict.code != self.code_of(course.step(place[0])):
                self.verdicts.pop(place).redraw(None)
        doubtful = [
            verdict
            for verdict in self.verdicts.values()
            if recheck_all or verdict.result.status == "blocked"
        ]
        if doubtful:
            report = self.check([*{verdict.result.id: None for verdict in doubtful}])
            for verdict in doubtful:
                if (later := report[verdict.result.id]) != verdict.result:
                    verdict.result = later
                    verdict.redraw(later)

    def withdraw_verdicts(self, step_id: str) -> None:
        """For a step whose cell is given another text without being run."""
        for place in [place for place in self.verdicts if place[0] == step_id]:
            self.verdicts.pop(place).redraw(None)

    def replace_buttons(self, step_id: str, close: Callable[[], None]) -> None:
        """Close the buttons of this cell's last run, and remember how to close the new ones."""
        if earlier := self._closers.get((step_id, self.cell.id)):
            earlier()
        self._closers[step_id, self.cell.id] = close


def current_session(folder: Path | None = None, *, recovering: bool = False) -> KernelSession:
    """The session of `%load_ext rupee_ds`, or else one for the folder, by default the current."""
    session: KernelSession | None = getattr(running_shell(), "rupee_session", None)
    if folder and not (session and session.workspace.root == folder):
        return KernelSession(Workspace(folder))
    return session or KernelSession(Workspace.find(recovering=recovering))
