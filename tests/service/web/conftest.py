import pytest

from support.workbench import Workbench


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as own:
        yield own


@pytest.fixture
def bench(context, server):
    opened = Workbench(context.new_page(), server.url)
    yield opened
    assert opened.faults == []


@pytest.fixture
def page(bench):
    return bench.page
