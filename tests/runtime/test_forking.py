"""Workers that are forked for one student's notebooks give the verdicts of any other."""

import sys
from contextlib import closing

import psutil
import pytest

from rupee_ds.checking.step_runs import Worker
from rupee_ds.checking.verdicts import check_steps
from tests.course_under_test import COURSE
from tests.grading.support import with_body

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks them.")
CRASHING = with_body("last_node", "import os\nos._exit(3)")


@pytest.fixture
def runner():
    from rupee_ds.runtime.runners.forking import ForkingRunner

    with closing(ForkingRunner()) as made:
        yield made


def statuses(runner, sources):
    with closing(Worker(runner)) as worker:
        report = check_steps(COURSE, sources, ["last_node", "Node"], worker=worker)
    return {step.id: step.status for step in report.steps}


def test_a_worker_that_dies_is_replaced_and_none_outlives_the_runner(runner):
    assert statuses(runner, CRASHING) == {"last_node": "fail", "Node": "pass"}
    Worker(runner).connection(COURSE)
    workers = psutil.Process(runner._server.pid).children()
    runner.close()
    assert workers and not any(worker.is_running() for worker in workers)
