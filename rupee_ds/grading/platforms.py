"""Reads who handed in what from the names that Canvas, Moodle and Blackboard give to files."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

_CANVAS = re.compile(
    r"(?:(?P<name>[^\sA-Z]*?)_)??(?P<late>LATE_)?(?P<id>(?(name)\d+|anon_[A-Za-z0-9]+))_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(
    r"(?P<who>.+?_.+?)_(?:attempt|[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_BLACKBOARD_NAME = re.compile(r"[^:\n]+: *(?P<name>.+) \((?P<id>[^()\n]+)\)\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Label:
    """What a platform's name for one file says."""

    id: str
    name: str
    # The student's own name for the file; empty for a folder or a receipt of the platform's.
    file: str
    upload: int = 0
    # When the attempt was made, as "2026-03-01-23-59-00".
    attempt: str = ""
    late: bool | None = None


def canvas_labels(names: Sequence[str]) -> dict[str, Label]:
    labels = {}
    uploads: dict[tuple[str, str], str] = {}
    for name in names:
        match = _CANVAS.fullmatch(name)
        if match is None:
            continue
        file = match["file"] or match["typed"]
        stem = file.split(".")[0]
        # Canvas gives each file its own number. These only look like its names: hw_2026_03_x.zip.
        if match["upload"] and uploads.setdefault((match["id"], match["upload"]), stem) != stem:
            return {}
        labels[name] = Label(
            match["id"],
            match["name"] or match["id"],
            file,
            upload=int(match["upload"] or 0),
            late=bool(match["late"]),
        )
    return labels


def moodle_labels(names: Sequence[str]) -> dict[str, Label]:
    matches = filter(None, map(_MOODLE.fullmatch, names))
    return {found[0]: Label(found["id"], found["name"], found["file"] or "") for found in matches}


def blackboard_labels(names: Sequence[str]) -> dict[str, Label]:
    matches = list(filter(None, map(_BLACKBOARD.fullmatch, names)))
    # Both the assignment and a username may hold "_". The assignment is what all have in common.
    words = [match["who"].split("_") for match in matches]
    shared = 0
    while words and all(len(own) > shared + 1 and own[shared] == words[0][shared] for own in words):
        shared += 1
    labels = {}
    for match, own in zip(matches, words, strict=True):
        username = "_".join(own[shared:])
        labels[match[0]] = Label(username, username, match["file"] or "", attempt=match["time"])
    # Unless the names say "attempt", only the receipts tell these from any file with a date.
    is_sure = any("_attempt_" in name or not label.file for name, label in labels.items())
    return labels if is_sure else {}


def blackboard_student(receipt: str) -> tuple[str, str] | None:
    """The name and the username from the first line of Blackboard's .txt for an attempt."""
    match = _BLACKBOARD_NAME.match(receipt)
    return (match["name"], match["id"]) if match else None


# The loosest pattern comes last.
PLATFORMS: dict[str, Callable[[Sequence[str]], dict[str, Label]]] = {
    "moodle": moodle_labels,
    "blackboard": blackboard_labels,
    "canvas": canvas_labels,
}
