"""GeoJSON polygons as an area, a mask and a prior, and strict masks."""

import json
from itertools import product

import numpy as np
import pyproj
import pytest
import shapely

from copwin import InputError
from copwin.graphs import closed_cells, coordinates, raster_shape
from copwin.problem import score


@pytest.fixture
def geojson(tmp_path):
    def geojson(content, name="shape.geojson", encoding="utf-8"):
        content = getattr(content, "__geo_interface__", content)
        (tmp_path / name).write_text(json.dumps(content), encoding=encoding)
        return name

    return geojson


def projected(shape, source, target):
    project = pyproj.Transformer.from_crs(source, target, always_xy=True).transform
    return shapely.transform(shape.segmentize(20), lambda xy: np.column_stack(project(*xy.T)))


def collection(*shapes):
    features = [
        {"type": "Feature", "properties": {}, "geometry": shape and shape.__geo_interface__}
        for shape in shapes
    ]
    return {"type": "FeatureCollection", "features": features}


@pytest.mark.parametrize("seed", range(12))
def test_any_way_of_writing_polygons_covers_the_same_cells(pose, save, geojson, seed):
    rng = np.random.default_rng(seed)
    # The second area lies across the antimeridian.
    crs, west, north = [(32631, 5e5, 6.65e6), (32760, 819_000, 8.118e6)][seed % 2]
    corners = rng.random((2, 5, 2)) * [800, -600] + [west, north]
    first, second = shapely.convex_hull(shapely.multipoints(corners))
    first -= first.centroid.buffer(60)
    rows, columns = np.indices((6, 8)).reshape(2, -1) * 100
    cells = shapely.box(west + columns, north - rows - 100, west + columns + 100, north - rows)
    cover = shapely.area(shapely.intersection(cells, first | second)) / 1e4
    in_degrees = [projected(shape, crs, 4326) for shape in (first, second)]
    in_degrees = shapely.transform(
        in_degrees, lambda xy: np.column_stack([xy[:, 0] % 360, xy[:, 1]])
    )
    named = {"crs": {"type": "name", "properties": {"name": f"urn:ogc:def:crs:EPSG::{crs}"}}}
    files = [
        {"file": geojson(collection(*in_degrees, None), "a.json", "utf-8-sig")},
        {"file": geojson(shapely.force_3d(shapely.union_all(in_degrees)).reverse(), "b.geojson")},
        {"file": geojson(collection(first, second) | named, "c.geojson")},
        {"file": geojson(shapely.GeometryCollection([first, second]), "d.txt"), "crs": crs},
    ]
    area = {"area": save(np.ones((6, 8)), west, north, crs=f"EPSG:{crs}")}
    for file in files:
        assert pose(graph=area, prior=file).prior == pytest.approx(cover / cover.sum(), abs=1e-6)
    rules = [({}, cover >= 0.5), ({"strict": True}, cover > 0), ({"outside": True}, cover <= 0.5)]
    for file, (options, closed) in zip(files, rules, strict=False):
        problem = pose(graph=area | {"mask": file | options}, start=int(closed.argmin()))
        assert closed_cells(problem.graph).tolist() == closed.tolist()


def test_polygons_along_the_sides_of_cells_close_no_neighbour(pose, save, geojson):
    closed = np.random.default_rng(0).random((7, 9)) < 0.4
    closed[0, 0] = False
    y, x = np.multiply(np.nonzero(closed), [[-100], [100]]) + np.array([[6.65e6], [5e5]])
    squares = shapely.union_all(shapely.box(x, y - 100, x + 100, y))
    mask = {"file": geojson(squares), "crs": 32631, "strict": True}
    problem = pose(graph={"area": save(np.ones((7, 9))), "mask": mask})
    assert closed_cells(problem.graph).tolist() == closed.ravel().tolist()


def test_an_area_holds_its_polygons(pose, geojson):
    halves = shapely.box(179.99, 0, 180, 0.01), shapely.box(-180, 0, -179.98, 0.01)
    name = geojson(collection(*halves))
    problem = pose(graph={"area": name, "cell": 500}, prior=name)
    assert raster_shape(problem.graph) == (3, 7)
    assert coordinates(problem.graph)[10] == pytest.approx((-179.995, 0.005), abs=1e-6)
    assert problem.prior[10] == pytest.approx(500**2 / (3339.6 * 1105.7), rel=1e-3)


def test_a_prior_that_reaches_off_the_map_says_so(pose, save, geojson, caplog):
    prior = {"file": geojson(shapely.box(500_050, 6e6, 6e5, 7e6)), "crs": 32631}
    assert pose(graph={"area": save([[1.0, 1]])}, prior=prior).prior == pytest.approx(
        [1 / 3, 2 / 3]
    )
    assert "it reaches off the map" in caplog.text


def test_a_coastline_of_the_whole_world_masks_a_small_area(pose, save, geojson):
    land = [shapely.box(3, -80, 170, 85), shapely.box(-180, -90, 180, -85)]
    land.append(shapely.box(-179, -70, -100, 70))
    area = {"area": save(np.ones((1, 4)), x=499_800), "mask": geojson(collection(*land))}
    for strict in (False, True):
        mask = {"file": area["mask"], "strict": strict}
        assert closed_cells(pose(graph=area | {"mask": mask}).graph).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("seed", range(5))
def test_no_move_touches_what_a_strict_mask_covers(pose, save, seed):
    pixels = np.random.default_rng(seed).random((18, 21)) < 0.03
    pixels[:3, :3] = False
    mask = {"file": save(pixels.astype("u1"), size=100 / 3, name="m.tif"), "strict": True}
    problem = pose(graph={"area": save(np.ones((6, 7))), "mask": mask})
    rows, columns = np.nonzero(pixels.reshape(6, 3, 7, 3).any(axis=(1, 3)))
    closed = shapely.union_all(shapely.box(columns - 0.5, rows - 0.5, columns + 0.5, rows + 0.5))
    for tail, head in product(range(42), repeat=2):
        move = shapely.LineString([divmod(tail, 7)[::-1], divmod(head, 7)[::-1]])
        if tail != head:
            assert problem.moves[tail, head] == (move.length < 1.5 and move.disjoint(closed))


def test_a_gap_at_a_corner_is_open_with_a_warning_unless_the_mask_is_strict(pose, save, caplog):
    area = {"area": save(np.ones((3, 3))), "mask": save(np.eye(3)[::-1], name="m.tif")}
    keys = {"prior": {8: 1}, "horizon": 3}
    assert score(pose(graph=area, **keys), [1, 5, 8]) == 0.5
    assert "in 2 places a searcher can pass between two closed cells" in caplog.text
    with pytest.raises(InputError, match="step 2: "):
        score(pose(graph=area | {"mask": {"file": "m.tif", "strict": True}}, **keys), [1, 5, 8])


def test_doubtful_polygons(pose, geojson, caplog):
    bow = shapely.Polygon([(0, 0), (0.02, 0.02), (0.02, 0), (0, 0.02)])
    name = geojson(collection(bow, shapely.Point(5, 5)))
    prior = pose(graph={"area": name, "cell": 500}, prior=name).prior.reshape(5, 5)
    assert prior == pytest.approx(prior[:, ::-1], abs=1e-6)
    assert "Self-intersection" in caplog.text
    assert "type Point are left out" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (shapely.LineString([(0, 0), (1, 1)]), "no polygon, and its LineString have no area"),
        ({"type": "POLYGON", "coordinates": []}, "'POLYGON' is no type of geometry"),
        (collection(), "holds no polygon"),
        (shapely.box(5e5, 6e6, 6e5, 7e6), "give its `crs`"),
        (shapely.box(30, 120, 31, 121), "swap them"),
        (shapely.box(-179, 0, 179, 1), "antimeridian"),
        ({"type": "Polygon", "coordinates": [[[0, 0], [1, 1]]]}, "not valid GeoJSON"),
        ({"type": "Polygon", "coordinates": [[[0, 0], [1, "a"], [1, 0]]]}, "not valid GeoJSON"),
        ({"type": "Polygon", "coordinates": [[[0, 0], [1, np.nan], [1, 0]]]}, "not a finite"),
        ({"features": [{"geometry": {"rings": []}}]}, "not valid GeoJSON: 'type' is missing"),
    ],
)
def test_faulty_polygons(pose, geojson, content, message):
    with pytest.raises(InputError, match=message):
        pose(graph={"area": geojson(content), "cell": 1000})
