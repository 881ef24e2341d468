import csv
import json

import matplotlib.pyplot as plt
import networkx as nx
import pytest
from PIL import Image

from copwin import InputError
from copwin.plans import (
    draw_graph,
    draw_plan,
    draw_step,
    plan_table,
    save_plot,
    write_csv,
    write_geojson,
)
from copwin.search import Problem, steps

NAMES = ["=1+1", r"$\oops{$ & <b>", "-5", "Île, l'ouest"]


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


@pytest.fixture
def problem():
    graph = nx.path_graph(["far", "port", *NAMES])
    for place, vertex in enumerate(graph):
        graph.nodes[vertex].update(lon=place, lat=50)
    prior = dict.fromkeys(NAMES, 1)
    return Problem(
        graph, start=["far", "port"], prior=prior, pod=0.5, motion={"stay": 1}, horizon=4
    )


def on_grid(shape, horizon):
    return Problem(
        f"king:{shape}", start=0, prior={2: 1}, pod=0.5, motion={"stay": 0.5}, horizon=horizon
    )


def test_the_table_adds_up(problem):
    table = plan_table(problem, NAMES)
    assert table.index.tolist() == [1, 2, 3, 4]
    assert table.total.tolist() == [0.125, 0.25, 0.375, 0.5]


def test_csv_keeps_names_but_disarms_formulas(problem, tmp_path):
    write_csv(problem, NAMES, tmp_path / "plan.csv")
    rows = list(csv.DictReader((tmp_path / "plan.csv").read_text("utf-8").splitlines()))
    assert [row["vertex"] for row in rows] == ["'=1+1", *NAMES[1:]]
    assert rows[3] == {"step": "4", "vertex": NAMES[3], "gain": "0.125", "total": "0.5"}


def test_geojson_puts_longitude_first_and_begins_at_the_start_that_fits(problem, tmp_path):
    write_geojson(problem, NAMES, tmp_path / "plan.geojson")
    route, *points = json.loads((tmp_path / "plan.geojson").read_text())["features"]
    assert route["geometry"]["coordinates"] == [[lon, 50] for lon in range(1, 6)]
    assert [point["properties"]["vertex"] for point in points] == NAMES


def test_names_are_drawn_as_plain_text(problem):
    figure = draw_plan(problem, NAMES)
    figure.canvas.draw()
    assert figure.axes[1].get_title("left") == f"Step 2, at {NAMES[1]}\n25.0% found"
    ax = draw_graph(problem.graph, labels=True)
    ax.figure.canvas.draw()
    assert len(ax.texts) == len(problem.vertices)


def test_a_step_shows_its_own_mass_under_the_searcher():
    problem, path = on_grid("2x3", 3), [1, 5, 2]
    ax = draw_step(problem, path, 2)
    mass = list(steps(problem, path))[1].mass
    assert ax.images[0].get_array().tolist() == mass.reshape(2, 3).tolist()
    assert ax.images[0].get_extent() == [-0.5, 2.5, -1.5, 0.5]
    (searcher,) = (line for line in ax.lines if line.get_label() == "searcher")
    assert searcher.get_xydata().tolist() == [[2, -1]]
    with pytest.raises(InputError, match="from 1 to 3"):
        draw_step(problem, path, 4)


def test_a_large_map_is_cropped_to_the_route():
    low, high = draw_step(on_grid("80x80", 2), [1, 2], 1).get_xlim()
    assert low < 0 < 2 < high < 40


def test_an_animation_has_a_frame_for_each_step(tmp_path):
    save_plot(on_grid("2x3", 3), [1, 1, 1], tmp_path / "plan.GIF")
    with Image.open(tmp_path / "plan.GIF") as animation:
        assert animation.n_frames == 3
