import pytest
from browsing import chromium


@pytest.fixture(scope="module")
def browser():
    yield from chromium()


@pytest.fixture
def page(browser):
    page, trouble = browser.new_page(viewport={"width": 1200, "height": 800}), []
    page.set_default_timeout(10_000)
    page.on("pageerror", trouble.append)
    page.on("dialog", trouble.append)
    yield page
    page.close()
    assert trouble == []
