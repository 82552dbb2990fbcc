"""Runs a service in a limited child process. It needs neither fork nor signals."""

from __future__ import annotations

import contextlib
import json
import marshal
import os
import queue
import threading
from collections.abc import Sequence
from typing import Any

from ...errors import RupeeError
from .launching import NewPython, Process
from .protocol import Listener, Message, Stopped
from .serving import answer_in
from .watching import POLL_SECONDS, MemoryWatch, SilenceWatch

_START_SECONDS = 120.0
_LONGEST_MESSAGE = 8 * 2**20


class ProcessRunner:
    def start(self, service: str, preload: Sequence[str] = ()) -> ProcessConnection:
        return ProcessConnection(NewPython(service))


class ProcessConnection:
    patience = 1.0

    def __init__(self, process: Process) -> None:
        self._process = process
        self._token = os.urandom(12).hex().encode()
        self._messages: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._other_output = b""
        self._has_started = False
        self._memory = MemoryWatch(process.pid)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self._send(self._token)

    @property
    def is_running(self) -> bool:
        return self._reader.is_alive()

    def ask(self, request: Any, listener: Listener | None = None) -> Message:
        self._send(request)
        while True:
            message = self._receive()
            if "ask" in message:
                self._send(listener(message["ask"]) if listener else None)
            elif "tell" not in message:
                return answer_in(message)
            elif listener:
                listener(message["tell"])

    def _send(self, message: Any) -> None:
        data = marshal.dumps(message)
        # If the child has gone, the next receive says so.
        with contextlib.suppress(OSError):
            self._process.stdin.write(len(data).to_bytes(4, "big") + data)
            self._process.stdin.flush()

    def _receive(self) -> Message:
        """The next message. Raises Stopped if the child ends, stalls or swells first."""
        if not self._has_started:
            self._await_start()
        while True:
            line = self._next_line()
            try:
                message = json.loads(line or b"")
            except (ValueError, RecursionError):
                self._process.kill()  # It may only have closed its line.
                raise Stopped("crash") from None
            if message:
                return dict(message)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        # An idle child ends by itself, and only then does its CPU time reach the parent's account.
        self._reader.join(POLL_SECONDS * 4)
        if self._reader.is_alive():
            self._process.kill()
        self._process.wait()
        self._reader.join(POLL_SECONDS * 4)
        if not self._reader.is_alive():
            self._process.stdout.close()

    def _await_start(self) -> None:
        """A child that cannot start is the machine's fault, and must never become a mark."""
        with contextlib.suppress(queue.Empty):
            self._has_started = self._messages.get(timeout=_START_SECONDS) is not None
        if not self._has_started:
            detail = self._other_output.decode(errors="replace").strip() or "it gave no reason"
            raise RupeeError(f"the checker's process did not start: {detail[-600:]}")

    def _read(self) -> None:
        while line := self._process.stdout.readline(_LONGEST_MESSAGE):
            if line.startswith(self._token):
                self._messages.put(line[len(self._token) :])
            elif not self._has_started:
                self._other_output = (self._other_output + line)[-2000:]
        self._messages.put(None)

    def _next_line(self) -> bytes | None:
        watch = None
        while True:
            if self._memory.is_over_limit():
                self._process.kill()
                raise Stopped("memory")
            try:
                return self._messages.get(timeout=watch.pause if watch else POLL_SECONDS)
            except queue.Empty:
                watch = watch or SilenceWatch(self._process.pid, self.patience)
            if (cause := watch.cause_to_stop()) and self._messages.empty():
                self._process.kill()
                raise Stopped(cause)
