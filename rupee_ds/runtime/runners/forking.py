"""Forks workers from one Python that has imported the checks, on Linux.

It is for one student's checks, in their own kernel or in a sandbox that is theirs already: unlike
the workers of fork_server.py, these are not kept from each other.
"""

from __future__ import annotations

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from tempfile import mkdtemp
from typing import IO, NoReturn

from . import channel
from .launching import NewPython, python_command, start
from .process import ProcessConnection

assert sys.platform == "linux"

_LONGEST_REQUEST = 2**16
_PID_BYTES = 4


class ForkingRunner:
    """A Runner that also serves the processes that are forked from the one that made it."""

    def __init__(self) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._server = start(python_command(__name__), stdin=theirs, stdout=subprocess.DEVNULL)

    def start(self, service: str, preload: Sequence[str] = ()) -> ProcessConnection:
        try:
            return ProcessConnection(_ForkedWorker(self._control, [service, *preload]))
        except OSError:
            return ProcessConnection(NewPython(service))

    def close(self) -> None:
        """End the server and its workers, whoever still holds the socket."""
        self._control.shutdown(socket.SHUT_RDWR)
        self._server.wait()


class _ForkedWorker:
    """A Process."""

    stdin: IO[bytes]
    stdout: IO[bytes]

    def __init__(self, control: socket.socket, modules: list[str]) -> None:
        their_input, our_output = os.pipe()
        our_input, their_output = os.pipe()
        self.stdin, self.stdout = open(our_output, "wb"), open(our_input, "rb")
        self._scratch = mkdtemp(prefix="rupee-")
        request = json.dumps([self._scratch, *modules]).encode()
        with suppress(OSError):
            socket.send_fds(control, [request], [their_input, their_output])
        os.close(their_input)
        os.close(their_output)
        self.pid = int.from_bytes(os.read(our_input, _PID_BYTES), "big")
        if not self.pid:
            self.stdin.close()
            self.stdout.close()
            self.wait()
            raise OSError("the server has ended")

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> None:
        """The server is its parent, and waits for it."""
        shutil.rmtree(self._scratch, ignore_errors=True)


def main() -> None:
    """The server: forks a worker for each pair of pipes that it is sent."""
    control = socket.socket(fileno=os.dup(0))
    workers: list[int] = []
    while True:
        request, pipes, _, _ = socket.recv_fds(control, _LONGEST_REQUEST, 2)
        if not pipes:
            break
        workers = [pid for pid in workers if not os.waitpid(pid, os.WNOHANG)[0]]
        scratch, *modules = json.loads(request)
        for name in modules:
            import_module(name)
        if not (pid := os.fork()):
            _serve(modules[0], scratch, control, pipes)
        workers.append(pid)
        for pipe in pipes:
            os.close(pipe)
    for pid in workers:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    os._exit(0)


def _serve(service: str, scratch: str, control: socket.socket, pipes: list[int]) -> NoReturn:
    try:
        control.close()
        for descriptor, pipe in enumerate(pipes):
            os.dup2(pipe, descriptor)
            os.close(pipe)
        os.chdir(scratch)
        os.write(1, os.getpid().to_bytes(_PID_BYTES, "big"))
        channel.main(service)
    finally:
        os._exit(1)
