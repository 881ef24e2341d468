"""Every rule and notebook, for real."""

import json
import re
import subprocess
import sys

import pandas as pd
import pytest
from report_harness import HEIGHT, chromium, faults_in_an_article, faults_on_opening
from workflow_harness import ENVIRONMENT, ROOT

import copwin


def reproduce(folder, *arguments):
    command = [sys.executable, "-m", "copwin", "reproduce", *arguments]
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def smoke(tmp_path_factory):
    folder = tmp_path_factory.mktemp("smoke study")
    reproduce(folder, "--configfile", "config/smoke.yaml")
    return folder


def test_every_notebook_is_executed(smoke):
    executed = {path.name for path in (smoke / "results/notebooks").glob("*.ipynb")}
    shipped = {path.name for path in (ROOT / "notebooks").glob("*.ipynb")}
    assert executed == shipped - {"literature.ipynb", "proofs.ipynb"}


def test_the_literature_is_set_beside_its_published_values(tmp_path):
    few = "search: {problems: ['literature:eagle-start0', 'literature:phung-ha-1']}"
    (tmp_path / "few.yaml").write_text(few)
    reproduce(tmp_path, "--configfile", "config/literature.yaml", "few.yaml")
    for paper, verdict in ("eagle", "confirmed"), ("phung-ha", "beaten"):
        table = pd.read_csv(tmp_path / f"results/tables/literature-{paper}.csv")
        assert table["verdict"].tolist() == [verdict]
    assert "Eagle (1984): 1 of 1 are proved" in (tmp_path / "results/report.html").read_text()


def test_every_row_is_the_score_of_its_plan_on_its_problem_file(smoke):
    runs = pd.read_csv(smoke / "results/runs.csv")
    assert len(runs) == 8 * 6
    for run in runs.itertuples():
        problem = copwin.read_problem(smoke / run.instance)
        assert problem.horizon == run.horizon
        assert copwin.score(problem, json.loads(run.path)) == pytest.approx(run.value, abs=1e-12)


def test_the_report_holds_every_figure_and_table_and_loads_nothing(smoke):
    page = (smoke / "results/report.html").read_text(encoding="utf-8")
    figures = {path.stem for path in (smoke / "results/figures").glob("*.pdf")}
    tables = {path.stem for path in (smoke / "results/tables").glob("*.tex")}
    assert set(re.findall(r'<figure id="figure-(.*?)"', page)) == figures != set()
    shown = set(re.findall(r'<figure id="table-(.*?)"', page))
    assert shown == tables
    assert page.count("<figcaption>") == len(figures) + len(shown)
    assert set(re.findall(r'src="(.{15})', page)) == {"data:image/png;"}
    for link in re.findall(r'href="([^#].*?)"', page):
        assert (smoke / "results" / link).exists()


def test_the_pages_open_whole_with_the_findings_on_the_first_screen(smoke):
    results = smoke / "results"
    with chromium() as browser:
        for page in [*results.glob("notebooks/*.html"), results / "report.html"]:
            assert faults_on_opening(browser, page) == []
        summary = browser.find_element("id", "summary")
        assert summary.rect["y"] + summary.rect["height"] < HEIGHT
        assert "cut almost nothing" in summary.text
        terms = {term.text for term in summary.find_elements("tag name", "dt")}
    assert terms >= {"pod", "rho", "work", "TD", *pd.read_csv(results / "runs.csv")["solver"]}


def test_every_latex_table_fits_an_article(smoke, tmp_path):
    tables = list((smoke / "results/tables").glob("*.tex"))
    assert tables
    assert faults_in_an_article(tables, tmp_path) == []


def test_provenance_is_recorded(smoke):
    recorded = json.loads((smoke / "results/provenance.json").read_text(encoding="utf-8"))
    assert recorded["format_version"] == 1
    assert recorded["config"]["search"]["horizon"] == [7, 17]
    assert recorded["versions"]["pandas"] == pd.__version__
    assert len(recorded["cpu"]) == 1


def test_running_again_does_nothing(smoke):
    assert "Nothing to be done" in reproduce(smoke, "--configfile", "config/smoke.yaml")
