"""Starts each process one check ahead, so that a student does not wait for Python to start."""

from __future__ import annotations

from collections.abc import Sequence

from .launching import NewPython
from .process import ProcessConnection


class StandbyRunner:
    """A Runner whose processes are as new as any other's: one that waits has seen no request."""

    def __init__(self) -> None:
        self._waiting: dict[str, ProcessConnection] = {}

    def start(self, service: str, preload: Sequence[str] = ()) -> ProcessConnection:
        connection = self._waiting.pop(service, None)
        if connection and not connection.is_running:
            connection.close()
            connection = None
        connection = connection or ProcessConnection(NewPython(service))
        self._waiting[service] = ProcessConnection(NewPython(service, preload=preload))
        return connection

    def close(self) -> None:
        while self._waiting:
            self._waiting.popitem()[1].close()
