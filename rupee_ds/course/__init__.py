"""The steps, one file a lesson: points, cases, cost, hints and known mistakes."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from ..errors import RupeeError
from .step import Lesson, Step

__all__ = ["LESSONS", "Lesson", "Step", "all_steps", "get_step", "lesson_steps", "select_steps"]

LESSONS: tuple[Lesson, ...]


@cache
def _lesson_files() -> dict[int, str]:
    """Lessons are found by file name, so that adding one needs no list to be edited."""
    names = sorted(os.listdir(os.path.dirname(__file__)))
    return {int(n[7:9]): n[:-3] for n in names if n.startswith("lesson_") and n.endswith(".py")}


def __getattr__(name: str) -> tuple[Lesson, ...]:
    # Loaded on first use: the worker imports only the lessons that it checks.
    if name != "LESSONS":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return tuple(import_module(f"{__name__}.{file}").LESSON for file in _lesson_files().values())


def lesson_steps(number: int) -> list[Step]:
    files = _lesson_files()
    if number not in files:
        raise RupeeError(f"there is no lesson {number}; the lessons are 0 to {max(files)}")
    return list(import_module(f"{__name__}.{files[number]}").steps)


@cache
def _steps_by_id() -> dict[str, Step]:
    return {step.id: step for number in _lesson_files() for step in lesson_steps(number)}


def all_steps() -> list[Step]:
    return list(_steps_by_id().values())


def get_step(step_id: str) -> Step:
    steps = _steps_by_id()
    if step_id in steps:
        return steps[step_id]
    from difflib import get_close_matches

    wanted = step_id.lower().strip("()")
    near = [known for known in steps if wanted in (known.lower(), known.lower().rpartition(".")[2])]
    near = near or get_close_matches(step_id, steps, n=1)
    advice = "`rupee check 3` lists the steps of lesson 3."
    advice = f"Did you mean {' or '.join(near)}?" if near else advice
    raise RupeeError(f"there is no step called {step_id!r}. {advice}")


def select_steps(names: Iterable[str | int] = ()) -> list[Step]:
    """The steps that ids and lesson numbers name, in course order. None: all but the optional."""
    wanted = list(names) or [
        lesson.number for lesson in __getattr__("LESSONS") if not lesson.optional
    ]
    chosen: set[str] = set()
    for name in map(str, wanted):
        is_lesson = name.isascii() and name.isdigit() and len(name) < 9
        chosen.update(
            step.id for step in (lesson_steps(int(name)) if is_lesson else [get_step(name)])
        )
    return [step for step in all_steps() if step.id in chosen]
