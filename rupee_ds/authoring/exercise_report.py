"""Tells an instructor how good each exercise's checks are, by how many mutants they catch."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..course import Course
from ..exercises.definitions import AnswerCode
from ..exercises.folder import FolderContent
from ..exercises.mutation import mutants
from .variant_checks import VariantChecks, exercise_groups


def report_on_exercises(course: Course) -> Iterator[str]:
    content = course.content
    if not isinstance(content, FolderContent):
        return
    for exercise in content.sources:
        if (lesson := exercise.declared.lesson) not in course.lesson_numbers:
            yield f"{exercise.id} is left out, because lesson {lesson} does not ship."
    for step in (step for step in course.steps if step.suite and step.id in content.notes):
        summary, *notes = content.notes[step.id]
        yield f"{step.id} (lesson {step.lesson}, worth {step.points:g}): {summary}"
        yield from (f"  {line}" for line in notes)
    for checks in exercise_groups(course):
        for exercise in checks.exercises:
            summary, *notes = content.notes[exercise.id]
            step = course.step(exercise.id)
            yield f"{step.id} (lesson {step.lesson}, worth {step.points:g}): {summary}"
            lines = [*notes, *_mutation_lines(checks, [exercise.answer], "your answer")]
            yield from (f"  {line}" for line in lines)
        if helpers := checks.exercises[0].definitions[1:]:
            yield from _mutation_lines(checks, helpers, f"{helpers[0].key.owner}'s helpers")


def _mutation_lines(checks: VariantChecks, answers: Sequence[AnswerCode], of: str) -> Iterator[str]:
    tried = [
        mutant
        for answer in answers
        for mutant in mutants(checks.text, answer)
        # A result where none is wanted is harmless, and says nothing of the inputs.
        if not mutant.adds_result
    ]
    survivors = [mutant for mutant in tried if not checks.failure(mutant.text)]
    yield f"The checks catch {len(tried) - len(survivors)} of {len(tried)} mutants of {of}."
    for mutant in survivors:
        yield f"Survives: {checks.exercises[0].path.name} line {mutant.line}: {mutant.change}"
        if exposed := checks.failure(mutant.text, secret=True):
            yield f"  Only a secret case catches it. {exposed}"
    if survivors:
        yield "If a survivor is wrong, add an input that shows it, with arguments= or values=."
