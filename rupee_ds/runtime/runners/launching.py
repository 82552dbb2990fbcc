"""Starts a Python that has only the standard library and one of the toolkit's modules."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any, Protocol

TOOLKIT = Path(__file__).resolve().parents[2]
# Puts a command inside a sandbox, as Isolation.wrap does.
Wrap = Callable[..., list[str]]

_BOOT = """import sys
sys.path[0] = sys.argv[1]
import rupee_ds
del sys.path[0]
from importlib import import_module
import_module(sys.argv[2]).main(*sys.argv[3:])
"""
_KEPT_VARIABLES = ("SYSTEMROOT", "PATH", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX")


class Process(Protocol):
    """A running child. pid is that of a process whose family does all of its work."""

    pid: int
    stdin: IO[bytes]
    stdout: IO[bytes]

    def kill(self) -> None: ...

    def wait(self) -> None: ...


def python_command(module: str, *arguments: str) -> list[str]:
    """The command that calls the module's main(*arguments)."""
    # A virtual environment's python is only a launcher on Windows, and is not needed here.
    python = os.path.realpath(getattr(sys, "_base_executable", None) or sys.executable)
    return [python, "-S", "-s", "-X", "utf8", "-c", _BOOT, str(TOOLKIT.parent), module, *arguments]


def start(command: list[str], **options: Any) -> subprocess.Popen[bytes]:
    environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    return subprocess.Popen(
        command,
        stderr=subprocess.STDOUT,
        # The order of a set can change a verdict.
        env={**environment, "PYTHONHASHSEED": "0"},
        # Ctrl-C is for the parent, which must not take it for a student's crash.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **options,
    )


class NewPython:
    """A Process that serves the module, in a scratch folder of its own."""

    def __init__(self, module: str, wrap: Wrap | None = None, preload: Sequence[str] = ()) -> None:
        self._scratch = tempfile.mkdtemp(prefix="rupee-")
        command = python_command("rupee_ds.runtime.runners.channel", module, *preload)
        if wrap:
            command = wrap(command, writable=[self._scratch])
        pipe = subprocess.PIPE
        self._process = start(command, stdin=pipe, stdout=pipe, cwd=self._scratch)
        assert self._process.stdin and self._process.stdout
        self.pid = self._process.pid
        self.stdin, self.stdout = self._process.stdin, self._process.stdout

    def kill(self) -> None:
        self._process.kill()

    def wait(self) -> None:
        self._process.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)
