"""A linked-list assignment of 20 checks for nbgrader, answered by the generated students."""

from __future__ import annotations

import sqlite3
import subprocess
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import nbformat

from examples.generator.students import Generated

ASSIGNMENT = "lists"
_NOTEBOOK = "lists.ipynb"
_HELPERS = """def values(items):
    found, node = [], items.head
    while node is not None and len(found) < 100:
        found.append(node.value)
        node = node.next
    return found

def raises(kind, call, *arguments):
    try:
        call(*arguments)
    except kind:
        return True
    return False
"""
# Each starts with a = LinkedList([1, 2, 3]) and an empty b.
CHECKS = (
    "a.prepend(0); assert values(a) == [0, 1, 2, 3]",
    "b.prepend(1); assert b.head is b.tail and len(b) == 1",
    "a.append(4); assert values(a) == [1, 2, 3, 4]",
    "b.append(1); assert b.head is b.tail and len(b) == 1",
    "assert a.pop_front() == 1 and values(a) == [2, 3]",
    "b.append(1); b.pop_front(); assert b.tail is None and raises(IndexError, b.pop_front)",
    "assert list(a) == [1, 2, 3] and list(b) == []",
    "assert 2 in a and 4 not in a",
    "assert [a[0], a[2]] == [1, 3]",
    "assert raises(IndexError, a.__getitem__, 3)",
    "assert a.pop_back() == 3 and values(a) == [1, 2]",
    "assert raises(IndexError, b.pop_back)",
    "a.insert(1, 9); assert values(a) == [1, 9, 2, 3]",
    "assert raises(IndexError, a.insert, 4, 9)",
    "a.remove(3); assert values(a) == [1, 2] and a.tail.value == 2",
    "assert raises(ValueError, a.remove, 9)",
    "a.reverse(); assert values(a) == [3, 2, 1] and a.tail.value == 1",
    "rest = a.split(1); assert (values(a), values(rest)) == ([1], [2, 3])",
    "b.splice(a); assert (values(a), values(b)) == ([], [1, 2, 3])",
    "assert raises(ValueError, a.splice, a)",
)


def _cell(source: str, name: str, *, is_answer: bool = False) -> nbformat.NotebookNode:
    marks = {"grade": not is_answer, "solution": is_answer, "locked": not is_answer}
    points = {} if is_answer else {"points": 1}
    grading = {**marks, **points, "grade_id": name, "schema_version": 3, "task": False}
    cell: nbformat.NotebookNode = nbformat.v4.new_code_cell(source, metadata={"nbgrader": grading})
    return cell


def set_up(folder: Path, students: Sequence[Generated], program: Path) -> None:
    cells = [nbformat.v4.new_code_cell(_HELPERS), _cell("pass", "answer", is_answer=True)]
    for number, check in enumerate(CHECKS):
        cells.append(_cell(f"a, b = LinkedList([1, 2, 3]), LinkedList()\n{check}", f"c{number}"))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    source = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    _write(folder / "source" / ASSIGNMENT, source)
    (folder / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "lists"\n', "utf-8")
    command = [str(program), "generate_assignment", ASSIGNMENT]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    released = nbformat.read(folder / "release" / ASSIGNMENT / _NOTEBOOK, 4)
    for student in students:
        modules = student.modules()
        lines = modules["linked_list"].split("\n")
        own = [line for line in lines if not line.startswith(("from __future__", "from ."))]
        released.cells[1].source = "\n".join([modules["node"], *own])
        _write(folder / "submitted" / student.id / ASSIGNMENT, released)


def _write(folder: Path, notebook: nbformat.NotebookNode) -> None:
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / _NOTEBOOK)


def check_marked(folder: Path, students: Sequence[Generated]) -> None:
    """A peer that failed early would look fast."""
    with closing(sqlite3.connect(folder / "gradebook.db")) as database:
        query = "select sum(auto_score) from grade group by notebook_id"
        scores = [score for (score,) in database.execute(query)]
    if len(scores) != len(students) or max(scores) != len(CHECKS):
        raise SystemExit(f"nbgrader did not mark the class: {scores}")
