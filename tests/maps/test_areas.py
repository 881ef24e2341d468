"""Areas: their cells, their masks, and places on them."""

import numpy as np
import pyproj
import pytest

from copwin import InputError, Problem
from copwin.graphs import coordinates, raster_shape
from copwin.problem import read_problem, score

TO_LON_LAT = pyproj.Transformer.from_crs(32631, 4326, always_xy=True).transform


def place(east, south):
    """So many metres from the top left corner of the saved rasters."""
    return dict(zip(["lon", "lat"], TO_LON_LAT(5e5 + east, 6.65e6 - south), strict=True))


@pytest.mark.parametrize(("lattice", "neighbours"), [("king", [0, 1, 4, 5]), ("grid", [0, 1, 4])])
def test_a_raster_keeps_its_own_cells(pose, save, lattice, neighbours):
    problem = pose(graph={"area": save(np.ones((3, 4))), "lattice": lattice}, start=place(299, 101))
    assert (raster_shape(problem.graph), problem.starts) == ((3, 4), (6,))
    assert problem.neighbours(0).tolist() == neighbours
    assert coordinates(problem.graph)[6] == pytest.approx(tuple(place(250, 150).values()))


def test_an_area_grows_by_whole_cells_to_hold_the_start(pose, save):
    name = save([[1.0, 3.0]])
    problem = pose(graph={"area": name}, prior=name, start=place(-150, -50))
    assert (raster_shape(problem.graph), problem.starts) == ((2, 4), (0,))
    assert problem.prior == pytest.approx([0, 0, 0, 0, 0, 0, 0.25, 0.75], abs=1e-9)


def test_a_place_far_off_is_refused_with_the_distance(pose, save):
    name = save(np.ones((3, 4)))
    with pytest.raises(InputError, match=r"is 50\.0 km off the map"):
        pose(graph={"area": name}, start=place(-50_000, 100))
    with pytest.raises(InputError, match="is 300 m off the map"):
        pose(graph="king:3x4", prior=name, start=place(-300, 100))
    with pytest.raises(InputError, match=r"km off the map.*swapped"):
        pose(graph={"area": name}, start={"lon": 60, "lat": 3})


def test_places_stand_wherever_vertices_do(save, tmp_path):
    name = save(np.ones((3, 4)))
    (tmp_path / "p.yaml").write_text(
        f"graph: {{area: {name}}}\nstart: [{{row: 2, col: 1}}, {place(10, 10)}]\n"
        f"prior: {{{{row: 0, col: 1}}: 1, {place(350, 50)}: 3}}\npod: 1\nhorizon: 5\n"
        "motion: {transitions: [[{row: 0, col: 1}, {row: 1, col: 1}, 1]]}"
    )
    problem = read_problem(tmp_path / "p.yaml")
    assert (problem.starts, problem.prior[3], problem.motion[1, 5]) == ((0, 9), 0.75, 1)
    keys = {"prior": "uniform", "pod": 1, "motion": {"stay": 1}, "horizon": 2}
    assert Problem({"area": tmp_path / name}, start=place(450, 50), **keys).starts == (4,)


def test_particles_by_longitude_and_latitude(pose, save, tmp_path):
    np.save(tmp_path / "p.npy", [[*place(east, 50).values()] for east in (10, 110, 120, 130)])
    prior = {"file": "p.npy", "columns": ["lon", "lat"]}
    assert pose(graph={"area": save([[1.0, 1.0]])}, prior=prior).prior.tolist() == [0.25, 0.75]


def test_a_plain_array_is_an_area_with_no_place(pose, tmp_path):
    np.save(tmp_path / "a.npy", np.ones((3, 5)))
    problem = pose(graph={"area": "a.npy"}, prior="a.npy", start={"row": 1, "col": 1})
    assert (problem.starts, coordinates(problem.graph)) == ((6,), None)
    with pytest.raises(InputError, match="remove `cell`"):
        pose(graph={"area": "a.npy", "cell": 30})


@pytest.mark.parametrize("cell", [0.01, 1e-300])
def test_too_many_cells_are_refused(pose, save, cell):
    with pytest.raises(InputError, match="Use larger cells"):
        pose(graph={"area": save(np.ones((3, 4))), "cell": cell})


def test_an_area_holds_every_searchers_start_and_end(pose, save):
    team = [{"start": place(50, 50), "end": place(450, 50)}, {"start": place(50, 250)}]
    problem = pose(
        graph={"area": save([[1.0]])},
        start=None,
        searchers=team,
        done=[[1], [{"row": 1, "col": 0}]],
    )
    assert (raster_shape(problem.graph), problem.starts) == ((3, 5), (0, 10))
    assert problem.core.searchers[1].done == (5,)


def test_a_mask_stops_the_searcher_but_not_the_target_or_a_sensor(pose, save):
    wall = np.zeros((4, 6), np.uint8)
    wall[:2, 2:4] = 1
    wall[2, 2] = 1  # A quarter of a cell does not close it.
    area = {"area": save(np.ones((2, 3))), "mask": save(wall, size=50, name="m.tif", nodata=0)}
    keys = {"prior": {1: 1}, "motion": {"stay": 0.5}, "horizon": 2}
    problem = pose(graph=area, **keys)
    assert problem.neighbours(0).tolist() == [0, 3, 4]
    assert (problem.motion != pose(graph="king:2x3", **keys).motion).nnz == 0
    assert score(problem, [0, 0]) == pytest.approx(0.5 * 0.1)
    assert score(pose(graph=area, radius=1, **keys | {"horizon": 1}), [0]) == 0.5
    assert not problem.core.extensions
    with pytest.raises(InputError, match="step 1: the mask closes the cell '1'"):
        score(problem, [1, 1])
    with pytest.raises(InputError, match="start: the mask closes the cell '1'"):
        pose(graph=area, start=1)


def test_a_problem_never_builds_its_lattice(pose):
    problem = pose(graph="king:30x30", radius=1, motion={"stay": 0.5}, start={"row": 3, "col": 3})
    assert problem.graph.unbuilt is not None


def test_a_sweep_width_gives_koopmans_pod(pose, save, tmp_path):
    area = {"area": save(np.ones((3, 4))), "cell": 200}
    team = [{"start": 0}, {"start": 1, "sweep_width": 400}, {"start": 2, "pod": 0.3}]
    widths = pose(graph=area, start=None, pod=None, sweep_width=100, searchers=team)
    team[1] = {"start": 1, "pod": -np.expm1(-2)}
    assert widths.digest == pose(graph=area, start=None, pod=-np.expm1(-0.5), searchers=team).digest
    # At 60 degrees north, a unit of Web Mercator is half a metre.
    mercator = {"area": tmp_path / save(np.ones((2, 2)), y=8.4e6, size=200, crs="EPSG:3857")}
    keys = {"start": 0, "prior": "uniform", "motion": {"stay": 1}, "horizon": 2}
    assert Problem(mercator, sweep_width=100, **keys).pod == pytest.approx(1 - 1 / np.e, abs=2e-3)


def test_faulty_sweep_widths(pose, save):
    area = {"area": save(np.ones((2, 2)))}
    degrees = {"area": save(np.ones((2, 2)), 4, 60, 0.01, "EPSG:4326", "degrees.tif")}
    for keys, message in [
        ({"graph": "grid:2x2"}, "needs cells of a known size"),
        ({"graph": degrees}, "needs square cells, not 1,114 x 558 m"),
        ({"graph": area, "sweep_width": -1}, "0 or more"),
        ({"graph": area, "pod": 0.5}, "not both"),
    ]:
        with pytest.raises(InputError, match=f"sweep_width: .*{message}"):
            pose(**{"pod": None, "sweep_width": 50} | keys)


def test_the_areas_own_array_keeps_the_place_given_to_it(pose, tmp_path, caplog):
    for name in ("a.npy", "b.npy"):
        np.save(tmp_path / name, [[1, 0], [0, 3]])
    bounds = [5e5, 6.6498e6, 500_200, 6.65e6]
    area = {"area": {"file": "a.npy", "bounds": bounds, "crs": 32631, "south_up": True}}
    problem = pose(graph=area, prior="a.npy", start=place(250, 50))
    assert problem.prior.tolist() == [0, 0.75, 0, 0.25, 0, 0]
    assert not caplog.messages
    assert pose(graph=area, prior={"file": "b.npy", "south_up": True}).prior[1] == 0.75
    assert not caplog.messages
    assert pose(graph=area, prior="b.npy").prior[3] == 0.75
    assert "read north up, although the area's file is south up" in caplog.text


def test_an_area_and_a_mask_may_have_labels(pose, tmp_path):
    (tmp_path / "a.csv").write_text("side,west,middle,east\nnorth,0,0,1\nsouth,0,3,0\n")
    file = {"file": "a.csv", "labels": "both"}
    area = file | {"bounds": [4, 60, 4.03, 60.02], "crs": 4326}
    problem = pose(graph={"area": area, "mask": file}, prior=file)
    assert problem.prior.tolist() == [0, 0, 0.25, 0, 0.75, 0]
    assert np.flatnonzero(problem.graph.graph["closed"]).tolist() == [2, 4]
    with pytest.raises(InputError, match="`labels: columns`"):
        pose(graph={"area": "a.csv"})
