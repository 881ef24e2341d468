"""Searches already flown, against a walk along the track in very small steps."""

import json
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import numpy as np
import pytest
import yaml
from gpxpy.gpx import GPX, GPXTrack, GPXTrackPoint, GPXTrackSegment
from plan_cases import write_area

from copwin import InputError, score, solve
from copwin.cli import main
from copwin.maps import grid_of
from copwin.plans import write_gpx
from copwin.problem import build_problem, hold_out, referenced_files
from copwin.study.search._problem_files import read_keys

NOON = datetime(2030, 5, 1, 12, tzinfo=UTC)
ROWS, COLUMNS = 6, 8
PODS = np.linspace(0.1, 0.7, ROWS * COLUMNS)


@pytest.fixture
def pose(tmp_path):
    graph = {"area": write_area(tmp_path / "area.tif"), "cell": 500}
    usual = {"graph": graph, "start": 0, "prior": "uniform", "pod": 0.5, "motion": {"stay": 1}}

    def pose(**keys):
        pose.keys = {k: v for k, v in (usual | {"horizon": 3} | keys).items() if v is not None}
        return build_problem(pose.keys, base=tmp_path)

    return pose


@pytest.fixture
def grid(pose):
    return grid_of(pose().graph)


@pytest.fixture
def fly(grid, tmp_path):
    """Write segments of fixes (row, column, minutes after noon), and return the file's name."""

    def fly(*segments, name="flown.gpx"):
        gpx = GPX()
        gpx.tracks.append(track := GPXTrack())
        for fixes in segments:
            track.segments.append(segment := GPXTrackSegment())
            for row, column, minutes in fixes:
                lon, lat = grid.lon_lat(row, column).tolist()
                time = None if minutes is None else NOON + timedelta(minutes=float(minutes))
                segment.points.append(GPXTrackPoint(lat, lon, time=time))
        (tmp_path / name).write_text(gpx.to_xml())
        return name

    return fly


@pytest.fixture
def drifting(grid, tmp_path):
    """Write particles in `cells` [particle, time], every ten minutes from noon."""

    def drifting(cells, first):
        rows = ["id,time,lon,lat"]
        for (particle, time), cell in np.ndenumerate(cells):
            lon, lat = grid.centres(cell)
            rows.append(f"{particle},{NOON + timedelta(minutes=10 * time)},{lon},{lat}")
        (tmp_path / "drift.csv").write_text("\n".join(rows))
        begin = str(NOON + timedelta(minutes=10 * first))
        return {"prior": None, "motion": {"tracks": "drift.csv", "from": begin}}

    return drifting


def wander(random):
    """Three segments with legs of any length, partly off the map, in 80 minutes."""
    minutes = np.sort(random.uniform(0, 80, 12))
    fixes = np.column_stack([random.uniform(-1, (ROWS + 1, COLUMNS + 1), (12, 2)), minutes])
    return np.split(fixes, [6, 7])


def slow_passes(segments):
    """The cell and the middle minute of each stay in a cell."""
    for fixes in segments:
        legs = [np.linspace(a, b, 20_000) for a, b in pairwise(fixes)]
        walk = np.vstack(legs or [fixes])
        cells = np.floor(walk[:, :2]).astype(int)
        changes = np.flatnonzero((np.diff(cells, axis=0) != 0).any(axis=1)) + 1
        for stay in np.split(walk, changes):
            row, column = np.floor(stay[0, :2]).astype(int)
            if 0 <= row < ROWS and 0 <= column < COLUMNS:
                yield row * COLUMNS + column, (stay[0, 2] + stay[-1, 2]) / 2


def seen_from(cell, radius):
    rows, columns = np.divmod(np.arange(ROWS * COLUMNS), COLUMNS)
    return np.maximum(abs(rows - cell // COLUMNS), abs(columns - cell % COLUMNS)) <= radius


@pytest.mark.parametrize("seed", range(6))
def test_without_a_clock_each_pass_is_a_search_before_the_first_step(pose, fly, seed):
    segments, radius = wander(np.random.default_rng(seed)), seed % 2
    problem = pose(flown=fly(*segments), pod=PODS.tolist(), radius=radius)
    mass = np.ones(ROWS * COLUMNS)
    for cell, _ in slow_passes(segments):
        mass *= 1 - PODS * seen_from(cell, radius)
    np.testing.assert_allclose(problem.core.prior, mass / mass.sum())


@pytest.mark.parametrize("seed", range(6))
def test_with_a_clock_each_pass_is_a_search_at_its_nearest_step(pose, fly, drifting, seed):
    random = np.random.default_rng(seed)
    segments, cells = wander(random), random.integers(ROWS * COLUMNS, size=(60, 9))
    keys = {"pod": PODS.tolist(), "radius": seed % 2, "visibility": [0.9, 0.5, 0.7]}
    problem = pose(flown=fly(*segments), **drifting(cells, first=seed), **keys)
    visibility = dict(enumerate(keys["visibility"], start=seed))
    mass = np.ones(60)
    for cell, minute in slow_passes(segments):
        time = round(minute / 10)
        mass *= 1 - (visibility.get(time, 1) * PODS * seen_from(cell, seed % 2))[cells[:, time]]
    np.testing.assert_allclose(problem.core.prior, mass / mass.sum())


def test_a_plan_flown_exactly_gives_the_chance_that_done_gives(pose, drifting, tmp_path):
    cells = np.random.default_rng(0).integers(ROWS * COLUMNS, size=(200, 9))
    cells[:, 0] = 47  # A track includes the start, where a plan makes no search.
    team = {"searchers": [{"start": 0}, {"start": 7, "pod": 0.2, "radius": 1}], "start": None}
    past, ahead = [[9, 18, 19], [14, 21, 29]], [[20, 20, 12], [28, 27, 27]]
    write_gpx(pose(**team, **drifting(cells, 1)), past, tmp_path / "past.gpx", track=True)
    whole = pose(**team, **drifting(cells, 1), done=past, horizon=6)
    expected = whole.core.after_done(score(whole, np.hstack([past, ahead])))
    for searcher, path in zip(team["searchers"], past, strict=True):
        searcher["start"] = path[-1]
    later = pose(**team, **drifting(cells, 4), flown="past.gpx")
    assert score(later, ahead) == pytest.approx(expected)
    assert hold_out(later, 0.5).training.core.flown


def test_the_result_says_that_it_is_from_now_on(pose, fly, tmp_path, capsys):
    problem = pose(flown=fly([(0.5, 0.5, None), (0.5, 3.5, None)]), horizon=1)
    result = solve(problem, method="greedy")
    assert result.detection_after_done == result.value == pytest.approx(0.5 / 46)
    assert "from now on" in result.summary()
    (file := tmp_path / "problem.yaml").write_text(yaml.safe_dump(pose.keys))
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["score", str(file), "1", "--json"])
    assert json.loads(capsys.readouterr().out)["detection_after_done"] == pytest.approx(0.25 / 46)


def test_a_long_gap_is_queried_and_can_be_left_out(pose, fly, caplog):
    name = fly([(0.5, 0.1, 0), (0.5, 0.5, 1), (0.5, 0.9, 2), (0.5, 6.5, 40), (0.5, 7.5, 41)])
    for max_gap, searched in (300, [0, 6, 7]), (None, range(8)):
        assert "gap" not in caplog.text
        prior = pose(flown={"file": name, "pod": 1, "max_gap": max_gap}).prior
        assert np.flatnonzero(prior == 0).tolist() == list(searched)
    assert "1 gap of up to 2,280 s" in caplog.text


def test_files_add_up_and_are_tracked(pose, fly, tmp_path):
    one, two = (fly([(0.5, 0.5, 0)], name=name) for name in ("one.gpx", "two.gpx"))
    prior = pose(flown=[one, {"file": two, "pod": 0.9}]).prior
    assert prior[0] / prior[1] == pytest.approx(0.5 * 0.1)
    for flown in (one, {"file": one, "pod": 1}, [one], [{"file": one}]):
        assert referenced_files({"flown": flown}, base=tmp_path) == [tmp_path / one]


def test_a_study_keeps_the_path_of_the_track_true(pose, fly, tmp_path):
    problem = pose(flown=fly([(0.5, 0.5, 0)]))
    (file := tmp_path / "problem.yaml").write_text(yaml.safe_dump(pose.keys))
    assert build_problem(read_keys(file)).digest == problem.digest != pose().digest


def test_a_track_may_have_a_sweep_width(pose, fly):
    flown = {"file": fly([(0.5, 0.5, 0)]), "sweep_width": 40}
    problem = pose(flown=flown)
    side = problem.graph.graph["georeference"].transform[0]
    assert problem.prior[0] / problem.prior[1] == pytest.approx(np.exp(-40 / side))
    with pytest.raises(InputError, match="its `pod` or its `sweep_width`, not both"):
        pose(flown=flown | {"pod": 0.5})


def test_passes_at_odd_times_are_queried(pose, fly, drifting, caplog):
    keys = drifting(np.zeros((2, 9), int), first=2)
    pose(flown=fly([(0.5, 0.5, -60)], [(0.5, 0.5, 30)]), **keys)
    assert "1 pass from 2030-05-01T11:00:00Z to 2030-05-01T11:00:00Z fall outside" in caplog.text
    assert "move `from` later" in caplog.text
    for minutes, message in (-60, "check the dates and the time zones"), (None, "have no time"):
        with pytest.raises(InputError, match=message):
            pose(flown=fly([(0.5, 0.5, minutes)]), **keys)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"graph": "grid:3x3"}, "needs cells on the Earth"),
        ({"flown": ["flown.gpx", "flown.gpx"]}, "listed twice"),
        ({"flown": "far.gpx"}, "far.gpx: its track is nowhere on the map"),
        ({"flown": "route.gpx"}, "a route is only a plan"),
        ({"flown": "area.tif"}, "not UTF-8"),
        ({"flown": {"file": "flown.gpx", "searcher": 2}}, "no searcher 2"),
        ({"searchers": [{}, {"radius": 1}]}, "sensors differ"),
        ({"prior": {0: 1}, "pod": 1}, "could not have missed"),
    ],
)
def test_refusals(pose, fly, tmp_path, keys, message):
    fly([(100, 100, 0), (101, 90, 1)], name="far.gpx")
    write_gpx(pose(), [0, 0, 0], tmp_path / "route.gpx")
    with pytest.raises(InputError, match=message):
        pose(**{"flown": fly([(0.5, 0.5, 0)])} | keys)


@pytest.mark.parametrize("flown", ["flown.gpx", {"file": "flown.gpx", "pod": 0.5}])
def test_a_search_in_vain_shifts_the_weights_of_the_modes(pose, fly, drifting, flown):
    fly([(0.5, 0.5, 0)])
    modes = {
        "open": {"prior": {0: 1, 1: 1}},
        "hid": {"prior": {0: 1}, "seen": 0.2},
        "adrift": {"motion": drifting(np.array([[0, 1, 1, 1], [2, 0, 0, 0]]), 1)["motion"]},
    }
    left = np.array([0.25 + 0.5, 0.9, 0.25 + 0.5])
    core = pose(modes=modes, flown=flown).core
    assert np.bincount(core.modes.of_state, core.prior) == pytest.approx(left / left.sum())
    assert core.prior[[0, 1, -2, -1]] * left.sum() == pytest.approx([0.25, 0.5, 0.25, 0.5])


def test_a_point_without_a_fix_makes_no_leg(pose, fly, grid, caplog):
    here, nowhere = (1.5, 1.5), grid.rows_columns(0, 0)
    prior = pose(flown=fly([(*here, 0), (*nowhere, 1), (*here, 2)])).prior
    assert "1 point at 0, 0" in caplog.text
    assert prior.tolist() == pose(flown=fly([(*here, 0)])).prior.tolist()


@pytest.mark.parametrize(("swing", "is_doubted"), [(0.01, True), (0.5, False)])
def test_a_gps_that_wavers_on_a_border_gets_a_warning(pose, fly, caplog, swing, is_doubted):
    pose(flown=fly([(1.5, 2 + swing * (-1) ** minute, minute) for minute in range(10)]))
    assert ("comes straight back" in caplog.text) == is_doubted
