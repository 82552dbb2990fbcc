"""A child process's side: its line to the parent, and the loop that serves requests."""

from __future__ import annotations

import gc
import json
import marshal
import os
import time
from contextlib import AbstractContextManager, suppress
from importlib import import_module
from typing import Any, NoReturn

from ..fence import FENCE
from .limits import limit_this_process
from .protocol import Message
from .serving import reply_to

# What a fork server says when it can fork another worker.
READY = b"+"
_BEAT_SECONDS = 0.2


class Channel:
    """A Link. It takes over the standard streams, so that no print can pass for a message."""

    def __init__(self) -> None:
        self._scratch = os.getcwd()
        self._incoming = os.fdopen(os.dup(0), "rb")
        self._outgoing = os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)
        self._token: bytes = self.receive()
        self.send({})

    def receive(self) -> Any:
        """The parent's next message. The child ends when the parent closes the line."""
        header = self._incoming.read(4)
        if len(header) < 4:
            self._end()
        return marshal.loads(self._incoming.read(int.from_bytes(header, "big")))

    def send(self, message: Message) -> None:
        try:
            self._outgoing.write(b"\n" + self._token + json.dumps(message).encode() + b"\n")
            self._outgoing.flush()
        except BrokenPipeError:
            self._end()
        self._last_sent = time.monotonic()

    def _end(self) -> NoReturn:
        """A parent that was killed cannot remove the child's scratch folder."""
        with suppress(OSError), FENCE.lowered():
            os.chdir(os.pardir)
            os.rmdir(self._scratch)
        os._exit(0)

    def ask(self, message: Message) -> Any:
        self.send({"ask": message})
        return self.receive()

    def tell(self, message: Message) -> None:
        self.send({"tell": message})

    def beat(self) -> None:
        if time.monotonic() - self._last_sent > _BEAT_SECONDS:
            self.send({})

    def unfenced(self) -> AbstractContextManager[None]:
        return FENCE.lowered()


def main(module: str, *preload: str) -> None:
    """Give this process over to the module's Service."""
    # Imports and cases make many objects and few cycles, so frequent collections find nothing.
    gc.set_threshold(50_000)
    service_class = import_module(module).Service
    for name in preload:
        import_module(name)
    channel = Channel()
    limit_this_process()
    gc.freeze()
    service = service_class(channel)
    with FENCE.raised():
        while True:
            channel.send(reply_to(service, channel.receive()))
