"""A process that is started one check ahead changes no verdict, and outlives nobody."""

import os
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from rupee_ds.checking.step_runs import Worker
from rupee_ds.checking.verdicts import check_steps
from rupee_ds.runtime.runners.standby import StandbyRunner
from tests.checking.corpus import SOLVED, with_step
from tests.course_under_test import COURSE

POP = "Stack.pop"
KERNEL = """
from rupee_ds.runtime.runners import default_runner
default_runner(standby=True).start("rupee_ds.checking.worker").close()
print("started", flush=True)
input()
"""


@pytest.fixture
def runner():
    with closing(StandbyRunner()) as runner:
        yield runner


@pytest.fixture
def new_children():
    before = set(psutil.Process().children())
    return lambda: set(psutil.Process().children()) - before


def status(runner, sources=SOLVED):
    with closing(Worker(runner)) as worker:
        return check_steps(COURSE, sources, [POP], worker=worker)[POP].status


def test_each_check_takes_the_waiting_process_and_leaves_another(runner, new_children):
    assert status(runner) == "pass"
    (first,) = new_children()
    assert status(runner) == "pass"
    (second,) = new_children()
    assert second != first and not first.is_running()
    runner.close()
    assert not new_children()


def test_nothing_that_one_check_changes_reaches_the_next(runner):
    spoiling = "def pop(self):\n    import math\n    math.pi = 3"
    uses_pi = "import math; self.size -= math.pi > 3"
    reading = {**SOLVED, "linked_stack": SOLVED["linked_stack"].replace("self.size -= 1", uses_pi)}
    assert reading != SOLVED
    assert status(runner, with_step(POP, spoiling)) == "fail"
    assert [status(runner, reading) for _ in range(2)] == ["pass", "pass"]


def test_a_process_that_was_ended_as_it_waited_is_replaced(runner, new_children):
    status(runner)
    (waiting,) = new_children()
    waiting.kill()
    waiting.wait(30)
    assert status(runner) == "pass"


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_waiting_process_ends_with_its_kernel(tmp_path, is_killed):
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    pipe, command = subprocess.PIPE, [sys.executable, "-c", KERNEL]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as kernel:
        assert kernel.stdout.readline().strip() == b"started"
        waiting = psutil.Process(kernel.pid).children(recursive=True)[-1]
        assert "rupee_ds.checking.worker" in waiting.cmdline()
        if is_killed:
            waiting.parent().kill()
        kernel.communicate(b"\n", timeout=60)
    waiting.wait(30)
    assert not list(tmp_path.iterdir())
