"""Reads an exercise with its labelled answers, as the files in tried/ hold them."""

import ast
import textwrap
from pathlib import Path

import tomli

from rupee_ds.source.outline import parse_module
from rupee_ds.syllabus.loading import read_course

FOLDER = Path(__file__).with_name("tried")


def read_set(path):
    return tomli.loads(path.read_text(encoding="utf-8"))


def course_of(tried, folder):
    (folder / "exercises").mkdir(parents=True, exist_ok=True)
    (folder / "course.toml").write_text("")
    (folder / "exercises" / "mine.py").write_text(tried["exercise"], encoding="utf-8")
    return read_course(folder / "course.toml")


def sources_with(course, answer):
    """The model's modules, with the answer's definitions in place of those of their names.

    An answer's `edits` are pairs of old and new text, which are then replaced in the module.
    """
    step = course.step(answer["step"])
    text, code = course.solutions[step.module], answer.get("code", "")
    for node in ast.parse(code).body:
        name = getattr(node, "name", "")
        is_member = step.owner and parse_module(text).find(f"{step.owner}.{name}")
        is_method = isinstance(node, ast.FunctionDef) and (
            is_member or "self" in [a.arg for a in node.args.args]
        )
        found = parse_module(text).find(f"{step.owner}.{name}" if is_method else name)
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
        new = "\n".join(code.split("\n")[first - 1 : node.end_lineno])
        lines = text.split("\n")
        if found:
            lines[found.start - 1 : found.end] = [textwrap.indent(new, " " * found.indent)]
        elif is_method:
            lines.insert(parse_module(text).find(step.owner).end, textwrap.indent(new, "    "))
        else:
            lines.append(new)
        text = "\n".join(lines)
    for old, new in answer.get("edits", ()):
        assert old in text
        text = text.replace(old, new, 1)
    return {**course.solutions, step.module: text}
