"""Makes the student's objects for a case, whether or not their constructors work."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from ..chains.building import Builder, Node
from ..rules.cards import PACK
from .runner import BUDGET, Outcome, Runner

# Where each class lives, and the attributes that the course knows it to have.
CLASSES = {
    "Card": ("card", "rank suit"),
    "Node": ("node", "value next"),
    "LinkedList": ("linked_list", "head tail size"),
    "Stack": ("linked_stack", "top size"),
    "Queue": ("linked_queue", "front back size"),
    "Deck": ("deck", "cards"),
    "Hand": ("hand", "cards"),
    "River": ("river", "cards"),
    "Player": ("game", "name hand matches"),
    "Round": ("game", "players turns deck river has_taken"),
    "IllegalMove": ("game", ""),
    "DoubleNode": ("doubly_linked_list", "value prev next"),
    "DoublyLinkedList": ("doubly_linked_list", "head tail size"),
    "History": ("history", "moves current"),
}

_SAMPLES = {
    "Card": ("7", "H"),
    "Node": ("a",),
    "DoubleNode": ("a",),
    "Player": ("North",),
    "Deck": ((),),
}


class Maker:
    """Uses a constructor only if it sets up something of the student's own, such as a counter."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.builder = Builder(self._way)
        # Classes whose constructor did not give them their attributes.
        self.unfinished: set[str] = set()
        self._ways: dict[str, Callable[..., Any]] = {}

    def _way(self, name: str) -> Callable[..., Any]:
        if name not in self._ways:
            self._ways[name] = self._choose_way(name)
        return self._ways[name]

    def _choose_way(self, name: str) -> Callable[..., Any]:
        module, fields = CLASSES[name]
        cls = getattr(self.runner.module(module), name, None)
        if not isinstance(cls, type):
            return lambda *arguments: Node(None) if "Node" in name else SimpleNamespace()

        def blank(*arguments: Any) -> Any:
            return object.__new__(cls)

        def constructed(*arguments: Any) -> Any:
            if name == "Round":
                deck = self.builder.holder("Deck", map(self.builder.card, PACK[:16]))
                arguments = (["North", "South"], deck)
            made = self._quietly(partial(cls, *arguments)).value
            return made if isinstance(made, cls) else blank()

        made = constructed(*_SAMPLES.get(name, ()))
        if any(self._quietly(partial(getattr, made, field)).error for field in fields.split()):
            self.unfinished.add(name)
        slots = {slot for base in cls.__mro__ for slot in vars(base).get("__slots__", ())}
        own = (getattr(made, "__dict__", {}).keys() | slots) - set(fields.split())
        return constructed if own else blank

    def _quietly(self, action: Callable[[], Any]) -> Outcome:
        with self.runner.unattributed():
            return self.runner.run(action, BUDGET)
