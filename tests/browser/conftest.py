import os

import pytest

from tests.browser.driver import CHROMIUM, chromium, new_visitor, serving


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        if os.environ.get("CI"):
            pytest.fail("CI must run the browser tests, and there is no Chromium on PATH")
        pytest.skip("there is no Chromium on PATH")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser):
    with serving() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """`visit(path)` is a new visitor's page. A traceback or an outside request fails the test."""
    pages, faults, logged = [], [], len(server.log)

    def watch(request):
        if not request.url.startswith((server.url, "data:", "blob:")):
            faults.append(request.url)

    def open_page(path="/", **options):
        pages.append(page := new_visitor(browser, **options))
        page.on("request", watch)
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(server.url + path)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert not faults
    assert "Traceback" not in server.log[logged:], server.log[logged:]
