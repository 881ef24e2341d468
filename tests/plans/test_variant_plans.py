"""Tables, pictures and routes under the variants."""

from datetime import timedelta

import gpxpy
import matplotlib.pyplot as plt
import numpy as np
import pytest
from general_oracle import finds, plan_misses, variant_mixes
from plan_cases import NOON, on_the_earth

from copwin import Problem, score
from copwin.plans import (
    ScoredPlan,
    draw_plan,
    draw_step,
    plan_table,
    read_plan,
    write_csv,
    write_geojson,
    write_gpx,
    write_kml,
    write_mission,
)
from copwin.plans._table import printed_columns
from copwin.problem import Tracks

KEYS = {"start": 0, "prior": {2: 1}, "pod": 0.5, "motion": {"stay": 1}, "horizon": 6}
SORTIE = [None, None, None, 1, 2, None]


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def legal_plans(count):
    for seed, keys, problem, paths, values in variant_mixes(count):
        if values.max() > -np.inf:
            choice = np.unravel_index(values.argmax(), values.shape)
            yield seed, keys, problem, [own[pick] for own, pick in zip(paths, choice, strict=True)]


def drawn(ax, label):
    lines = [line for line in ax.lines if line.get_label() == label and line.get_visible()]
    return [point for line in lines for point in line.get_xydata().tolist()]


def test_a_table_has_the_real_vertices_and_each_modes_share(tmp_path, caplog):
    for seed, keys, problem, plan in legal_plans(80):
        table = plan_table(problem, plan)
        assert table.vertex.tolist() == [v for step in zip(*plan, strict=True) for v in step], seed
        found = finds(keys, plan_misses(keys, plan))[0]
        for name, expected in zip(keys.get("modes", ()), found.T, strict=False):
            by_step = table[f"found_{name}"].groupby("step").sum()
            assert by_step.tolist() == pytest.approx(expected), seed
        write_csv(problem, plan, tmp_path / "plan.csv")
        assert read_plan(problem, tmp_path / "plan.csv")["paths"] == list(map(list, plan)), seed
    assert not caplog.messages


def test_off_duty_is_told_from_under_way():
    problem = Problem("path:3", **KEYS, endurance=3, travel=[(0, 1, 1)], done=[[None]])
    assert plan_table(problem, SORTIE).on_duty.tolist() == [False, False, True, True, True, False]
    shown = ["done: (off duty)", "(off duty)", "(under way)", "1", "2", "(off duty)"]
    assert printed_columns(ScoredPlan(problem, SORTIE))["vertex"] == shown
    marks = ["off duty", "off duty", "under way", "searcher", "searcher", "off duty"]
    for step, (label, x) in enumerate(zip(marks, [0, 0, 0.5, 1, 2, 2], strict=True), start=1):
        assert drawn(draw_step(problem, SORTIE, step), label) == [[x, 0]]
    titles = [ax.get_title("left") for ax in draw_plan(problem, SORTIE).axes]
    assert [title[:6] for title in titles] == ["Step 3", "Step 4", "Step 5"]


def test_a_picture_shows_the_real_map_with_the_mass_of_all_modes():
    modes = {"open": {"weight": 3}, "hid": {"prior": {5: 1}, "seen": 0}}
    problem = Problem("grid:2x3", **KEYS, modes=modes, turn=90, radius=1, closed=[(4, 1, 2)])
    plan = [0, 1, 4, 4, 4, 4]
    ax = draw_step(problem, plan, 2)
    assert ax.images[0].get_array().tolist() == [[0, 0, 0.75], [0, 0, 0.25]]
    assert ax.get_title("left").endswith("open 75%, hid 25%")
    assert (drawn(ax, "searcher"), drawn(ax, "closed now")) == ([[1, 0]], [[1, -1]])
    assert drawn(draw_step(problem, plan, 3), "closed now") == []


def test_any_mix_is_drawn_with_each_searcher_once():
    for seed, _, problem, plan in legal_plans(15):
        ax = draw_step(problem, plan, problem.horizon)
        marks = [len(drawn(ax, label)) for label in ("searcher", "under way", "off duty")]
        assert (marks[0], sum(marks)) == (sum(p[-1] is not None for p in plan), len(plan)), seed


@pytest.mark.parametrize("simplify", [False, True])
def test_a_route_begins_when_its_sortie_does(tmp_path, caplog, simplify):
    times = [NOON + timedelta(minutes=step) for step in range(6)]
    keys = KEYS | {"prior": None, "motion": {"tracks": Tracks([[2] * 6], times=times)}}
    graph = on_the_earth(range(3), [0, 1, 5])
    problem = Problem(graph, **keys, searchers=[{}, {}], endurance=3, travel=[(0, 1, 1)])
    plan = [SORTIE, [None] * 6]
    for write in write_geojson, write_kml, write_mission, write_gpx:
        write(problem, plan, tmp_path / "plan", simplify=simplify)
    out, home = gpxpy.parse((tmp_path / "plan").read_text("utf-8")).routes
    assert [point.time for point in out.points] == [times[1], times[3], times[4]]
    assert [point.name for point in home.points] == ["S2-start"]
    assert score(problem, read_plan(problem, tmp_path / "plan")) == 0.5
    assert "start it at step 3" in caplog.text
    assert "do not fly it" in caplog.text
