import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from plan_cases import NAMES, on_an_area, on_grid, with_odd_names

from copwin import solve

SETUP = """
import copwin
from copwin.plans import *
keys = dict(start=0, prior={2: 1}, pod=0.5, motion={"stay": 0.5}, horizon=2)
problem = copwin.Problem("grid:2x2", **keys)
result = copwin.solve(problem, method="greedy")
"""
PICTURES_BY_CELL = {
    "draw_plan(problem, result)": 1,
    "figure = draw_plan(problem, result)": 1,
    "figure": 1,
    "display(draw_plan(problem, result))": 1,
    "draw_step(problem, result, 1)": 1,
    "draw_graph(problem.graph)": 1,
    "from copwin.experiment import panels; panels(1, height=2)[0]": 1,
    "save_plot(problem, result, 'plan.png')": 0,
}


def test_in_a_real_kernel_a_figure_shows_once_and_objects_as_tables(tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    sources = [SETUP, *PICTURES_BY_CELL, "problem", "result", "plan_table(problem, result)"]
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    kernel = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        transport="ipc",
        ip=str(tmp_path / "k"),
    )
    place = {"metadata": {"path": tmp_path}}
    NotebookClient(book, kernel, resources=place, startup_timeout=300).execute(cleanup_kc=True)
    shown = {
        cell.source: [kind for output in cell.outputs for kind in output.get("data", ["stream"])]
        for cell in book.cells
    }
    assert {cell: shown[cell].count("image/png") for cell in PICTURES_BY_CELL} == PICTURES_BY_CELL
    assert [shown[cell].count("text/html") for cell in sources[-3:]] == [1, 1, 1]
    assert not any("stream" in kinds for kinds in shown.values())


def test_users_text_is_escaped():
    problem = with_odd_names()
    problem.graph.name = "<script>"
    result = solve(problem, method="greedy", initial=NAMES)
    for page in (problem._repr_html_(), result._repr_html_()):
        assert r"$\oops{$ &amp; &lt;b&gt;" in page
        assert "<b>" not in page
        assert "<script>" not in page


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ({}, "starts on 0; detects with probability 0.5<"),
        ({"pod": 0}, "sees nothing"),
        ({"end": [1, 2], "wait": False}, "ends on 1 or 2; detects with probability 0.5; may not"),
        ({"radius": 1}, "sees up to 6 vertices"),
        ({"prior": "uniform", "motion": {"stay": 1}}, "still; at first on any of 6 vertices"),
        ({"reward": [3, 2]}, "2 to 3"),
    ],
)
def test_a_problem_says_what_it_is(keys, text):
    assert text in on_grid("2x3", 2, **keys)._repr_html_()


def test_a_problem_with_tracks_gives_their_times(tmp_path):
    page = on_an_area(tmp_path)._repr_html_()
    for text in ("4 tracks", "from 2025-03-01 12:00", "has done 1 step", "searcher 2"):
        assert text in page


def test_the_middle_of_a_long_path_is_left_out():
    assert "(110 more)" in solve(on_grid("2x3", 120), method="random").summary()
