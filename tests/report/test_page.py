"""The report and a notebook's page, in a real browser."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from report_harness import HEIGHT, chromium, faults_on_opening
from selenium.webdriver.support.select import Select

from copwin import InputError
from copwin.experiment import Finding, Record, ResultsFolder
from copwin.experiment._exhibits import LIST_VARIABLE, declared
from copwin.experiment._pages import notebook_page
from copwin.experiment._report import report
from copwin.experiment._writing import write_json, write_text

ODD = "<script>alert(1)</script> & <img src=x>"
VERSION = {"format_version": 1}
RUNS = pd.DataFrame(
    {
        "graph": np.repeat(["king", "tube", ODD], 40),
        "T": [str(horizon) for horizon in range(5, 45)] * 3,
        "value": [np.nan, np.inf, *np.linspace(0.1, 0.1004, 118)],
        "work": range(0, 120_000, 1000),
    }
)
PAIRS = pd.MultiIndex.from_product([[f"measure {n}" for n in range(9)], ["DMEAN", "COPWIN"]])
NOTEBOOK = [
    {"cell_type": "markdown", "metadata": {}, "source": ["# Title\n", "Let $x^2$ be."]},
    {
        "cell_type": "code",
        "metadata": {},
        "source": [f"print({ODD!r})"],
        "outputs": [
            {"text": [ODD]},
            {"metadata": {}, "data": {"text/plain": ["no"], "text/html": ["<b>rich</b>"]}},
        ],
    },
]


def write_report(folder, evidence):
    results, listing = ResultsFolder(folder), folder / "list"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(LIST_VARIABLE, str(listing))
        results.save_summary([Finding(ODD, evidence)], {"pod": ODD})
        results.save_table(RUNS, "runs", title="All runs", formats={"value": "{:.2f}"})
        results.save_table(pd.DataFrame(1234567, range(36), PAIRS), "wide")
        files = pd.DataFrame({"file": ["a #1 & b.yaml", "absent.yaml"]})
        results.save_table(files, "files")
        write_text(folder / "instances" / files["file"][0], "horizon: 3")
        results.save_figure(Figure(figsize=(2, 2)), "plot", title=ODD, caption=ODD, data=RUNS)
    write_json(results.exhibits_file("mine"), VERSION | declared(listing).as_json())
    write_json(results.notebook_file("mine"), {"cells": NOTEBOOK})
    write_text(results.notebook_page("mine"), notebook_page("mine", {"cells": NOTEBOOK}))
    crashes = [asdict(Record(labels={"run": n}, settings={}, error=ODD * 9)) for n in range(200)]
    write_json(results.records_file("study"), VERSION | {"records": crashes})
    origin = dict.fromkeys(["created", "revision", "platform"], "") | {"cpu": [], "versions": {}}
    config = {"studies": ["study"], "study": {}}
    write_json(results.provenance_file, VERSION | origin | {"config": config})
    report(results, [{"name": "mine", "title": "Mine", "summary": ODD}])
    return results


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return write_report(tmp_path_factory.mktemp("a report"), ["plot"])


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def page(browser, results):
    browser.get(results.report_file.as_uri())
    return browser


def find(page, selector):
    return page.find_element("css selector", selector)


def top(page, selector):
    return page.execute_script(
        "return arguments[0].getBoundingClientRect().top", find(page, selector)
    )


def column(page, place):
    script = """return [...document.querySelectorAll("#table-runs tbody tr")]
        .filter((row) => row.offsetHeight).map((row) => row.cells[arguments[0]].textContent)"""
    return page.execute_script(script, place)


def test_nothing_is_loaded_clipped_or_missing(browser, results):
    assert faults_on_opening(browser, results.report_file) == []


def test_a_cell_that_names_an_instance_links_to_its_file(page, results):
    (link,) = page.find_elements("css selector", "#table-files td a")
    assert link.get_attribute("href") == (results.folder / "instances" / link.text).as_uri()


def test_a_faulty_page_is_noticed(browser, tmp_path):
    page = tmp_path / "faulty.html"
    page.write_text('<img src="x.png" alt="x"><a href="y.csv">y</a><p style="width: 200vw">z')
    faults = set(faults_on_opening(browser, page))
    assert faults >= {
        f"loads {tmp_path.as_uri()}/x.png",
        f"lacks {tmp_path}/y.csv",
        "clips the page",
    }


def test_crashes_leave_room_for_the_findings_which_lead_to_their_evidence(page):
    assert find(page, ".crashes").text.startswith("Runs that crashed: 200.")
    assert top(page, "#contents") < HEIGHT / 2
    assert find(page, "#findings p").text == f"{ODD} See {ODD}."
    assert find(page, "#terms dd").text == ODD
    find(page, "#findings a").click()
    assert 0 < top(page, "#figure-plot") < HEIGHT
    assert find(page, "#figure-plot .files a").get_attribute("href").endswith("figures/plot.csv")


def test_the_contents_list_every_exhibit(page):
    links = page.find_elements("css selector", "#contents li a")
    assert [link.text for link in links] == ["All runs", "wide", "files", ODD]


def test_filters_combine(page):
    Select(find(page, "#table-runs select[name=graph]")).select_by_index(1)
    assert column(page, 0) == [ODD] * 40
    find(page, "#table-runs input").send_keys("IMG 119,")
    assert (column(page, 1), find(page, "#table-runs output").text) == (["44"], "1 of 120 rows")


def test_a_number_is_looked_up_as_a_whole_cell(page):
    find(page, "#table-runs input").send_keys("king 10")
    assert column(page, 1) == ["10"]


def test_after_back_the_filters_agree_with_the_rows(page):
    Select(find(page, "#table-runs select[name=graph]")).select_by_index(2)
    find(page, "#table-runs input").send_keys("10")
    page.execute_script("addEventListener('unload', () => {})")  # The page must be built anew.
    find(page, "#mine > p a").click()
    page.back()
    shown = [find(page, f"#table-runs {tag}").get_attribute("value") for tag in ("select", "input")]
    assert (shown, len(column(page, 0))) in [(["", ""], 120), (["king", "10"], 1)]


def test_the_stored_data_are_linked(page):
    links = page.find_elements("css selector", "#provenance a")
    assert [link.get_dom_attribute("href") for link in links] == ["instances/", "provenance.json"]


def test_sorting_goes_by_exact_numbers_with_missing_ones_last(page):
    _, horizon, value, _ = page.find_elements("css selector", "#table-runs th")
    saved = column(page, 3)
    value.click()
    assert column(page, 3) == [*saved[2:], saved[1], saved[0]]
    value.click()
    assert column(page, 3) == [saved[1], *saved[:1:-1], saved[0]]
    value.click()
    assert column(page, 3) == saved
    horizon.click()
    assert column(page, 1) == sorted(RUNS["T"], key=int)


@pytest.mark.parametrize("name", ["runs", "wide"])
def test_headers_stay_in_sight(page, name):
    box, head = f"#table-{name} .box", f"#table-{name} thead"
    scroll = (
        "arguments[0].scrollIntoView(); arguments[0].scrollBy(0, 250); scrollBy(0, arguments[1])"
    )
    page.execute_script(scroll, find(page, box), 250 * (name == "wide"))
    assert top(page, f"#table-{name} tbody") < 0
    assert find(page, ".bar").rect["height"] - 1 <= top(page, head) < 60


def test_a_notebook_opens_as_a_page_with_its_mathematics(page, results):
    find(page, "#mine > p a").click()
    assert page.current_url == results.notebook_page("mine").as_uri()
    assert faults_on_opening(page, results.notebook_page("mine")) == []
    assert find(page, "h1").text == "Title"
    assert find(page, "math msup").rect["width"] > 0
    assert [each.text for each in page.find_elements("class name", "output")] == [ODD, "rich"]


def test_evidence_that_was_never_saved_is_refused(tmp_path):
    with pytest.raises(InputError, match="a finding cites 'typo'"):
        write_report(tmp_path, ["typo"])
