"""Rupee: a data-structures course that ends in a card game."""

from __future__ import annotations

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Names load on first use, so that the checker's worker starts without IPython or Graphviz.
_HOMES = {
    "arrange": "chains.building",
    "borrow": "notebook.actions",
    "build": "chains.building",
    "chain": "chains.building",
    "check": "notebook.actions",
    "draw": "drawing",
    "hint": "notebook.actions",
    "load_ipython_extension": "notebook.extension",
    "play": "notebook.card_table",
    "playground": "notebook.operations",
    "predict": "notebook.questions",
    "progress": "notebook.actions",
    "puzzle": "notebook.puzzles",
    "reset": "notebook.actions",
    "solution": "notebook.actions",
    "submit": "notebook.actions",
    "trace": "notebook.stepper",
    "undo": "notebook.actions",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
