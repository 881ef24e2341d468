import matplotlib.pyplot as plt
import numpy as np
import pytest
from general_oracle import mixes
from PIL import Image
from plan_cases import (
    AREA_PLAN,
    NAMES,
    on_an_area,
    on_grid,
    on_the_earth,
    with_odd_names,
    write_area,
)

from copwin import InputError
from copwin.plans import ScoredPlan, draw_graph, draw_plan, draw_step, save_plot
from copwin.problem import build_problem, steps


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def drawn(ax, label):
    """The points of each visible line or mark of this kind."""
    lines = [line for line in ax.lines if line.get_label() == label and line.get_visible()]
    return [line.get_xydata().tolist() for line in lines]


def legend_of(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_names_are_drawn_as_plain_text():
    problem = with_odd_names()
    figure = draw_plan(problem, NAMES)
    figure.canvas.draw()
    assert figure.axes[1].get_title("left") == f"Step 2, at {NAMES[1]}\n25.0% found"
    assert legend_of(figure) == ["start", "route so far", "searcher", "route ahead"]
    ax = draw_graph(problem.graph, labels=True)
    ax.figure.canvas.draw()
    assert len(ax.texts) == len(problem.vertices)


def test_a_step_shows_its_own_mass_under_the_searcher():
    problem, path = on_grid("2x3", 3), [1, 5, 2]
    ax = draw_step(problem, path, 2)
    mass = list(steps(problem, path))[1].mass
    assert ax.images[0].get_array().tolist() == mass.reshape(2, 3).tolist()
    assert ax.images[0].get_extent() == [-0.5, 2.5, -1.5, 0.5]
    assert drawn(ax, "searcher") == [[[2, -1]]]
    with pytest.raises(InputError, match="from 1 to 3"):
        draw_step(problem, path, 4)


def test_on_any_mix_the_moments_are_those_of_the_steps():
    for seed, _, problem, paths, _ in mixes(120):
        plan = [own[-1] for own in paths]
        slow, wanted = list(steps(problem, plan)), range(problem.horizon, 0, -1 - seed % 2)
        snapshots = list(ScoredPlan(problem, plan).snapshots(wanted))
        assert [snapshot.number for snapshot in snapshots] == sorted(wanted)
        for number, mass, _, value, _ in snapshots:
            np.testing.assert_allclose(mass, slow[number - 1].mass, err_msg=str(seed))
            assert value == pytest.approx(sum(step.gain for step in slow[:number])), seed


def test_any_mix_is_drawn_with_each_searcher_once():
    for seed, _, problem, paths, _ in mixes(15):
        ax = draw_step(problem, [own[-1] for own in paths], 1)
        under_way = sum(own[-1][0] is None for own in paths)
        assert len(drawn(ax, "under way")) == under_way, seed
        assert len(drawn(ax, "searcher")) == len(paths) - under_way, seed
        plt.close()


def test_the_past_the_end_and_a_place_under_way_are_marked():
    keys = {"travel": [[1, 2, 3]], "done": [[1]], "end": 2, "reward": [2, 1, 1, 1, 1]}
    problem = on_grid("1x3", 5, prior={1: 1}, visibility=[1, 0.5, 1, 1, 1], **keys)
    ax = draw_step(problem, [1, None, None, None, 2], 2)
    assert drawn(ax, "already done") == [[[0, 0], [1, 0]]]
    assert drawn(ax, "route so far") == [[[1, 0], [1.25, 0]]]
    assert (drawn(ax, "under way"), drawn(ax, "end")) == ([[[1.25, 0]]], [[[2, 0]]])
    assert ax.get_title("left") == "Step 2, under way\n50.0% found, value 1, visibility 0.5"


def test_a_footprint_is_outlined():
    ax = draw_step(on_grid("5x5", 1, radius=1), [6], 1)
    (outline,) = (each for each in ax.collections if each.get_label() == "in sight")
    middles = {tuple(side.mean(axis=0)) for side in outline.get_segments()}
    sides = [((-0.5, -i), (2.5, -i), (i, 0.5), (i, -2.5)) for i in range(3)]
    assert middles == set().union(*sides)


def test_a_team_on_an_area_has_times_a_scale_and_a_key(tmp_path):
    figure = draw_plan(on_an_area(tmp_path), AREA_PLAN)
    assert figure.axes[2].get_title("left") == "Step 3, 2025-03-01 12:20 UTC\n50.0% found"
    assert "1 km" in [text.get_text() for text in figure.axes[0].texts]
    assert {"already done", "under way", "searcher 1", "searcher 2"} < set(legend_of(figure))


def test_closed_cells_are_shaded(tmp_path):
    land = np.zeros((3, 4))
    land[2, 1:] = 1
    graph = {"area": write_area(tmp_path / "a.tif")}
    graph["mask"] = write_area(tmp_path / "land.tif", values=land)
    keys = {"start": 0, "prior": "uniform", "pod": 1, "motion": {"stay": 1}, "horizon": 1}
    figure = draw_plan(build_problem({"graph": graph, **keys}), [1])
    assert figure.axes[0].images[1].get_array().tolist() == land.tolist()
    assert "closed" in legend_of(figure)


def test_the_panels_begin_after_what_all_have_done():
    figure = draw_plan(on_grid("2x3", 4, done=[[1, 2]]), [1, 2, 2, 2])
    assert [ax.get_title("left")[:6] for ax in figure.axes] == ["Step 3", "Step 4"]


def test_a_large_map_is_cropped_to_the_route():
    start = 50 * 120 + 60
    ax = draw_step(on_grid("100x120", 1, start=start, prior={start + 122: 1}), [start + 1], 1)
    left, right, bottom, top = ax.images[0].get_extent()
    assert (ax.get_xlim(), ax.get_ylim()) == ((left, right), (bottom, top))
    assert right - left < 50
    ((row, column),) = np.argwhere(ax.images[0].get_array())
    assert (left + column + 0.5, top - row - 0.5) == (62, -51)


def test_one_cell_of_mass_still_shows_where_cells_are_too_small_to_see():
    problem = on_grid("3x800", 1, searchers=[{"start": 0}, {"start": 799}], prior={1201: 1})
    image = draw_step(problem, [[0], [799]], 1).images[0]
    left, right, *_ = image.get_extent()
    (blocks,) = image.get_array()
    assert blocks.max() == 1
    assert left + (blocks.argmax() + 0.5) * (right - left) / len(blocks) == pytest.approx(
        401, abs=1
    )


def test_a_network_across_the_antimeridian_is_drawn_in_one_piece():
    x = draw_graph(on_the_earth("abc", [178, 179.5, -179])).collections[-1].get_offsets()[:, 0]
    assert x[2] - x[1] == pytest.approx(x[1] - x[0])


def test_an_animation_has_a_frame_for_each_step(tmp_path):
    save_plot(on_grid("2x3", 3), [1, 1, 1], tmp_path / "plan.GIF")
    with Image.open(tmp_path / "plan.GIF") as animation:
        assert animation.n_frames == 3


def test_outside_a_notebook_a_figure_stays_with_pyplot():
    figure = draw_plan(on_grid("2x3", 1), [1])
    figure._repr_mimebundle_()
    assert plt.gcf() is figure
