"""Georeferenced priors and pods, and rasters written back."""

import sys

import numpy as np
import pyproj
import pytest
import rasterio
import xarray as xr

from copwin import InputError
from copwin.graphs import coordinates
from copwin.maps import write_raster
from copwin.problem import referenced_files

MAP = np.array([[np.nan, 0.1, 0, 0.05], [0.2, 0, 0.3, 0], [0, 0.25, 0.1, np.nan]])
PRIOR = np.nan_to_num(MAP).ravel()
LAT, LON = [48.35, 48.25, 48.15], [-5.35, -5.25, -5.15, -5.05]
DEGREES = {"x": -5.4, "y": 48.4, "size": 0.1, "crs": "EPSG:4326"}
ARRAY = xr.DataArray(MAP, {"lat": LAT, "lon": LON}, name="poc")


def check_is_the_map(problem):
    assert problem.prior == pytest.approx(PRIOR, abs=1e-6)
    centres = np.array(list(coordinates(problem.graph).values()))
    assert centres == pytest.approx(np.array([(x, y) for y in LAT for x in LON]), abs=1e-5)


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (MAP, {}),
        (np.nan_to_num(MAP, nan=-9999), {"nodata": -9999, "name": "map.asc"}),
        (np.nan_to_num(MAP * 100, nan=255).astype(np.uint8), {"nodata": 255}),
        (MAP[::-1], {"transform": rasterio.Affine(0.1, 0, -5.4, 0, 0.1, 48.1)}),
        (MAP[:, ::-1], {"transform": rasterio.Affine(-0.1, 0, -5, 0, -0.1, 48.4)}),
        (MAP.T, {"transform": rasterio.Affine(0, 0.1, -5.4, -0.1, 0, 48.4)}),
        (MAP, {"x": 354.6, "name": "map.dat"}),
    ],
)
def test_every_way_to_save_a_raster_gives_the_same_map(pose, save, caplog, values, options):
    name = save(values, **DEGREES | options)
    for graph in ["grid:3x4", {"area": name}]:
        check_is_the_map(pose(graph=graph, prior=name))
    assert not caplog.messages


@pytest.mark.parametrize(
    ("array", "encoding"),
    [
        (ARRAY, {}),
        (ARRAY[::-1].T, {"_FillValue": -1.0}),
        (ARRAY.expand_dims("time"), {"dtype": "int16", "scale_factor": 0.05, "_FillValue": 99}),
        (ARRAY.fillna(9.969209968386869e36), {"_FillValue": None, "dtype": "float32"}),
        (ARRAY.assign_coords(lon=ARRAY.lon.astype("f4") + 360), {}),
        (
            ARRAY.rename(lat="j", lon="i").assign_coords(
                j=("j", LAT, {"units": "degrees_north"}), i=("i", LON, {"units": "degrees_east"})
            ),
            {},
        ),
    ],
)
def test_every_way_to_save_a_netcdf_grid_gives_the_same_map(pose, tmp_path, array, encoding):
    array.to_netcdf(tmp_path / "map.nc", encoding={"poc": encoding})
    problem = pose(graph={"area": "map.nc"}, prior="map.nc")
    assert problem.prior == pytest.approx(PRIOR, abs=1e-6)
    assert coordinates(problem.graph)[1] == pytest.approx((LON[1], LAT[0]), abs=1e-4)


def test_a_projected_netcdf_grid_in_kilometres(pose, tmp_path):
    km = {"units": "km"}
    grids = {name: (("y", "x"), PRIOR.reshape(3, 4), {"grid_mapping": "utm"}) for name in "ab"}
    xr.Dataset(
        grids | {"utm": ((), 0, pyproj.CRS(32631).to_cf())},
        {"y": ("y", [2, 1, 0], km), "x": ("x", [500, 501, 502, 503], km)},
    ).to_netcdf(tmp_path / "map.nc")
    with pytest.raises(InputError, match="`variable` beside `file:`, one of a, b"):
        pose(graph={"area": "map.nc"}, prior="map.nc")
    problem = pose(graph={"area": "map.nc"}, pod={"file": "map.nc", "variable": "b"})
    assert problem.pod == pytest.approx(PRIOR)
    assert coordinates(problem.graph)[8] == pytest.approx((3, 0))


def by_sprinkling(graph, values, x, y, size, crs, pieces=120):
    """The mass in each cell, by cutting every pixel into small pieces that fall where they lie."""
    grid = graph.graph["georeference"]
    fine = np.kron(values, np.ones((pieces, pieces)))
    rows, columns = (np.indices(fine.shape) + 0.5) * size / pieces
    to_grid = pyproj.Transformer.from_crs(crs, grid.crs, always_xy=True)
    east, north = to_grid.transform(x + columns, y - rows)
    cell, _, left, _, _, top = grid.transform
    across, down = (east - left) / cell, (top - north) / cell
    cells = np.floor(down).astype(int) * grid.shape[1] + np.floor(across).astype(int)
    return np.bincount(cells.ravel(), fine.ravel(), len(graph)) / fine.sum()


@pytest.mark.parametrize("cell", [1900, 7000])
@pytest.mark.parametrize(
    "place",
    [
        {"x": 4.0, "y": 60.0, "size": 0.05, "crs": "EPSG:4326"},
        {"x": 179.9, "y": -17.0, "size": 0.05, "crs": "EPSG:4326"},
        {"x": -180.1, "y": 52.0, "size": 0.05, "crs": "EPSG:4326"},
        {"x": 5e5, "y": 6.65e6, "size": 3000, "crs": "EPSG:32631"},
        {"x": 5e5, "y": 8.4e6, "size": 6000, "crs": "EPSG:3857"},
        {"x": 1.5e6, "y": 1e5, "size": 3000, "crs": "EPSG:3413"},
    ],
)
def test_mass_is_conserved_and_stays_where_it_was(pose, save, caplog, place, cell):
    values = np.random.default_rng(0).random((4, 5)) ** 3
    name = save(values, **place)
    problem = pose(graph={"area": name, "cell": cell}, prior=name)
    assert np.abs(problem.prior - by_sprinkling(problem.graph, values, **place)).sum() < 0.012
    assert not caplog.messages
    centres, geod = coordinates(problem.graph), pyproj.Geod(ellps="WGS84")
    width = problem.graph.graph["raster_shape"][1]
    for step, bearing in [((0, 1), 90), ((width, 0), 0)]:
        heading, _, metres = geod.inv(*centres[step[0]], *centres[step[1]])
        assert (heading, metres / cell) == (pytest.approx(bearing, abs=1), pytest.approx(1, 0.01))


def test_whole_pixels_are_summed_for_a_prior_and_averaged_for_a_pod(pose, save):
    values = np.random.default_rng(1).random((4, 6))
    blocks = values.reshape(2, 2, 3, 2).mean(axis=(1, 3)).ravel()
    name = save(values)
    problem = pose(graph={"area": name, "cell": 200}, prior=name, pod=name)
    assert problem.pod == pytest.approx(blocks, abs=1e-9)
    assert problem.prior == pytest.approx(blocks / blocks.sum(), abs=1e-9)


def test_rasters_meet_by_place_and_what_misses_is_reported(pose, save, caplog):
    area = {"area": save(np.ones((2, 3)), name="area.tif")}
    shifted = save([[0.1, 0.3], [0.2, 0.4]], x=500_200)
    problem = pose(graph=area, prior=shifted, pod=shifted)
    assert problem.prior == pytest.approx([0, 0, 1 / 3, 0, 0, 2 / 3])
    assert problem.pod == pytest.approx([0, 0, 0.1, 0, 0, 0.2])
    assert "70.00% of its mass is off the map" in caplog.text
    assert "no data for 4 cells" in caplog.text
    with pytest.raises(InputError, match="none of its mass is on the map"):
        pose(graph=area, prior=save(np.ones((2, 2)), x=6e5))


def test_a_raster_in_another_way_of_writing_longitudes(pose, save):
    area = {"area": save(np.ones((1, 4)), 179.8, 0.1, 0.1, "EPSG:4326", "area.tif")}
    western = save([[1.0, 3.0]], -180, 0.1, 0.1, "EPSG:4326")
    assert pose(graph=area, prior=western).prior == pytest.approx([0, 0, 0.25, 0.75], abs=1e-9)


@pytest.mark.parametrize("west", [0, -180])
@pytest.mark.parametrize("cell", [None, 50_000])
def test_a_map_of_the_globe_has_no_seam(pose, save, west, cell):
    halves = np.repeat([[0.25] * 180 + [0.75] * 180], 180, axis=0)
    area = save(np.ones((2, 4)), west - 2, 1, 1, "EPSG:4326", "area.tif")
    globe = save(halves, west, 90, 1, "EPSG:4326")
    problem = pose(graph={"area": area, "cell": cell}, pod=globe)
    assert problem.pod.mean() == pytest.approx(0.5, abs=1e-3)
    assert problem.pod[[0, -1]] == pytest.approx([0.75, 0.25])


def test_a_missing_coordinate_system_is_queried_and_can_be_given(pose, save, caplog):
    name = save(PRIOR.reshape(3, 4), **DEGREES | {"crs": None}, name="map.asc")
    check_is_the_map(pose(graph="king:3x4", prior={"file": name, "crs": 4326}))
    assert not caplog.messages
    check_is_the_map(pose(graph="king:3x4", prior=name))
    assert "taken to be in longitude and latitude" in caplog.text
    assert coordinates(pose(graph="king:3x4", prior=save(MAP, crs=None)).graph) is None


def test_faulty_rasters(pose, save, tmp_path):
    (tmp_path / "cut.tif").write_bytes((tmp_path / save(MAP)).read_bytes()[:60])
    (tmp_path / "cut.nc").write_bytes(b"\x89HDF")
    xr.concat([ARRAY, ARRAY], "time").to_netcdf(tmp_path / "times.nc")
    ARRAY.assign_coords(lat=[1, 2, 4]).to_netcdf(tmp_path / "uneven.nc")
    for prior, message in [
        ("cut.tif", "not readable as GeoTIFF"),
        ("cut.nc", "not readable as NetCDF"),
        ("times.nc", "2 maps along 'time'"),
        ("uneven.nc", "not evenly spaced"),
        (save([MAP, MAP], name="bands.tif"), "give a `band`"),
        (save(MAP - 0.01, name="negative.tif"), "row 1, column 3 has the negative value"),
        ({"file": "map.tif", "variable": "a"}, "applies only to NetCDF"),
        ({"file": "map.tif", "crs": "Mars"}, "not a known coordinate system"),
        ({"file": "map.tif", "crs": 4326}, "not longitudes and latitudes"),
    ]:
        with pytest.raises(InputError, match=message):
            pose(graph={"area": "map.tif", "cell": 200}, prior=prior)


def test_without_the_extra_the_message_says_what_to_install(pose, save, monkeypatch):
    name = save(MAP)
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(InputError, match=r"the extra copwin\[maps\]"):
        pose(graph="grid:3x4", prior=name)


def test_a_written_raster_lies_where_the_map_does(pose, save, tmp_path):
    name = save(MAP, **DEGREES)
    graph = pose(graph={"area": name, "cell": 5000}).graph
    write_raster(graph, np.arange(len(graph)), tmp_path / "out.tif")
    with rasterio.open(tmp_path / "out.tif") as raster:
        project = pyproj.Transformer.from_crs(4326, raster.crs, always_xy=True).transform
        found = raster.sample([project(*centre) for centre in coordinates(graph).values()])
        assert np.ravel(list(found)).tolist() == list(graph)


def test_the_files_beside_a_raster_count_as_read(save, tmp_path):
    content = {"graph": {"area": save(MAP, name="a.asc"), "mask": "m.tif"}, "pod": {"file": "p.nc"}}
    names = {file.name for file in referenced_files(content, base=tmp_path)}
    assert names >= {"a.asc", "a.prj", "m.tif", "p.nc"}
