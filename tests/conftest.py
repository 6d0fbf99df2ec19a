import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from serving import Server
from support import browsing
from support.course_pages import Visitors
from support.school import School

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """One process has the tests that only compute, and the other has those that need servers and browsers."""
    computing = [config.rootpath / "tests" / folder for folder in ("courses", "engine", "readers", "worker")]
    for item in items:
        computes = any(item.path.is_relative_to(folder) for folder in computing)
        item.add_marker(pytest.mark.xdist_group("computing" if computes else "serving"))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all the tests that neither stop nor harm it."""
    with Server(tmp_path_factory.mktemp("shared") / "home") as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browsing.chromium(), args=browsing.OPTIONS)


@pytest.fixture
def visitors(browser, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Visitors(browser) as opened:
        yield opened


@pytest.fixture(scope="session")
def school(tmp_path_factory):
    """One server with keys. Each test makes a course of its own in it."""
    with School(tmp_path_factory.mktemp("school") / "home", workers=2) as running:
        running.wilks("keys", "create", "operator", "--role", "instructor")
        yield running


@pytest.fixture
def course(school):
    return school.course()
