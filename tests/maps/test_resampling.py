"""Resampling conserves mass, puts it where it was, and notices if it does not."""

from pathlib import Path

import numpy as np
import pytest
import shapely

from copwin import InputError
from copwin.maps import Grid, _resampling, mass_on, mean_on
from copwin.maps._grid import transformer
from copwin.maps._overlaps import aligned_overlaps, overlaps, projected_overlaps

FILE = Path("map.tif")


def matrix(batches, target, source):
    """The share of each pixel and of each cell that the two have in common."""
    shares = np.zeros((2, np.prod(source.shape), np.prod(target.shape)))
    for met in batches:
        np.add.at(shares[0], (met.pixels, met.cells), met.of_pixel)
        np.add.at(shares[1], (met.pixels, met.cells), met.of_cell)
    return shares


def squares(grid):
    rows, columns = np.indices(grid.shape).reshape(2, -1, 1)
    corners = grid.xy(rows + np.array([0, 0, 1, 1]), columns + np.array([0, 1, 1, 0]))
    return shapely.polygons(np.stack(corners, axis=-1))


@pytest.mark.parametrize("seed", range(20))
def test_the_areas_are_those_that_shapely_finds(seed):
    rng = np.random.default_rng(seed)

    def grid(turn):
        width, height = rng.choice([1, 2, 0.3, 3.7], 2) * rng.choice([1, -1], 2)
        cos, sin = np.cos(turn), np.sin(turn)
        a, b, d, e = width * cos, -height * sin, width * sin, height * cos
        return Grid(None, (a, b, -2 * (a + b), d, e, -2 * (d + e)), tuple(rng.integers(3, 7, 2)))

    target, source = (grid(rng.random() * 6 * (seed % 2)) for _ in range(2))
    pixels, cells = squares(source)[:, None], squares(target)
    common = shapely.area(shapely.intersection(pixels, cells))
    expected = np.array([common / shapely.area(pixels), common / shapely.area(cells)])
    ways = [projected_overlaps(target, source, None), aligned_overlaps(target, source)]
    for batches in ways[: 2 - seed % 2]:
        assert matrix(batches, target, source) == pytest.approx(expected, abs=1e-9)


def around(rng, crs, lon, lat, metres, cells):
    """A grid about this wide, with the point in its middle."""
    x, y = transformer("EPSG:4326", crs).transform(lon, lat)
    width = height = metres / cells
    if crs == "EPSG:4326":
        x, height = x + 360 * rng.integers(2) * (x < 0), height / 111e3
        width = height / np.cos(np.radians(lat))
    elif crs == "EPSG:3857":
        width = height = width / np.cos(np.radians(lat))
    place = width, 0, x - width * cells / 2, 0, -height, y + height * cells / 2
    return Grid(crs, place, (cells, cells))


def sprinkled(target, source, mass, pieces=60):
    """The slow way: cut each pixel into small pieces, which fall where their middles lie."""
    fine = np.kron(mass, np.ones((pieces, pieces))) / pieces**2
    lon, lat = source.lon_lat(*(np.indices(fine.shape).reshape(2, -1) + 0.5) / pieces).T
    return np.bincount(target.cells_at(lon, lat), fine.ravel(), np.prod(target.shape))


@pytest.mark.parametrize("seed", range(40))
def test_any_two_systems_anywhere_conserve_mass(caplog, seed):
    rng = np.random.default_rng(seed)
    lon, lat = rng.choice([179.99, -179.99, 0.01, 77.7]), rng.choice([-40, 0.01, 60, 80])
    utm = f"EPSG:{32601 + int((lon + 180) // 6)}"
    systems = ["EPSG:4326", "EPSG:3857", utm, f"+proj=laea +lon_0={lon + 20} +lat_0={lat}"]
    first, second = map(str, rng.choice(systems, 2))
    source = around(rng, first, lon, lat, 20e3, rng.integers(1, 6))
    target = around(rng, second, lon, lat, 32e3, rng.integers(2, 10))
    mass = rng.random(source.shape)
    pooled = mass_on(target, source, mass, FILE).ravel()
    assert pooled.sum() == pytest.approx(mass.sum(), rel=1e-9)
    assert np.abs(pooled - sprinkled(target, source, mass)).sum() < 0.04 * mass.sum()
    assert not caplog.messages
    inner = around(rng, second, lon, lat, 12e3, 4)
    means, known = mean_on(inner, source, np.full(source.shape, 0.7), FILE)
    assert (means, known) == (pytest.approx(0.7), pytest.approx(1))


POLAR = Grid("EPSG:3413", (2e4, 0, -1.1e5, 0, -2e4, 1.05e5), (11, 11))
CAP = Grid("EPSG:4326", (10, 0, -180, 0, -0.25, 90), (3, 36))
WIDER_CAP = Grid("EPSG:4326", (10, 0, 0, 0, -0.25, 90), (8, 36))


@pytest.mark.parametrize(("target", "source"), [(POLAR, CAP), (WIDER_CAP, POLAR)])
def test_mass_is_conserved_around_a_pole(target, source):
    mass = np.random.default_rng(0).random(source.shape)
    pooled = mass_on(target, source, mass, FILE).ravel()
    assert pooled.sum() == pytest.approx(mass.sum(), rel=1e-9)
    assert np.abs(pooled - sprinkled(target, source, mass, 40)).sum() < 0.01 * mass.sum()


def test_the_far_side_of_the_globe_stays_off_a_small_map(caplog):
    globe = Grid("EPSG:4326", (30, 0, 0, 0, -30, 90), (6, 12))
    target = Grid("+proj=laea +lon_0=0 +lat_0=45", (100, 0, -200, 0, -100, 100), (2, 4))
    values = np.arange(72.0).reshape(6, 12)
    assert mean_on(target, globe, values, FILE)[0][0] == pytest.approx([23, 23, 12, 12])


@pytest.mark.parametrize("factor", [0.99, 1.01])
def test_mass_that_resampling_loses_is_not_called_off_the_map(monkeypatch, factor):
    def faulty(*grids):
        return (met._replace(of_pixel=met.of_pixel * factor) for met in overlaps(*grids))

    monkeypatch.setattr(_resampling, "overlaps", faulty)
    with pytest.raises(InputError, match=r"would change its mass on the map by 1\.00%"):
        mass_on(POLAR, CAP, np.ones(CAP.shape), FILE)


def test_no_data_counts_as_zero_over_its_part_of_a_cell(pose, save, caplog):
    area = {"area": save(np.ones((1, 2)), name="area.tif")}
    holes = save([[0.8, -1, 0.4], [-1, -1, 0.4]], size=50, nodata=-1)
    assert pose(graph=area, pod=holes).pod == pytest.approx([0.2, 0.2])
    assert "no data for 2 cells of the map (2 only in part)" in caplog.text


def test_cells_that_overhang_the_areas_raster_keep_its_pod_and_its_walls(pose, save, caplog):
    name, wall = save(np.full((4, 4), 0.6)), save(np.tile([0, 0, 0, 1.0], (4, 1)), name="m.tif")
    problem = pose(graph={"area": name, "cell": 300, "mask": wall}, pod=name, prior={0: 1})
    assert problem.pod == pytest.approx(0.6)
    assert problem.neighbours(0).tolist() == [0, 2]
    assert not caplog.messages
