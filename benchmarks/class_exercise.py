"""What an instructor's class costs: a step's cell in a real kernel, and `rupee author`.

The peer is a pytest process that runs one empty test with plugins off. Times are by the clock, so
run this on a quiet machine.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import tomli
from jupyter_client.manager import start_new_kernel

from rupee_ds.course import Course, stubs
from rupee_ds.syllabus.loading import read_course
from rupee_ds.workspace import create_workspace

from .step_cell import VERDICTS, time_cell, time_pytest

# A heap with four public methods, two costs and a forbidden module.
HEAP = Path(__file__).parents[1] / "tests" / "exercises" / "tried" / "class_heap.toml"
CELL_TARGET, AUTHOR_TARGET = 0.5, 25

# By kind of answer, then by step.
Ratios = dict[str, dict[str, list[float]]]


def write_course(folder: Path) -> Path:
    (folder / "exercises").mkdir(parents=True)
    exercise = tomli.loads(HEAP.read_text(encoding="utf-8"))["exercise"]
    (folder / "exercises" / "min_heap.py").write_text(exercise, encoding="utf-8")
    (folder / "course.toml").write_text("", encoding="utf-8")
    return folder / "course.toml"


def time_author(course_file: Path) -> float:
    command = [sys.executable, "-m", "rupee_ds", "author", "--course", str(course_file)]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def attempts(course: Course, step_id: str, number: int) -> dict[str, str]:
    """Bodies that no earlier round has saved. The right one is last, for later steps."""
    heading, _, rest = (stubs.model_answer(course, step_id) or "").partition("\n")
    opening = f"{heading}\n    attempt = {number}\n"
    return {"wrong": f"{opening}    return 7", "right": opening + rest}


def time_cells(course: Course, scratch: Path, rounds: int) -> tuple[Ratios, list[float]]:
    """Each cell's ratio to the peer just before it, as a machine's speed drifts; and the peer."""
    ratios: Ratios = defaultdict(lambda: defaultdict(list))
    peer = []
    workspace = create_workspace(scratch / "workspace", course=course, solved=True)
    manager, client = start_new_kernel(cwd=str(workspace.root))
    try:
        client.execute_interactive("%load_ext rupee_ds\nimport my_rupee.min_heap", timeout=120)
        for number in range(rounds):
            for step_id in course.steps_in("min_heap"):
                workspace.use_file(step_id)
                peer.append(time_pytest(scratch))
                for kind, body in attempts(course, step_id, number).items():
                    took = time_cell(client, f"%%step {step_id}\n{body}", VERDICTS[kind])
                    ratios[kind][step_id].append(took / peer[-1])
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    return ratios, peer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "test_one.py").write_text("def test_one():\n    pass\n", encoding="utf-8")
        course_file = write_course(scratch / "course")
        cells, peer = time_cells(read_course(course_file), scratch, rounds)
        author = median(
            time_author(course_file) / median(time_pytest(scratch) for _ in range(3))
            for _ in range(rounds)
        )
    print(f"pytest, one test, plugins off: {median(peer) * 1000:.0f} ms; ratios are to that")
    for kind, by_step in cells.items():
        ratios = {step_id: median(each) for step_id, each in by_step.items()}
        listed = ", ".join(f"{step_id} {ratio:.2f}" for step_id, ratio in ratios.items())
        print(f"a {kind} answer's cell: {listed} (at most {CELL_TARGET})")
    print(f"author: {author:.1f} (at most {AUTHOR_TARGET})")


if __name__ == "__main__":
    main()
