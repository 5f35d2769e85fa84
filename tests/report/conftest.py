import shutil

import pytest


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("install Chromium to test the pages")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Open a page. The test fails if it asks for anything else, or if a script errs."""
    context = browser.new_context(offline=True)
    faults = []

    def visit(path, *, width=1200):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url != path.as_uri() and faults.append(request))
        page.goto(path.as_uri())
        return page

    yield visit
    context.close()
    assert not faults
