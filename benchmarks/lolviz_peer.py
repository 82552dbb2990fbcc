"""Time lolviz, the peer for pictures, stepper frames and table clicks.

lolviz must be importable, and Graphviz's dot program must be on PATH.
"""

from __future__ import annotations

import shutil
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from statistics import median

from rupee_ds import chain

if sys.platform != "win32":
    import resource

NODES = 52


def cpu_seconds() -> float:
    """Of this process and its finished children, since lolviz does its work in a child."""
    if sys.platform == "win32":
        # Windows does not report a child's CPU time.
        return time.perf_counter()
    else:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime


def median_seconds(action: Callable[[], object], repeats: int = 30) -> float:
    """The CPU time of one call, after one that warms up."""
    action()
    times = []
    for _ in range(repeats):
        start = cpu_seconds()
        action()
        times.append(cpu_seconds() - start)
    return median(times)


def lolviz_seconds(head: object = None, repeats: int = 30) -> float:
    """What lolviz takes to turn a chain, by default of 52 numbers, into SVG."""
    if find_spec("lolviz") is None or shutil.which("dot") is None:
        raise SystemExit("This benchmark needs lolviz, and Graphviz's dot program on PATH.")
    from lolviz import objviz

    head = head or chain(*range(NODES))
    return median_seconds(lambda: objviz(head).pipe(format="svg"), repeats)
