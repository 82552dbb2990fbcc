"""Where student code runs: in a process, in a sandbox, or in place.

The code that calls a student's is a service: a module with a class `Service`, which is made with a
Link and answers each request in `handle(request)`. Any Runner can start any service. A request
may be anything that marshal can carry; what comes back is only ever JSON.
"""

from __future__ import annotations

import atexit
import sys
from functools import cache

from .protocol import Connection, Link, Listener, Message, Runner, Stopped, ToolkitError

__all__ = [
    "Connection", "Link", "Listener", "Message", "Runner", "Stopped", "ToolkitError",
    "default_runner", "use_runner",
]  # fmt: skip

_chosen: Runner | None = None


def use_runner(runner: Runner | None) -> None:
    """Set what default_runner gives. None goes back to the platform's own."""
    global _chosen
    _chosen = runner


def default_runner(*, warm: bool = False) -> Runner:
    """warm is for a caller that starts one service again and again while somebody waits."""
    if _chosen:
        return _chosen
    if sys.platform == "emscripten":
        from .in_place import InPlaceRunner

        return InPlaceRunner()
    from .process import ProcessRunner

    return _warm_runner() if warm else ProcessRunner()


@cache
def _warm_runner() -> Runner:
    if sys.platform == "linux":
        from .forking import ForkingRunner as Warm
    else:
        from .standby import StandbyRunner as Warm
    runner = Warm()
    atexit.register(runner.close)
    return runner
