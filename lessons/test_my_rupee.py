"""Your steps as pytest tests, one a step. They give the same verdicts as `rupee check`.

pytest                 lessons 1 to 10
pytest -k LinkedList   the steps whose names hold that word

For other lessons, set the environment variable RUPEE_STEPS to, say, 11,12,13.
"""

import os
from pathlib import Path

import pytest

from rupee_ds.checking.engine import check_folder
from rupee_ds.checking.wording import describe
from rupee_ds.workspace import Workspace

WORKSPACE = Workspace(Path(__file__).parent)
STEP_IDS = WORKSPACE.course.select(os.environ.get("RUPEE_STEPS", "").split()).step_ids


@pytest.fixture(scope="module")
def report():
    return check_folder(WORKSPACE.root, STEP_IDS)


@pytest.mark.parametrize("step_id", STEP_IDS)
def test_step(step_id, report):
    if report[step_id].status != "pass":
        pytest.fail(describe(report[step_id]), pytrace=False)
