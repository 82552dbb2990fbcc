"""The runners that spare a kernel the start of a Python change no verdict, and outlive nobody."""

import os
import subprocess
import sys
from contextlib import closing
from importlib import import_module

import psutil
import pytest

from rupee_ds.checking.step_runs import Worker
from rupee_ds.checking.verdicts import check_steps
from rupee_ds.runtime.runners.standby import StandbyRunner
from tests.checking.corpus import SOLVED, with_step
from tests.course_under_test import COURSE

POP = "Stack.pop"
MODULES = ["standby", *["forking"] * (sys.platform == "linux")]
KERNEL = """
import atexit
from rupee_ds.runtime.runners.{module} import {name}
runner = {name}()
atexit.register(runner.close)
runner.start("rupee_ds.checking.worker").close()
print("started", flush=True)
input()
"""


def class_in(module):
    return getattr(import_module(f"rupee_ds.runtime.runners.{module}"), f"{module.title()}Runner")


@pytest.fixture
def new_children():
    before = set(psutil.Process().children())
    return lambda: set(psutil.Process().children()) - before


@pytest.fixture(params=MODULES)
def runner(request, new_children):
    with closing(class_in(request.param)()) as runner:
        yield runner


def status(runner, sources=SOLVED):
    with closing(Worker(runner)) as worker:
        return check_steps(COURSE, sources, [POP], worker=worker)[POP].status


def test_each_check_takes_the_waiting_process_and_leaves_another(new_children):
    with closing(StandbyRunner()) as runner:
        assert status(runner) == "pass"
        (first,) = new_children()
        assert status(runner) == "pass"
        (second,) = new_children()
        assert second != first and not first.is_running()
    assert not new_children()


def test_nothing_that_one_check_changes_reaches_the_next(runner):
    spoiling = "def pop(self):\n    import math\n    math.pi = 3"
    uses_pi = "import math; self.size -= math.pi > 3"
    reading = {**SOLVED, "linked_stack": SOLVED["linked_stack"].replace("self.size -= 1", uses_pi)}
    assert reading != SOLVED
    assert status(runner, with_step(POP, spoiling)) == "fail"
    assert [status(runner, reading) for _ in range(2)] == ["pass", "pass"]


def test_checks_go_on_when_the_waiting_process_has_been_ended(runner, new_children):
    status(runner)
    (waiting,) = new_children()
    waiting.kill()
    waiting.wait(30)
    assert status(runner) == "pass"


@pytest.mark.parametrize("is_killed", [False, True])
@pytest.mark.parametrize("module", MODULES)
def test_no_process_or_folder_outlasts_its_kernel(tmp_path, module, is_killed):
    environment, pipe = {**os.environ, "TMPDIR": str(tmp_path)}, subprocess.PIPE
    command = [sys.executable, "-c", KERNEL.format(module=module, name=class_in(module).__name__)]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as kernel:
        assert kernel.stdout.readline().strip() == b"started"
        family = psutil.Process(kernel.pid).children(recursive=True)
        alive = (each for each in family if each.status() != psutil.STATUS_ZOMBIE)
        waiting = next(each for each in alive if "-S" in each.cmdline())
        if is_killed:
            waiting.parent().kill()
        kernel.communicate(b"\n", timeout=60)
    waiting.wait(30)
    assert not list(tmp_path.iterdir())
