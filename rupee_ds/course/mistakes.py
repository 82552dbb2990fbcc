"""The known mistakes by id: a name in plain words, and what to do about it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import tomli


class Mistake(NamedTuple):
    name: str
    advice: str


_TABLES = tomli.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
MISTAKES = {key: Mistake(**table) for key, table in _TABLES.items()}
