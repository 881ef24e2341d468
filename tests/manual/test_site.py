"""The site that `make docs` built, opened from the disk in a real browser."""

import re

import pytest
from manual_pages import PAGES, ROOT
from report_harness import chromium, faults_on_opening
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = pytest.mark.manual
SITE = ROOT / "build/manual"


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_a_page_opens_whole_with_no_network(browser, page):
    faults = faults_on_opening(browser, SITE / page.with_suffix(".html"))
    assert [fault for fault in faults if not fault.startswith(f"loads {SITE.as_uri()}/")] == []
    assert not re.search(r"<!-- reference:", browser.page_source)


def test_a_formula_is_typeset(browser):
    browser.get((SITE / "docs/sweep.html").as_uri())
    base, exponent = browser.find_elements("css selector", "math msup > *")[:2]
    assert exponent.rect["y"] < base.rect["y"]
    assert "$" not in browser.find_element("tag name", "article").text


@pytest.mark.parametrize(("query", "title"), [("camouflage", "Variants"), ("hold_out", "hold_out")])
def test_the_search_finds_prose_and_python_names(browser, query, title):
    browser.get((SITE / "index.html").as_uri())
    browser.find_element("name", "q").send_keys(f"{query}\n")

    def found(_):
        return any(title in a.text for a in browser.find_elements("css selector", ".search a"))

    assert WebDriverWait(browser, 20).until(found)
