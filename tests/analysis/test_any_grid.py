"""The notebooks, cell by cell, on grids far from the default."""

import json
import re
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest
from matplotlib.text import Text

from copwin._errors import InputError
from copwin.experiment import data_of
from copwin.study import Results
from copwin.study.thesis import read_study
from copwin.study.thesis._pages import refreshed

ROOT = Path(__file__).parents[2]
# Matplotlib only warns of an empty log axis or a collapsed layout.
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

ODD_GRAPH = r"_<b>$\bad{$ & 5% | Gare d'Orléans"
ODD_SOLVER = r"=1+$\nope$"


def ring(name, **more):
    return {"name": name, "graph": "cycle:7", "start": 0, "prior": {2: 1}} | more


def some_crash(run):
    lost = run.labels["name"] == "lost" or run.settings["problem"]["pod"] == 0.9
    return (
        "crash"
        if lost and (run.labels["name"], run.labels["solver"]) != ("king", "dmean")
        else None
    )


KING = {"name": "king", "graph": "king:11x11", "start": 0, "prior": {60: 1}}
GRIDS = {
    "one instance, one solver": {"solvers": ["sweep"], "horizon": [1], "unbounded_horizons": []},
    "twelve graphs, other solvers": {
        "graphs": [
            ring(f"graph {size}", graph=f"{'path' if size % 4 == 0 else 'cycle'}:{size}")
            for size in range(3, 15)
        ],
        "solvers": ["mean", "none", "copwin-tight+td", "dmean"],
        "cuts": {"bounds": ["mean"], "horizon": 17},
    },
    "nothing proved, own pod and motion": {
        "graphs": [
            ring("own", pod=dict.fromkeys(range(7), 0.5), start=[0, 1], prior="uniform"),
            ring("drift", motion={"transitions": [[v, (v + 1) % 7, 0.9] for v in range(7)]}),
        ],
        "horizon": [30],
        "limits": {"node_limit": 3, "time_limit": 60},
    },
    "some crash": {
        "graphs": [KING, ring("lost")],
        "pod": [0.3, 0.9],
        "rho": [0.3],
        "horizon": [17],
        "limits": {"backtrack_limit": 300},
        "outcome": some_crash,
    },
    "all crash": {"outcome": lambda run: "crash"},
}


@pytest.fixture
def execute(monkeypatch):
    """Run notebooks in this process. Return the texts of each figure, and each table's HTML."""
    shown = {}
    save_table = Results.save_table

    def keep_texts(self, figure, name, **options):
        assert options["caption"]
        has_data = options.get("data") is not None or data_of(figure) is not None
        assert has_data or not figure.axes, f"{name} has no data"
        figure.draw_without_rendering()
        page, drawn = figure.bbox_inches.padded(0.03), figure.get_tightbbox()
        assert page.count_contains(drawn.corners()) == 4, f"{name} runs off the page"
        panels = [ax for ax in figure.axes if ax.get_label() != "<colorbar>"]
        assert all(ax.bbox.width > figure.dpi for ax in panels), f"{name} has a tiny panel"
        shown[name] = " ".join(" ".join(t.get_text() for t in figure.findobj(Text)).split())
        plt.close(figure)

    def keep_page(self, table, name, **options):
        assert options["caption"]
        shown[name] = save_table(self, table, name, **options).data

    monkeypatch.setattr(plt, "show", plt.close)
    monkeypatch.setattr(Results, "save_figure", keep_texts)
    monkeypatch.setattr(Results, "save_table", keep_page)

    def run(folder, *names):
        for name in names:
            notebook = json.loads((ROOT / f"notebooks/{name}.ipynb").read_text(encoding="utf-8"))
            variables = {"folder": folder}
            for cell in notebook["cells"]:
                if cell["cell_type"] == "code" and not cell["metadata"].get("tags"):
                    exec("".join(cell["source"]), variables)
        return shown

    with mpl.rc_context():
        yield run


def declared(*notebooks):
    cells = "".join((ROOT / f"notebooks/{name}.ipynb").read_text("utf-8") for name in notebooks)
    return set(re.findall(rf'"((?:{"|".join(notebooks)})-[a-z-]+)\\"', cells))


@pytest.mark.parametrize("grid", GRIDS)
def test_every_declared_figure_and_table_is_made(make_results, execute, grid):
    shown = execute(make_results(thesis=True, **GRIDS[grid]).folder, "thesis", "optima")
    assert set(shown) == declared("thesis", "optima")
    for name in "thesis-graphs", "thesis-cuts", "optima-hardness", "optima-results":
        assert all(graph["name"] in shown[name] for graph in GRIDS[grid].get("graphs", []))
    if grid == "some crash":
        silent = {name for name, text in shown.items() if "crash" not in text}
        assert silent == {"thesis-graphs", "thesis-values-td", "optima-shares"}
    if grid == "one instance, one solver":
        assert "needs the bounds copwin and dmean" in shown["thesis-values"]


def test_names_stay_text(make_results, execute):
    solvers = [{"name": ODD_SOLVER, "bound": "copwin"}, {"name": "graph", "bound": "dmean"}]
    results = make_results(graphs=[ring(ODD_GRAPH), ring("x" * 120)], solvers=solvers)
    shown = execute(results.folder, "thesis", "optima")
    for name in "thesis-graphs", "thesis-values", "thesis-incumbents", "optima-hardness":
        assert r"_<b>\$\bad{\$" in shown[name]
    assert r"=1+\$\nope\$" in shown["optima-cactus"]
    assert "_&lt;b&gt;" in shown["optima-results"]
    assert "\n'=1+" in results.table_files("optima-solvers")["csv"].read_text(encoding="utf-8")


def test_the_tutorial_needs_no_results(tmp_path, execute, capsys):
    assert set(execute(tmp_path / "new", "tutorial")) == declared("tutorial")
    assert capsys.readouterr().out.startswith("status       optimal")


def test_every_table_of_the_findings_can_be_refreshed(make_study):
    page = (ROOT / "docs/findings.md").read_text(encoding="utf-8")
    tables = re.findall(r"<!-- table: .*?<!-- end", refreshed(page, make_study()), re.DOTALL)
    assert len(tables) == page.count("<!-- table:") > 0
    assert not any(table in page for table in tables)


def test_a_page_s_tables_are_refreshed_and_its_prose_is_kept(make_study):
    study = make_study(graphs=[ring("a|b*")])
    page = "Before\n<!-- table: thesis-standing -->\nstale\n<!-- end of table -->\nAfter\n"
    fresh = refreshed(page, study)
    before, _, header, _, row, _, after = filter(None, fresh.splitlines())
    assert (before, after) == ("Before", "After")
    assert header.startswith("| name | thesis | standing | vertices |")
    assert row.startswith(r"| a\|b\* |")
    assert refreshed(fresh, study) == fresh
    with pytest.raises(InputError, match="no table is named 'thesis-typo'"):
        refreshed(page.replace("standing", "typo"), study)


def test_a_renamed_results_folder_opens(make_results, tmp_path):
    kept = Results(make_results().folder.rename(tmp_path / "first try"))
    assert len(read_study(kept).problems["ring"].vertices) == 7
