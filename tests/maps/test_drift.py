"""Drift tracks as the target's motion."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
import xarray as xr

from copwin import InputError
from copwin.graphs import VertexIndex
from copwin.problem import score

NAN = np.nan
MIDNIGHT = datetime(2030, 5, 1, tzinfo=UTC)
# One drifts east, one is released late, one strands, and one leaves the drift model's map.
EAST = np.array([[0, 2, 4, 6], [NAN, NAN, 0, 2], [0, 2, NAN, NAN], [2, 4, NAN, NAN]]) / 100
STATUS = np.array([[0, 0, 0, 0], [NAN, NAN, 0, 0], [0, 2, NAN, NAN], [0, 1, NAN, NAN]])
FLAGS = {"flag_values": [0, 1, 2], "flag_meanings": "active missing_data stranded"}


def opendrift(west=4.0):
    along = ("trajectory", "time")
    return xr.Dataset(
        {
            "lon": (along, (west + EAST + 180) % 360 - 180),
            "lat": (along, 0 * EAST + 60),
            "status": (along, STATUS, FLAGS),
        },
        {"time": np.datetime64("2030-05-01", "ns") + np.arange(4) * np.timedelta64(1, "h")},
    )


def parcels():
    tracks = opendrift().rename(time="obs")
    times = tracks.obs.broadcast_like(tracks.lon).where(tracks.lon.notnull())
    return tracks.assign(time=times).drop_vars("obs")


def ragged():
    present = ~np.isnan(EAST)
    tracks = {name: ("obs", v.values[present], v.attrs) for name, v in parcels().items()}
    lengths = ("traj", present.sum(axis=1), {"sample_dimension": "obs"})
    return xr.Dataset(tracks | {"rowsize": lengths})


@pytest.fixture
def drift(pose, tmp_path):
    def drift(tracks, horizon=4, west=4.0, cell=400, **options):
        tracks.to_netcdf(tmp_path / "drift.nc")
        return pose(
            graph={"area": "drift.nc", "cell": cell},
            start={"lon": west, "lat": 60},
            prior=None,
            motion={"tracks": "drift.nc", **options},
            horizon=horizon,
        )

    return drift


def cells(problem, hundredths, west=4.0):
    index = VertexIndex(problem.graph)
    return [
        [-1 if east is None else index[{"lon": west + east / 100, "lat": 60}] for east in row]
        for row in hundredths
    ]


@pytest.mark.parametrize(
    ("tracks", "west"),
    [
        (opendrift(), 4),
        (opendrift().transpose(), 4),
        (opendrift().isel(time=slice(None, None, -1)), 4),
        (opendrift(179.97), 179.97),
        (parcels(), 4),
        (ragged(), 4),
    ],
)
def test_a_particle_is_found_from_its_release_and_for_ever_once_stranded(drift, tracks, west):
    problem = drift(tracks, west=west)
    expected = [[0, 2, 4, 6], [None, None, 0, 2], [0, 2, 2, 2], [2, 4, None, None]]
    assert len(problem.graph) == 9
    assert problem.motion.places.tolist() == cells(problem, expected, west)
    assert list(problem.times) == [MIDNIGHT + timedelta(hours=hour) for hour in range(4)]


@pytest.mark.parametrize("west", [4, 179.97])
def test_searches_between_observations(drift, west):
    options = {"from": "2030-05-01T02:30+02:00", "step": 1800}
    problem = drift(opendrift(west), west=west, **options)
    expected = [[1, 2, 3, 4], [None, None, None, 0], [1, 2, 2, 2], [3, 4, None, None]]
    assert problem.motion.places.tolist() == cells(problem, expected, west)
    assert problem.times[0] == MIDNIGHT + timedelta(minutes=30)


def test_a_plan_is_worth_what_it_finds_of_the_particles(drift):
    problem = drift(opendrift())
    plan = [0, 1, 2, 2]
    places = problem.motion.places
    assert score(problem, plan) == pytest.approx(np.mean(1 - 0.5 ** (places == plan).sum(axis=1)))


def test_tracks_that_end_with_no_status_are_queried(drift, caplog):
    problem = drift(opendrift().drop_vars("status"))
    assert problem.motion.places[2, -1] == -1
    assert caplog.text.count("2 of its tracks end early") == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"horizon": 5}, "end at 2030-05-01T03:00:00Z, which is 4 steps of 3600 s"),
        ({"from": "2030-04-30"}, "outside its tracks"),
        ({"from": "noon"}, "from"),
        ({"from": 3600}, "from"),
        ({"step": 0}, "step"),
        ({"cell": None}, "give a `cell`"),
    ],
)
def test_refusals(drift, options, message):
    with pytest.raises(InputError, match=message):
        drift(opendrift(), **options)


def test_tracks_need_a_map(pose, tmp_path):
    opendrift().to_netcdf(tmp_path / "drift.nc")
    with pytest.raises(InputError, match="area"):
        pose(graph="king:3x3", prior=None, motion={"tracks": "drift.nc"}, horizon=2)
    with pytest.raises(InputError, match=r"write graph: \{area: FILE\}"):
        pose(graph="drift.nc")
    with pytest.raises(InputError, match=r"write motion: \{tracks: FILE\}"):
        pose(graph={"area": "drift.nc", "cell": 400}, motion="drift.nc")
