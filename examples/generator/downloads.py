"""A generated class as each platform would hand it over."""

from __future__ import annotations

import csv
import io
import re
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from .students import Generated
from .wrappings import Files


def _canvas(student: Generated) -> Files:
    name = re.sub(r"\W", "", student.name.lower()) + "_LATE" * student.is_late
    uploads = enumerate(student.uploads().items(), 100 * student.number + 500_000)
    return {f"{name}_{student.id}_{number}_{file}": data for number, (file, data) in uploads}


def _moodle(student: Generated, joint: str) -> Files:
    prefix = f"{re.sub('[<>]', '', student.name)}_{student.id}_assignsubmission_file{joint}"
    return {prefix + file: data for file, data in student.uploads().items()}


def _blackboard(student: Generated) -> Files:
    prefix = f"Rupee_HW_{student.id}_attempt_2026-03-{10 + student.is_late}-12-00-00"
    receipt = f"Name: {student.name} ({student.id})\nAssignment: Rupee_HW\n"
    files = {f"{prefix}_{file}": data for file, data in student.uploads().items()}
    return {f"{prefix}.txt": receipt.encode(), **files}


LAYOUTS: dict[str, Callable[[Generated], Files]] = {
    "canvas": _canvas,
    "moodle": lambda student: _moodle(student, "/"),
    "moodle-flat": lambda student: _moodle(student, "_"),
    "blackboard": _blackboard,
    "folders": lambda student: {f"{student.id}/{f}": d for f, d in student.uploads().items()},
}


def write_download(path: Path, students: Sequence[Generated], layout: str = "canvas") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for student in students:
            for name, data in LAYOUTS[layout](student).items():
                entry = zipfile.ZipInfo(name, (2026, 3, 12, 9, 0, 0))
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path


def canvas_gradebook(students: Sequence[Generated]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["Student", "ID", "SIS Login ID", "Section", "Quiz (11)", "Rupee (12)"])
    writer.writerow(["    Points Possible", "", "", "", "10.00", "100.00"])
    for student in students:
        writer.writerow([student.name, student.id, f"gen{student.id}", "Generated", "7.00", ""])
    return text.getvalue().encode()
