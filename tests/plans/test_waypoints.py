"""Simplified routes, GPX tracks and missions, and plans read back from them."""

import json
import re
from datetime import timedelta

import gpxpy
import networkx as nx
import numpy as np
import pytest
from plan_cases import AREA_PLAN, NAMES, NOON, on_an_area, on_the_earth, with_odd_names, write_area
from pymavlink import mavwp

from copwin import InputError, Problem
from copwin.graphs import coordinates
from copwin.plans import read_plan, write_csv, write_geojson, write_gpx, write_kml, write_mission
from copwin.problem import Tracks, build_problem

KEYS = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 1}}


@pytest.fixture
def area(tmp_path):
    """A problem on 12 x 16 cells, whose steps take a minute."""
    spec = {"area": write_area(tmp_path / "area.tif"), "cell": 250}
    graph = build_problem({"graph": spec, "start": 0, "horizon": 1, **KEYS}).graph

    def area(horizon, **keys):
        times = [NOON + timedelta(minutes=step) for step in range(horizon)]
        motion = {"tracks": Tracks(np.arange(192)[:, None].repeat(horizon, 1), times=times)}
        keys = keys if "searchers" in keys else {"start": 0} | keys
        return Problem(graph, pod=0.5, motion=motion, horizon=horizon, **keys)

    return area


def parsed(file):
    return gpxpy.parse(file.read_text("utf-8"))


def mission(file):
    loader = mavwp.MAVWPLoader()
    return [loader.wp(number) for number in range(loader.load(str(file)))]


def test_ten_moves_and_their_waits_need_few_points(area, tmp_path):
    problem, plan = area(300), [1, 2, 3, 4, 21, 38, 55, 38, 21, 22] + [22] * 290
    write_gpx(problem, plan, tmp_path / "all.gpx")
    write_gpx(problem, plan, tmp_path / "few.gpx", simplify=True)
    (every,), (few,) = (parsed(tmp_path / name).routes for name in ("all.gpx", "few.gpx"))
    assert len(every.points) == 301
    assert [point.description for point in few.points] == ["0", "4", "55", "21", "22"]
    assert few.points[-1].comment == "stay for 290 more steps"
    assert few.points[-1].time == NOON + timedelta(minutes=9)


@pytest.mark.parametrize("seed", range(12))
def test_a_simplified_route_keeps_exactly_the_turns_and_reads_back(area, tmp_path, seed):
    random = np.random.default_rng(seed)
    moves = random.integers(-1, 2, (30, 2)).repeat(random.integers(1, 5, 30), axis=0)
    cells = [np.array([5, 5])]
    for move in moves:
        cells.append(np.clip(cells[-1] + move, 0, (11, 15)))
    start, *plan = (np.array(cells) @ (16, 1)).tolist()
    legs = [tuple(leg) for leg in np.diff(cells, axis=0)]
    turns = [n for n in range(1, len(legs)) if legs[n - 1] not in (legs[n], (0, 0))]
    expected = [0, *turns] + [len(legs)] * (legs[-1] != (0, 0))

    problem, file = area(len(plan), start=start), tmp_path / "plan.gpx"
    write_gpx(problem, plan, file, simplify=True, track=seed % 2)
    steps = re.findall(r"S1-(\w+)", file.read_text("utf-8").replace("S1-start", "S1-0"))
    assert list(map(int, steps)) == expected
    read = read_plan(problem, file)
    assert (read["starts"], list(map(int, read["paths"][0]))) == ([start], plan)


@pytest.mark.parametrize("write", [write_geojson, write_kml])
def test_a_searcher_who_never_moves_still_has_a_line(area, tmp_path, write):
    write(area(3), [0, 0, 0], tmp_path / "plan", simplify=True)
    assert (tmp_path / "plan").read_text().count("LineString") in (1, 2)


def test_a_route_that_stays_long_is_queried(area, tmp_path, caplog):
    write_gpx(area(300), [1, 0] * 150, tmp_path / "plan.gpx", simplify=True)
    assert "still has 301 points" in caplog.text


def test_a_track_has_the_points_of_the_route(tmp_path):
    problem = on_an_area(tmp_path)
    write_gpx(problem, AREA_PLAN, tmp_path / "routes.gpx")
    write_gpx(problem, AREA_PLAN, tmp_path / "tracks.gpx", track=True)
    routes, tracks = parsed(tmp_path / "routes.gpx"), parsed(tmp_path / "tracks.gpx")
    assert not tracks.routes
    for route, track in zip(routes.routes, tracks.tracks, strict=True):
        ours, theirs = (
            [(p.longitude, p.latitude, p.time, p.name) for p in line.points]
            for line in (route, *track.segments)
        )
        assert ours == theirs


def test_no_longitude_is_rounded_up_to_180(tmp_path):
    problem = Problem(on_the_earth("ab", [179.99999996, 180]), start="a", horizon=1, **KEYS)
    write_gpx(problem, ["b"], tmp_path / "plan.gpx")
    assert [point.longitude for point in parsed(tmp_path / "plan.gpx").routes[0].points] == [
        -180
    ] * 2
    assert read_plan(problem, tmp_path / "plan.gpx") == {"paths": [["b"]], "starts": ["a"]}


@pytest.mark.parametrize(
    ("simplify", "cells", "holds"),
    [(False, [2, 3, 4, 20], [0, 0, 120, 0]), (True, [2, 4, 20], [0, 120, 0])],
)
def test_a_mission_begins_after_done_and_holds_for_waits(area, tmp_path, simplify, cells, holds):
    problem, file = area(7, done=[1, 2]), tmp_path / "plan.waypoints"
    write_mission(problem, [1, 2, 3, 4, 4, 4, 20], file, simplify=simplify, altitude=80)
    home, *items = mission(file)
    places = coordinates(problem.graph)
    expected = [places[cell] for cell in (2, *cells)]
    np.testing.assert_allclose([(w.y, w.x) for w in (home, *items)], expected, rtol=0, atol=1e-7)
    assert [item.param1 for item in items] == holds
    assert {(item.frame, item.z) for item in items} == {(3, 80)}
    assert [item.command for item in items] == [22] + [16] * (len(cells) - 1)
    assert [item.seq for item in (home, *items)] == list(range(len(expected)))


@pytest.mark.parametrize(
    ("altitude", "items"), [(50, [(22, 0), (16, 120), (16, 0)]), (0, [(16, 120), (16, 0)])]
)
def test_only_an_aircraft_takes_off_and_it_still_waits_at_the_start(
    area, tmp_path, altitude, items
):
    write_mission(area(3), [0, 0, 1], file := tmp_path / "plan.waypoints", altitude=altitude)
    assert [(item.command, item.param1) for item in mission(file)[1:]] == items


def test_a_team_gets_a_mission_each(tmp_path):
    write_mission(on_an_area(tmp_path), AREA_PLAN, tmp_path / "plan.waypoints")
    assert [len(mission(tmp_path / f"plan-{n}.waypoints")) for n in (1, 2)] == [4, 4]


def test_a_mission_says_that_it_cannot_time_a_wait(tmp_path, caplog):
    problem = Problem(on_the_earth("ab", [0, 1]), start="a", horizon=3, **KEYS)
    write_mission(problem, ["b"] * 3, tmp_path / "plan.waypoints")
    assert "leaves out 2 steps of waiting" in caplog.text


@pytest.mark.parametrize(
    ("write", "options"),
    [
        (write_csv, {}),
        (write_gpx, {}),
        (write_gpx, {"simplify": True}),
        (write_gpx, {"track": True}),
    ],
)
def test_a_plan_reads_back(tmp_path, write, options):
    file = tmp_path / f"plan.{write.__name__[-3:]}"
    for problem, plan in (on_an_area(tmp_path), AREA_PLAN), (with_odd_names(), [NAMES]):
        write(problem, plan, file, **options)
        assert [[v and str(v) for v in path] for path in read_plan(problem, file)["paths"]] == [
            [v and str(v) for v in path] for path in plan
        ]


def test_a_point_that_was_moved_counts_where_it_is(area, tmp_path):
    problem, file = area(2), tmp_path / "plan.gpx"
    write_gpx(problem, [1, 2], file)
    gpx = parsed(file)
    last = gpx.routes[0].points[-1]
    last.longitude, last.latitude = coordinates(problem.graph)[18]
    file.write_text(gpx.to_xml())
    assert read_plan(problem, file)["paths"] == [[1, 18]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("S1-2", "Turn here", "'Turn here' is not named by searcher and step"),
        ("<name>S1-2</name>", "", "a point has no name"),
        ("S1-2", "S1-1", "two places at step 1"),
        ("S1-3", "S1-4", "last step is 4, but the horizon is 3"),
        ("S1-", "S2-", "searchers are: 2"),
        ("</gpx>", "", "not readable as GPX"),
        ('lat="5', 'lat="15', "is not on the Earth"),
        ('lat="5', 'lat="4', "S1-start: .* off the map"),
    ],
)
def test_a_gpx_file_that_is_no_plan_is_refused(area, tmp_path, old, new, message):
    problem, file = area(3), tmp_path / "plan.gpx"
    write_gpx(problem, [1, 2, 3], file)
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_plan(problem, file)


def test_a_table_is_read_by_its_names_or_by_its_places_but_they_must_agree(area, tmp_path):
    problem, file = area(2), tmp_path / "plan.csv"
    write_csv(problem, [1, 2], file)
    edited = file.read_text().replace("2,2,", "2,18,")
    file.write_text(edited)
    with pytest.raises(InputError, match="line 3: the vertex '18' does not lie at"):
        read_plan(problem, file)
    for heading, plan in ("vertex", [1, 2]), ("lon", [1, 18]):
        file.write_text(edited.replace(heading, "old"))
        assert read_plan(problem, file) == {"paths": [plan]}


def test_a_route_follows_the_bends_of_a_street_in_either_direction(tmp_path):
    graph = nx.Graph(crs="EPSG:4326")
    graph.add_nodes_from([("a", {"x": 5, "y": 50}), ("b", {"x": 5.01, "y": 50})])
    graph.add_edge(
        "a", "b", geometry="LINESTRING (5 50, 5 50.01, 5.004 50.01, 5.01 50.01, 5.01 50)"
    )
    problem, plan = Problem(graph, start="a", horizon=2, **KEYS), ["b", "a"]
    there = [[5, 50], [5, 50.01], [5.004, 50.01], [5.01, 50.01], [5.01, 50]]
    line = there + there[-2::-1]
    write_geojson(problem, plan, file := tmp_path / "plan")
    route, *searches = json.loads(file.read_text())["features"]
    assert (route["geometry"]["coordinates"], len(searches)) == (line, 2)
    write_mission(problem, plan, file)
    assert [[item.y, item.x] for item in mission(file)[1:]] == line
    for simplify in (False, True):
        write_gpx(problem, plan, file, simplify=simplify)
        kept = [point for point in line if not (simplify and point == there[2])]
        assert [[p.longitude, p.latitude] for p in parsed(file).routes[0].points] == kept
        assert read_plan(problem, file)["paths"] == [plan]


def test_a_table_whose_vertices_were_cleared_is_read_by_its_places(area, tmp_path):
    problem, file = area(2), tmp_path / "plan.csv"
    rows = (",".join(map(str, (t, "", *coordinates(problem.graph)[t]))) for t in (1, 2))
    file.write_text("\n".join(["step,vertex,lon,lat", *rows]))
    assert read_plan(problem, file)["paths"] == [[1, 2]]
