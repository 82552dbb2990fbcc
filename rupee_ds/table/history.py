"""The moves that can be undone and redone, optionally kept in a student's History too."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ..rules.referee import Move
from .bugs import StudentBug
from .code import guarded

_WORK = 1_000_000


class MoveHistory:
    """A call that raises StudentBug changes nothing."""

    def __init__(
        self, history_class: Callable[[], Any] | None, undone: Iterable[Move] = ()
    ) -> None:
        self.standing: list[Move] = []
        # The next move to redo is last.
        self.undone = list(undone)[::-1]
        self._class = history_class
        self._live: Any = None

    @property
    def live(self) -> Any:
        """The student's History, rebuilt if a failed call may have damaged it; or None."""
        if self._live is None and self._class is not None:
            with guarded("Rebuilding the history", "History.record", _WORK):
                history = self._class()
                for move in self.standing + self.undone[::-1]:
                    history.record(move)
                for _ in self.undone:
                    history.undo()
            self._live = history
        return self._live

    def record(self, move: Move) -> None:
        self._mirror("record", move)
        self.standing.append(move)
        self.undone.clear()

    def undo(self, count: int) -> None:
        moves = self.standing[::-1][:count]
        for move in moves:
            self._mirror("undo", move)
        del self.standing[-count:]
        self.undone += moves

    def redo(self) -> None:
        self._mirror("redo", self.undone[-1])
        self.standing.append(self.undone.pop())

    def _mirror(self, method: str, move: Move) -> None:
        history, self._live = self.live, None
        if history is None:
            return
        step_id = f"History.{method}"
        with guarded(step_id, step_id, _WORK):
            if method == "record":
                history.record(move)
            elif (returned := getattr(history, method)()) != move:
                shown = f'"{returned}"' if isinstance(returned, Move) else repr(returned)[:80]
                raise StudentBug(f'{step_id} returned {shown}, not the move "{move}".', step_id)
        self._live = history
