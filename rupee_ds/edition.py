"""Where this edition keeps its lessons and its answers."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries the edition inside the package; a checkout has it beside the package.
ROOT = _PACKAGE / "_edition" if (_PACKAGE / "_edition").is_dir() else _PACKAGE.parent
LESSONS = ROOT / "lessons"
# In an assessed edition, a step whose answer is not out is a stub here too.
SOLUTIONS = ROOT / "solutions"
