"""One Chromium and one JupyterLab for all the browser tests."""

import os

import pytest

from tests.browser.harness import Lab, Tab, find_chromium, open_browser


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        message = "No Chromium, Chrome or Edge was found. Install one, or set RUPEE_CHROMIUM."
        if os.environ.get("CI"):
            pytest.fail(message)
        pytest.skip(message)
    with open_browser() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    with Lab(browser, tmp_path_factory.getbasetemp()) as server:
        yield server


@pytest.fixture
def open_notebook(lab):
    """Call it with the path of a notebook under tmp_path."""
    opened = []

    def open_one(path):
        opened.append(lab.open(path))
        return opened[-1]

    yield open_one
    for notebook in opened:
        notebook.close()


@pytest.fixture
def tab(browser):
    """An empty page, for Voilà or an HTML file."""
    page = Tab(browser)
    yield page
    page.close()
