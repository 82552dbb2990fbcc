"""What every runner offers, and what a service can ask of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

Message = dict[str, Any]
# Hears what a service tells or asks while it works. Its result answers a question.
Listener = Callable[[Message], Any]


class Stopped(Exception):
    """The service ended, or had to be ended. cause is a key of meter.CAUSES."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause


class ToolkitError(Exception):
    """The toolkit or a course's cases failed, and no student is to blame."""


class Link(Protocol):
    """A service's line to whoever sent the request."""

    def ask(self, message: Message) -> Any: ...

    def tell(self, message: Message) -> None: ...

    def beat(self) -> None:
        """Say that counted work goes on, so that a slow machine fails nobody."""

    def unfenced(self) -> AbstractContextManager[None]:
        """For importing more of the toolkit, between runs of student code."""


class Connection(Protocol):
    """A running service."""

    # Scales the limits on silence, for code that is already known to stall.
    patience: float

    def ask(self, request: Any, listener: Listener | None = None) -> Message:
        """The service's answer. After Stopped or ToolkitError, close this and start another."""

    def close(self) -> None: ...


class Runner(Protocol):
    def start(self, service: str, preload: Sequence[str] = ()) -> Connection:
        """preload names modules that are worth importing, where nobody has to wait for that."""
