"""The course's objects draw themselves when they end a cell."""

from __future__ import annotations

from typing import Any

from ..chains import building
from ..drawing import draw
from ..errors import RupeeError

# By module of the student's package.
DRAWN_CLASSES = {
    "node": ("Node",),
    "linked_list": ("LinkedList",),
    "linked_stack": ("Stack",),
    "linked_queue": ("Queue",),
    "deck": ("Deck",),
    "hand": ("Hand",),
    "river": ("River",),
    "game": ("Player", "Round"),
    "doubly_linked_list": ("DoubleNode", "DoublyLinkedList"),
    "history": ("History",),
}


def register(shell: Any) -> None:
    """Classes are registered by name, so none need exist yet."""
    # This formatter replaces all others, so a student's __repr__ is never called.
    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type(building.Node, _show)
    for module, names in DRAWN_CLASSES.items():
        for name in names:
            formatter.for_type_by_name(f"my_rupee.{module}", name, _show)


def _show(thing: object) -> None:
    from IPython.display import display

    try:
        display(draw(thing))
    except RupeeError as error:
        print(error)
