"""Each file is read back by a library that had no part in writing it: gpxpy, or GDAL."""

import json
from datetime import timedelta
from itertools import pairwise

import gpxpy
import numpy as np
import pyogrio.raw
import pytest
import rasterio.warp
import shapely
from plan_cases import AREA_PLAN, NAMES, NOON, on_an_area, on_grid, on_the_earth, with_odd_names

from copwin import InputError, Problem, solve
from copwin.plans import write_geojson, write_gpx, write_kml

CELLS = [[0, 1, 1, 5], [11, 7, 6]]
MINUTES = [[-10, 0, 10, 20], [-10, 10, 20]]


def centres(cells):
    rows, columns = np.divmod(cells, 4)
    x, y = 500_500 + 1000 * columns, 6_649_500 - 1000 * rows
    return np.transpose(rasterio.warp.transform("EPSG:32631", "EPSG:4326", x, y))


def features(file, layer=None):
    about, _, shapes, columns = pyogrio.raw.read(file, layer=layer, datetime_as_string=True)
    return shapely.from_wkb(shapes), dict(zip(about["fields"], columns, strict=True))


def assert_on(shapes, cells):
    np.testing.assert_allclose(shapely.get_coordinates(shapes), centres(cells), rtol=0, atol=1e-7)


def gpx_routes(problem, plan, folder):
    write_gpx(problem, plan, folder / "plan.gpx")
    return gpxpy.parse((folder / "plan.gpx").read_text("utf-8")).routes


def test_gpx_has_the_start_and_each_search_with_its_time(tmp_path):
    routes = gpx_routes(on_an_area(tmp_path), AREA_PLAN, tmp_path)
    for route, cells, minutes in zip(routes, CELLS, MINUTES, strict=True):
        assert_on(shapely.points([(p.longitude, p.latitude) for p in route.points]), cells)
        assert [(p.time - NOON) / timedelta(minutes=1) for p in route.points] == minutes
    assert [point.type for point in routes[0].points] == ["start", "done", "search", "search"]
    assert [point.name for point in routes[1].points] == ["S2-start", "S2-2", "S2-3"]


def test_geojson_has_a_line_for_each_searcher_and_then_the_searches(tmp_path):
    write_geojson(on_an_area(tmp_path), AREA_PLAN, tmp_path / "plan.geojson")
    shapes, fields = features(tmp_path / "plan.geojson")
    for line, cells in zip(shapes[:2], CELLS, strict=True):
        assert_on(line, cells)
    assert_on(shapes[2:], [1, 1, 5, 7, 6])
    assert fields["searcher"].tolist() == [1, 2, 1, 1, 1, 2, 2]
    assert (16 * fields["gain"]).tolist() == [5, 3, 2, 1, 2, 2, 1]
    assert (fields["start_time"][0], fields["time"][-1]) == (
        "2025-03-01T11:50:00Z",
        "2025-03-01T12:20:00Z",
    )


def test_kml_has_a_folder_for_each_searcher(tmp_path):
    write_kml(on_an_area(tmp_path), AREA_PLAN, tmp_path / "plan.kml")
    for number, (cells, minutes) in enumerate(zip(CELLS, MINUTES, strict=True), start=1):
        shapes, fields = features(tmp_path / "plan.kml", f"Searcher {number}")
        assert_on(shapes[0], cells)
        assert_on(shapes[1:], cells)
        times = [f"{NOON + timedelta(minutes=each):%FT%TZ}" for each in minutes]
        assert fields["timestamp"][1:].tolist() == times


def test_a_lone_route_begins_at_the_start_that_fits(tmp_path):
    write_geojson(with_odd_names(), NAMES, tmp_path / "plan.geojson")
    route, *points = json.loads((tmp_path / "plan.geojson").read_text())["features"]
    assert route["geometry"]["coordinates"] == [[lon, 50 + lon] for lon in range(1, 6)]
    assert route["properties"] == {"start": "port", "value": 0.5}
    assert points[3]["properties"] == {"step": 4, "vertex": NAMES[3], "gain": 0.125, "total": 0.5}


def test_a_route_begins_at_the_start_that_the_plan_names(tmp_path):
    graph = on_the_earth("abc", range(3))
    keys = {"prior": {"b": 1}, "pod": 1, "motion": {"stay": 1}, "horizon": 1}
    either, only_a, only_c = (Problem(graph, start=s, **keys) for s in (["a", "c"], "a", "c"))
    from_c = solve(only_c, method="greedy")
    for problem, plan, start in [
        (either, ["b"], "a"),
        (either, {"path": ["b"], "start": "c"}, "c"),
        (either, from_c, "c"),
        (only_a, from_c, "a"),
    ]:
        assert gpx_routes(problem, plan, tmp_path)[0].points[0].description == start


def test_names_stay_text_and_times_are_not_made_up(tmp_path):
    names = ["]]></desc>", "a\x01b", *NAMES]
    keys = {"prior": "uniform", "pod": 1, "motion": {"stay": 1}, "horizon": 5}
    problem = Problem(on_the_earth(names, [1e-7] * 6), start=names[0], **keys)
    written = [names[0], "a\ufffdb", *NAMES]
    (route,) = gpx_routes(problem, names[1:], tmp_path)
    assert [(p.description, p.time) for p in route.points] == [(name, None) for name in written]
    assert 'lon="0.0000001"' in (tmp_path / "plan.gpx").read_text("utf-8")
    write_kml(problem, names[1:], tmp_path / "plan.kml")
    assert features(tmp_path / "plan.kml", "Searcher 1")[1]["vertex"][1:].tolist() == written


@pytest.mark.parametrize(
    ("longitudes", "parts"),
    [
        ([179, -179], [[179, 180], [-180, -179]]),
        ([-179, 177, -179], [[-179, -180], [180, 177, 180], [-180, -179]]),
        ([179, -180, -179], [[179, 180], [-180, -179]]),
        ([-179, 180, -179], [[-179, -180, -179]]),
        ([180, -179], [[-180, -179]]),
        ([180, -180], [[180, 180]]),
        ([-1, 1], [[-1, 1]]),
    ],
)
def test_a_line_is_cut_at_the_antimeridian(longitudes, parts, tmp_path):
    path = list(range(1, len(longitudes)))
    keys = {"start": 0, "prior": "uniform", "pod": 1, "motion": {"stay": 1}, "horizon": len(path)}
    problem = Problem(on_the_earth([0, *path], longitudes), **keys)
    for write, name in ((write_geojson, "plan.geojson"), (write_kml, "plan.kml")):
        write(problem, path, tmp_path / name)
        lines = shapely.get_parts(features(tmp_path / name)[0][0])
        assert [list(line.xy[0]) for line in lines] == parts
        assert all(a.xy[1][-1] == b.xy[1][0] for a, b in pairwise(lines))
    assert all(-180 <= p.longitude < 180 for p in gpx_routes(problem, path, tmp_path)[0].points)


def test_an_area_may_lie_across_the_antimeridian(tmp_path):
    problem = on_an_area(tmp_path, crs="EPSG:4326", corner=(179, -16), cell=0.5)
    write_geojson(problem, [[1, 6, 7], [10, 9, 9]], tmp_path / "plan.geojson")
    assert features(tmp_path / "plan.geojson")[0][0].wkt == (
        "MULTILINESTRING ((179.25 -16.25, 179.75 -16.25, 180 -16.5), "
        "(-180 -16.5, -179.75 -16.75, -179.25 -16.75))"
    )


@pytest.mark.parametrize("write", [write_geojson, write_gpx, write_kml])
def test_a_route_needs_a_place_on_the_earth(write, tmp_path):
    with pytest.raises(InputError, match="longitude and latitude"):
        write(on_grid("2x2", 1), [1], tmp_path / "plan")
    assert not list(tmp_path.iterdir())
