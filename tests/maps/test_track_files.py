"""Any way of writing the same tracks gives the same problem."""

from datetime import UTC, datetime, timedelta, timezone
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xarray as xr

from copwin import InputError
from copwin.graphs import VertexIndex

NAN = np.nan
DAWN = datetime(2030, 5, 1, 6, tzinfo=UTC)
HOURS = 5
ACTIVE, STRANDED, OUTSIDE = range(3)


class Cloud(NamedTuple):
    """Arrays [particle, hour]. The degrees are multiples of 1/64, which a float32 holds exactly."""

    lon: np.ndarray
    lat: np.ndarray
    status: np.ndarray

    def rows(self):
        """The particle, hour, longitude, latitude and status of each position."""
        seen = np.nonzero(np.isfinite(self.lon))
        return [*seen, *(part[seen] for part in self)]


def cloud(random):
    """The first particle drifts throughout. Others are released late, strand or leave the map."""
    particles = int(random.integers(3, 13))
    lon, lat = random.integers(-3, 4, (2, particles, HOURS)).cumsum(axis=2) / 64
    lon = (lon + random.choice([-70, 0, 180]) + 180) % 360 - 180
    parts = np.array([lon, lat + 50, np.zeros_like(lon)])
    for particle in range(1, particles):
        first, last = np.sort(random.choice(HOURS, 2, replace=False))
        parts[2, particle, last] = random.choice([STRANDED, OUTSIDE])
        parts[:, particle, :first] = parts[:, particle, last + 1 :] = NAN
    return Cloud(*parts)


def pick(random, *choices):
    return choices[random.integers(len(choices))]


def cf_times(random, hours):
    unit, per_hour = pick(
        random, ("hours", 1), ("minutes", 60), ("seconds", 3600), ("days", 1 / 24)
    )
    reference = pick(
        random,
        *(
            f"2030-05-01{time}"
            for time in (" 06:00:00", "T06:00:00Z", " 6:00 UTC", " 06:00:00 0:00")
        ),
        *(f"2030-05-01{time}" for time in (" 01:00:00 EST", "T11:30:00+05:30", " 00:00:00 -6:00")),
        "2030-5-1 8:0:0.0 CEST",
    )
    return hours * per_hour, {"units": f"{unit} since {reference}"}


def cf_status(random, status):
    codes, attributes = pick(
        random,
        ([0, 1, 2], {"flag_values": [0, 1, 2], "flag_meanings": "active stranded outside"}),
        ([0, 5, 3], {"flag_values": [0, 3, 5], "flag_meanings": "active outside beached"}),
        ([0, 1, 2], {"flag_values": [0, 1, 2], "flag_meanings": "active ship stranded outside"}),
        ([1, 10, 4], {"flag_masks": [1, 2, 4], "flag_meanings": "active stranded outside"}),
        (
            [4, 5, 2],
            {"flag_masks": [3] * 3, "flag_values": [0, 1, 2], "flag_meanings": "ok ashore gone"},
        ),
    )
    return np.where(
        np.isnan(status), NAN, np.take(codes, np.nan_to_num(status).astype(int))
    ), attributes


def cf_dataset(random, along, lon, lat, status):
    lon = lon % 360 if random.random() < 0.5 else lon
    names = pick(random, ("lon", "lat"), ("longitude", "latitude"), ("a", "b"))
    tracks = xr.Dataset(
        {
            names[0]: (along, lon, {"units": "degrees_east"}),
            names[1]: (along, lat, {"units": "degrees_north"}),
            "status": (along, *cf_status(random, status)),
        },
        attrs={"featureType": "trajectory"},
    )
    tracks["status"].encoding = {"dtype": "int16", "_FillValue": -1}
    packed = {"dtype": "int32", "scale_factor": 1 / 64, "_FillValue": -99999}
    for name in names:
        tracks[name].encoding = pick(random, {}, {"dtype": "f4", "_FillValue": 1e20}, packed)
    return tracks


def saved(random, tracks, folder):
    if random.random() < 0.7:
        tracks.to_netcdf(folder / "drift.nc")
        return "drift.nc"
    tracks.to_zarr(folder / "drift.zarr", zarr_format=pick(random, 2, 3), consolidated=False)
    return "drift.zarr"


def as_arrays(random, cloud, folder):
    along = pick(random, ("trajectory", "time"), ("traj", "obs"), ("particle", "n"), ("p", "q"))
    parts = [*cloud, np.where(np.isnan(cloud.lon), NAN, np.arange(HOURS))]
    *parts, hours = (np.pad(x, [(0, 2), (0, 0)], constant_values=NAN) for x in parts)
    tracks = cf_dataset(random, along, *parts)
    if along[1] == "time" or random.random() < 0.3:
        tracks["time"] = along[1], *cf_times(random, np.arange(HOURS))
    else:
        tracks["time"] = along, *cf_times(random, hours)
    if along[0] == "p":
        tracks["id"] = along[0], np.arange(len(hours)), {"cf_role": "trajectory_id"}
    return saved(random, pick(random, tracks, tracks.transpose()), folder)


def as_ragged_arrays(random, cloud, folder):
    particles, hours, *parts = cloud.rows()
    is_indexed = random.random() < 0.5
    order = random.permutation(len(hours)) if is_indexed else slice(None)
    tracks = cf_dataset(random, "obs", *(part[order] for part in parts))
    tracks["time"] = "obs", *cf_times(random, hours[order])
    if is_indexed:
        tracks["index"] = "obs", particles[order], {"instance_dimension": "trajectory"}
    else:
        tracks["size"] = "trajectory", np.bincount(particles), {"sample_dimension": "obs"}
    return saved(random, tracks, folder)


def as_gnome(random, cloud, folder):
    """It lists a stranded particle at every time, and one that has left the map once more."""
    rows = []
    for hour in range(HOURS):
        for particle, (lon, lat, status) in enumerate(zip(*cloud, strict=True)):
            last = np.flatnonzero(np.isfinite(lon))[-1]
            at = min(hour, last) if status[last] == STRANDED else hour
            if np.isfinite(lon[at]):
                rows.append(
                    (hour, particle + 40, lon[at], lat[at], 3 if status[at] == STRANDED else 2)
                )
            elif hour == last + 1:
                rows.append((hour, particle + 40, 0, 0, 7))
    hours, ids, lon, lat, codes = map(np.array, zip(*rows, strict=True))
    meanings = pick(
        random, "2:in_water 3:on_land 7:off_maps", "2: in_water, 3: on_land, 7: off_maps,"
    )
    variables = {"id": ("data", ids), "longitude": ("data", lon), "latitude": ("data", lat)}
    variables["status_codes"] = "data", codes, {"flag_values": "2 3 7", "flag_meanings": meanings}
    variables["particle_count"] = "time", np.bincount(hours)
    variables["time"] = "time", *cf_times(random, np.arange(HOURS))
    xr.Dataset(variables).to_netcdf(folder / "drift.nc")
    return "drift.nc"


def frame(random, cloud):
    particles, hours, lon, lat, status = cloud.rows()
    zone = pick(random, UTC, timezone(timedelta(hours=-3.5)))
    columns = {
        pick(random, "id", "Particle", "trajectory_id"): particles,
        pick(random, "time", "DateTime"): [
            (DAWN + timedelta(hours=int(h))).astimezone(zone) for h in hours
        ],
        pick(random, "lon", "Longitude (°E)"): lon,
        pick(random, "lat", "LATITUDE"): lat,
        "status": np.take(["active", "On land", "outside"], status.astype(int)),
    }
    return pd.DataFrame(columns).sample(frac=1, random_state=random).iloc[:, random.permutation(5)]


def as_table(random, cloud, folder):
    marks = pick(random, {}, {"sep": ";", "decimal": ","}, {"sep": "\t"})
    frame(random, cloud).to_csv(folder / "drift.csv", index=False, float_format="%.6f", **marks)
    return "drift.csv"


def as_parquet(random, cloud, folder):
    if random.random() < 0.5:
        frame(random, cloud).to_parquet(folder / "drift.parquet")
        return "drift.parquet"
    particles, hours, lon, lat, status = cloud.rows()
    columns = {
        "t": cf_times(random, hours * 1.0),
        "y": (lat.astype("f4"), {"standard_name": "latitude"}),
        "x": (lon.astype("f4"), {"standard_name": "longitude"}),
        "particle_id": (particles, {"cf_role": "trajectory_id"}),
        "status": (status, {"flag_meanings": "active beached outside"}),
    }
    fields = [
        pa.field(n, pa.from_numpy_dtype(x.dtype), metadata=m) for n, (x, m) in columns.items()
    ]
    table = pa.table([x for x, _ in columns.values()], pa.schema(fields, {"parcels_version": "4"}))
    pq.write_table(table, folder / "drift.parquet")
    return "drift.parquet"


@pytest.fixture
def drift(pose):
    def drift(name, horizon=HOURS, **options):
        graph, motion = {"area": name, "cell": 900}, {"tracks": name, **options}
        return pose(graph=graph, prior=None, motion=motion, horizon=horizon)

    return drift


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("write", [as_arrays, as_ragged_arrays, as_gnome, as_table, as_parquet])
def test_any_way_of_writing_tracks_gives_the_same_problem(drift, tmp_path, caplog, write, seed):
    random = np.random.default_rng([seed, len(write.__name__)])
    particles = cloud(random)
    problem = drift(write(random, particles, tmp_path))
    index, expected = VertexIndex(problem.graph), np.full(particles.lon.shape, -1)
    for particle, hour, lon, lat, status in zip(*particles.rows(), strict=True):
        hours = slice(hour, None) if status == STRANDED else hour
        expected[particle, hours] = index[{"lon": lon, "lat": lat}]
    assert problem.motion.places.tolist() == expected.tolist()
    assert list(problem.times) == [DAWN + timedelta(hours=hour) for hour in range(HOURS)]
    assert "end early" not in caplog.text
    assert problem.digest == drift(as_table(random, particles, tmp_path)).digest


@pytest.fixture
def small(drift, tmp_path):
    """Tracks on one spot, with a status of 0, 1 or 2 at each hour, or NaN for no position."""

    def small(status, hours=None, units="hours since 2030-05-01 06:00", flags=None, **options):
        status, along = np.array(status, dtype=float), ("trajectory", "time")
        flags = flags or {"flag_values": [0, 1, 2], "flag_meanings": "active stranded outside"}
        hours = hours or range(status.shape[1])
        variables = {"lon": (along, 0 * status + 4), "lat": (along, 0 * status + 60)}
        variables |= {"status": (along, status, flags), "time": ("time", hours, {"units": units})}
        xr.Dataset(variables).to_netcdf(tmp_path / "drift.nc")
        return drift("drift.nc", **{"horizon": status.shape[1]} | options)

    return small


def there(problem):
    return (problem.motion.places >= 0).astype(int).tolist()


def test_a_backward_run_leaves_nothing_at_the_release(small, caplog):
    problem = small([[0, 0, 0, 0], [NAN, 0, 1, NAN]], hours=[3, 2, 1, 0])
    assert there(problem)[1] == [0, 1, 1, 0]
    assert "backward" in caplog.text


def test_a_particle_that_floats_off_again_does_not_stay(small):
    assert there(small([[0, 0, 0, 0], [1, 0, 2, NAN]]))[1] == [1, 1, 1, 0]


def test_rows_with_no_position_are_no_particles(small, caplog):
    assert small([[0, 0], [NAN, NAN], [NAN, NAN]]).core.prior.tolist() == [1]
    assert "no position for 2 tracks" in caplog.text


@pytest.mark.parametrize(("ended", "last"), [(None, 0), ("vanish", 0), ("stay", 1)])
def test_a_track_that_ends_for_no_reason_is_queried(small, caplog, ended, last):
    problem = small([[0, 0, 0], [0, 0, NAN], [0, 2, NAN]], ended=ended)
    assert [row[-1] for row in there(problem)] == [1, last, 0]
    assert ("1 of its tracks end early" in caplog.text) == (ended is None)


def test_searches_may_follow_the_end_of_the_file_once_nothing_drifts(small):
    assert there(small([[0, 1], [0, 2]], horizon=4)) == [[1, 1, 1, 1], [1, 1, 0, 0]]
    assert there(small([[0, 1]], **{"from": "2030-06-01"})) == [[1, 1]]
    for flags in (None, {"flag_meanings": "moving stranded"}):
        with pytest.raises(InputError, match="its tracks end at"):
            small([[0, 1], [0, 0]], horizon=3, flags=flags)


@pytest.mark.parametrize(
    "options",
    [
        {"units": "hours since 2030-05-01 00:00 CST", "time_zone": "-06:00"},
        {"units": "hours since 2030-05-01 08:00", "time_zone": "Europe/Oslo"},
        {"units": "hours since 2030-05-01 01:00", "time_zone": -5, "from": "2030-05-01T01:00"},
        {"units": "hours since 2030-05-01 06:00 UTC", "time_zone": "EST"},
        {"units": "hours since 2030-05-01 HST", "hours": [-4, -3]},
        {"units": "hours since 2030-05-01T070000+0100"},
        {"units": "hours", "epoch": "2030-05-01T07:00+01:00"},
    ],
)
def test_options_settle_what_the_times_leave_open(small, options):
    assert list(small([[0, 0]], **options).times) == [DAWN, DAWN + timedelta(hours=1)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"units": "hours since 2030-05-01 06:00 CST"}, "'CST' is unknown, or may mean several"),
        ({"units": "hours"}, "no date.* `epoch`"),
        ({"time_zone": "Mars/Olympus"}, "time_zone: write an offset"),
        ({"flags": {"flag_values": [0, 1], "flag_meanings": "active ran ashore"}}, "underscores"),
    ],
)
def test_what_cannot_be_settled_is_refused_by_name(small, options, message):
    with pytest.raises(InputError, match=message):
        small([[0, 0]], **options)


TABLE = """id,time,lon,lat,weight
a,2030-05-01 06:00,4,60,3
a,2030-05-01 07:00,4,60,
b,2030-05-01 06:00,4.1,60,1
"""


def test_a_table_may_weigh_its_tracks_and_part_date_from_time(drift, tmp_path):
    (tmp_path / "t.csv").write_text(TABLE.replace("time", "date,time").replace(" ", ","))
    problem = drift("t.csv", horizon=2, ended="stay")
    assert (problem.core.prior.tolist(), problem.times[0]) == ([0.75, 0.25], DAWN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2030-05-01 07", "01/05/2030 07", "line 3: write the time '01/05/2030 07:00' as"),
        ("07:00", "07:00 PM", "line 3: write the time"),
        ("05-01 07", "13-01 07", "line 3: .* is not a valid time"),
        ("07:00,4,", "06:00,5,", "track 'a' is in two places at 2030-05-01T06:00:00Z"),
        ("b,", ",", "line 4: the track has no name"),
        ("60,\n", "60,2\n", "'a' needs one weight, but has 2 and 3"),
        ("4.1", "4.l", "line 4: '4.l' is not a number"),
        ("id,", "who,", "a header with track, time, lon, lat"),
    ],
)
def test_a_fault_in_a_table_is_named(drift, tmp_path, old, new, message):
    (tmp_path / "t.csv").write_text(TABLE.replace(old, new))
    with pytest.raises(InputError, match=message):
        drift("t.csv", horizon=2)


def test_a_table_by_step_and_vertex_may_have_places_too(pose, tmp_path):
    (tmp_path / "t.csv").write_text("track,step,vertex,time,lon,lat\n1,1,2,2030-05-01,4,60\n")
    problem = pose(graph="path:3", prior=None, motion={"tracks": "t.csv"}, horizon=1)
    assert problem.motion.places.tolist() == [[2]]


@pytest.fixture
def two_tracks(pose, tmp_path):
    """The places of two particles, of which the second ends after an hour."""

    def two_tracks(name="status", meaning="stranded", units="degrees", since="since", **more):
        lon = np.array([[4, 4.01, 4.02], [4.02, 4.01, NAN]])
        along, scale = ("trajectory", "time"), np.radians(1) if units == "radians" else 1
        flags = {"flag_values": [0, 1], "flag_meanings": f"active {meaning}"}
        variables = {
            "lon": (along, lon * scale, {"units": units}),
            "lat": (along, (lon * 0 + 60) * scale, {"units": units}),
            "time": ("time", [0, 1, 2], {"units": f"hours {since} 2030-05-01"}),
            name: (along, [[0, 0, 0], [0, 1, 1]], flags),
        }
        xr.Dataset(variables | more).to_netcdf(tmp_path / "a.nc")
        keys = {"graph": {"area": "a.nc", "cell": 500}, "motion": {"tracks": "a.nc"}}
        return pose(**keys, prior=None, horizon=3).motion.places.tolist()

    return two_tracks


@pytest.mark.parametrize(
    "form",
    [{"name": "Particle_State"}, {"meaning": "grounded"}, {"units": "radians"}, {"since": "After"}],
)
def test_other_words_and_units_give_the_same_tracks(two_tracks, caplog, form):
    assert (two_tracks(**form), caplog.messages) == ([[0, 1, 2], [2, 1, 1]], [])


def test_what_the_tracks_leave_in_doubt(two_tracks, caplog):
    assert two_tracks(meaning="coastline", weight=("trajectory", [3, 1]))[1] == [2, 1, -1]
    assert "`ended: stay`" in caplog.text
    assert "weights are not read" in caplog.text
    with pytest.raises(InputError, match="'lon' is in m"):
        two_tracks(units="m")


def test_an_area_takes_the_options_of_a_table_and_no_others(pose, tmp_path, caplog):
    rows = "# Times are EST\nn!when!X!Y\n1!20300501T0600!4!60\n1!20300501T0700!4.01!60\n"
    (tmp_path / "a.dat").write_text(rows)
    columns = {"track": "n", "time": "when", "lon": "X", "lat": "Y"}
    file = {"file": "a.dat", "delimiter": "!", "columns": columns}
    keys = {"motion": {"tracks": file}, "prior": None, "horizon": 2}
    problem = pose(graph={"area": file, "cell": 500}, **keys)
    assert (problem.motion.places.tolist(), problem.times[0]) == ([[0, 1]], DAWN)
    (message,) = caplog.messages
    assert "says 'Times are EST'" in message
    with pytest.raises(InputError, match="`crs` does not apply to tracks"):
        pose(graph={"area": file | {"crs": 32631}, "cell": 500}, **keys)


def test_a_particle_that_has_gone_is_not_found_where_the_file_leaves_it(pose, tmp_path):
    fates = {"a": "ok evaporated evaporated", "b": "ok missing ok", "c": "ok stranded stranded"}
    rows = [
        f"{name},2030-05-01T0{hour}:00Z,4,60,{status}\n"
        for name, statuses in fates.items()
        for hour, status in enumerate(statuses.split())
    ]
    (tmp_path / "a.csv").write_text("id,time,lon,lat,status\n" + "".join(reversed(rows)))
    keys = {"graph": {"area": "a.csv", "cell": 500}, "motion": {"tracks": "a.csv"}}
    places = pose(**keys, prior=None, horizon=3).motion.places
    assert places.tolist() == [[0, 0, -1], [0, 0, 0], [0, 0, 0]]
