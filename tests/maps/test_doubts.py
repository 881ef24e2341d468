"""What a map leaves in doubt gets a warning, and what is not read is refused by name."""

import json

import numpy as np
import pyproj
import pytest
import rasterio
import shapely
import xarray as xr
from rasterio.control import GroundControlPoint

from copwin import InputError
from copwin.graphs import coordinates
from copwin.maps import write_raster
from copwin.problem import referenced_files

DEGREES = {"lat": [1.0, 0.0], "lon": [0.0, 1.0]}
ROTATED = {"grid_mapping_name": "rotated_latitude_longitude"}
ROTATED |= {"grid_north_pole_latitude": 40.0, "grid_north_pole_longitude": -170.0}
POLAR = {"grid_mapping_name": "polar_stereographic", "standard_parallel": 60.0}
POLAR |= {"straight_vertical_longitude_from_pole": 0.0, "latitude_of_projection_origin": 90.0}


@pytest.fixture
def netcdf(tmp_path):
    def netcdf(mapping, x, y, units, **others):
        axes = {name: (name, line, {"units": units}) for name, line in {"x": x, "y": y}.items()}
        poc = ("y", "x"), np.ones((len(y), len(x))), {"grid_mapping": "crs"}
        xr.Dataset({"poc": poc, "crs": ((), 0, mapping)} | others, axes).to_netcdf(
            tmp_path / "a.nc"
        )
        return {"area": "a.nc"}

    return netcdf


@pytest.mark.parametrize(("kind", "by_default"), [("u1", "nan"), ("u2", 65535)])
def test_the_largest_number_of_a_type_may_be_a_value(pose, tmp_path, caplog, kind, by_default):
    top = np.iinfo(kind).max
    values = np.array([[top, top - 5], [0, 5]], kind)
    xr.DataArray(values, DEGREES, name="poc").to_netcdf(tmp_path / "a.nc")
    priors = {
        code: pose(graph="grid:2x2", prior={"file": "a.nc", "nodata": float(code)}).prior.tolist()
        for code in (top, "nan")
    }
    assert (priors[top][0], priors["nan"][0], caplog.messages) == (0, pytest.approx(0.5), [])
    assert pose(graph="grid:2x2", prior="a.nc").prior.tolist() == priors[by_default]
    (message,) = caplog.messages
    assert f"`nodata: {top}`" in message


def test_a_no_data_code_of_a_packed_raster(pose, save, tmp_path, caplog):
    with rasterio.open(tmp_path / save(np.uint8([[255, 100], [1, 50]])), "r+") as raster:
        raster.scales = [0.01]

    def gaps(code):
        prior = pose(graph="grid:2x2", prior={"file": "map.tif", "nodata": code}).prior
        return np.flatnonzero(prior == 0).tolist()

    assert (gaps(255), gaps(2.55), caplog.messages) == ([0], [0], [])
    assert (gaps(None), gaps(1)) == ([], [2])
    assert "give `nodata: 255`" in caplog.messages[0]
    assert "for the value 1, give 100" in caplog.messages[1]


def test_a_pod_in_percent(pose, tmp_path):
    array = xr.DataArray([[1, 50], [0, 100]], DEGREES, name="pod", attrs={"units": "%"})
    array.to_netcdf(tmp_path / "a.nc")
    assert pose(graph={"area": "a.nc"}, pod="a.nc").pod.tolist() == [0.01, 0.5, 0, 1]


def test_cell_bounds_and_coordinates_that_are_no_dimensions(pose, tmp_path):
    variables = {"poc": (("j", "i"), [[1.0, 1.0]]), "lat": ("j", [50.0], {"bounds": "south"})}
    variables |= {"lon": ("i", [3.0, 4.0], {"bounds": "west"})}
    variables |= {"south": (("j", "two"), [[50.0, 52]]), "west": (("i", "two"), [[3.0, 4], [4, 5]])}
    xr.Dataset(variables).to_netcdf(tmp_path / "a.nc")
    assert coordinates(pose(graph={"area": "a.nc"}).graph) == {0: (3.5, 51), 1: (4.5, 51)}


def test_a_false_easting_in_metres_on_an_axis_in_kilometres(pose, netcdf, caplog):
    utm = {key: value for key, value in pyproj.CRS(32631).to_cf().items() if key != "crs_wkt"}
    graph = pose(graph=netcdf(utm, [500, 501], [0, -1], "km")).graph
    assert coordinates(graph)[0] == pytest.approx((3, 0))
    assert "false_easting is too large to be in km" in caplog.text
    caplog.clear()
    graph = pose(graph={"area": {"file": "a.nc", "crs": "+proj=utm +zone=32 +units=km"}}).graph
    assert (coordinates(graph)[0], caplog.messages) == (pytest.approx((9, 0)), [])
    pose(graph=netcdf(utm, [5e5, 501e3], [0, -1e3], "paces"))
    assert "'x' is in 'paces', which is no unit" in caplog.text


@pytest.mark.parametrize(
    ("figure", "message"),
    [(None, "no shape of the Earth"), ("+R=6371000", "cells away from its own"), ("", None)],
)
def test_a_projected_grid_is_held_to_its_own_longitudes(pose, netcdf, caplog, figure, message):
    x, y, fields = [0.0, 800, 1600], [-3e6, -3.0008e6], {}
    if figure is not None:
        project = pyproj.Proj(f"+proj=stere +lat_0=90 +lat_ts=60 {figure or '+datum=WGS84'}")
        lon, lat = project(*np.meshgrid(x, y), inverse=True)
        fields = {"lon": (("y", "x"), lon), "lat": (("x", "y"), lat.T)}
    pose(graph=netcdf(POLAR, x, y, "m", **fields), prior="a.nc")
    assert [message in text for text in caplog.messages] == [True] * bool(message)


def test_a_time_that_is_not_there(pose, tmp_path):
    times = {"time": np.array(["2030-01-01T00", "2030-01-01T06"], "M8[ns]")}
    xr.DataArray(np.ones((2, 2, 2)), times | DEGREES, name="poc").to_netcdf(tmp_path / "a.nc")
    for options, message in [
        ({}, "2 maps along 'time'; pick one"),
        ({"time": "2030-01-01T05:00Z"}, "the nearest is 2030-01-01T06:00:00Z"),
        ({"time": "noon"}, "write a time such as"),
        ({"band": 3}, "it has 2 along 'time'"),
    ]:
        with pytest.raises(InputError, match=message):
            pose(graph="grid:2x2", prior={"file": "a.nc"} | options)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("1 2 3\n4 5 6\n7 8 9", "it has 9 values, but nrows 2 and ncols 3 make 6"),
        ("1 2 3\n4 5", "it has 5 values"),
        ("1 2 3\n4 1O 6", "line 7 has '1O'"),
        ("1,2,3\n4,5,6", "line 6 has '1,2,3'"),
    ],
)
def test_an_ascii_grid_must_have_its_count_of_numbers(pose, tmp_path, values, message):
    header = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n"
    (tmp_path / "a.asc").write_text(header + values)
    with pytest.raises(InputError, match=message):
        pose(graph="grid:2x3", prior="a.asc")


def test_what_is_not_read_is_refused_by_name(pose, save, netcdf, tmp_path):
    corners = [(0, 0, 0, 0), (0, 2, 200, 0), (2, 0, 0, -200), (2, 2, 900, -900)]
    points = [GroundControlPoint(*corner) for corner in corners]
    field = ("j", "i"), np.eye(2)
    xr.Dataset({"poc": field, "lon": field, "lat": field}).to_netcdf(tmp_path / "bent.nc")
    netcdf(POLAR, [0, 0.1], [0, 0.1], "rad")
    (tmp_path / "a.shp").write_bytes(b"\0\0\x27\x0a" + bytes(96))
    (tmp_path / "a.kml").write_text('<?xml version="1.0"?>\n<kml></kml>')
    for name, message in [
        (save(np.ones((2, 2)), transform=None, gcps=points), "control points lie on no regular"),
        ("bent.nc", "curvilinear"),
        ("a.nc", "in radians"),
        ("a.shp", "it is a shapefile, which is not read"),
        ("a.kml", "it is KML"),
    ]:
        for keys in ({"graph": {"area": name}}, {"graph": "grid:2x2", "prior": name}):
            with pytest.raises(InputError, match=message):
                pose(**keys)


def test_a_written_raster_keeps_a_rotated_pole_and_nothing_of_the_last(
    pose, netcdf, save, tmp_path
):
    rotated = pose(graph=netcdf(ROTATED, [0, 0.1], [0.1, 0], "degrees")).graph
    assert coordinates(rotated)[2] == pytest.approx((10, 50))
    for graph in (rotated, pose(graph={"area": save(np.ones((2, 2)))}).graph):
        (tmp_path / "out.tif.OVR").write_bytes(b"old")
        write_raster(graph, range(4), tmp_path / "out.tif")
        again = pose(graph={"area": "out.tif"}).graph
        assert coordinates(again)[2] == pytest.approx(coordinates(graph)[2])
    assert [file.name for file in tmp_path.glob("out*")] == ["out.tif"]


def test_every_file_that_gdal_reads_beside_a_raster_counts_as_read(tmp_path):
    names = {"a.tiff", "a.PRJ", "a.TFW", "a.tiffw", "a.tab", "a.tiff.aux.xml", "A.tiff.MSK"}
    for name in names | {"b.prj", "a.txt"}:
        (tmp_path / name).touch()
    assert {file.name for file in referenced_files({"pod": "a.tiff"}, base=tmp_path)} == names


CONE = {"standard_parallel": 63.0, "longitude_of_central_meridian": 15.0}
CONE |= {"latitude_of_projection_origin": 50.0}
SWISS = "somerc +lat_0=47 +lon_0=7"
SPHERE = {"earth_radius": 6371e3}
ORIGIN = {"latitude_of_projection_origin": 52.0, "longitude_of_central_meridian": 10.0}


@pytest.mark.parametrize(
    ("name", "parameters", "proj"),
    [
        ("lambert_conformal_conic", CONE, "lcc +lat_1=63 +lat_2=63 +lat_0=50 +lon_0=15"),
        ("albers_conical_equal_area", CONE, "aea +lat_1=63 +lat_2=63 +lat_0=50 +lon_0=15"),
        ("lambert_azimuthal_equal_area", ORIGIN, "laea +lat_0=52 +lon_0=10"),
        (
            "transverse_mercator",
            {"longitude_of_projection_origin": 9.0, "scale_factor_at_projection_origin": 0.9},
            "tmerc +lon_0=9 +k=0.9",
        ),
        ("oblique_mercator", {"proj4": f"+proj={SWISS} +R=6371000"}, SWISS),
        (
            "polar_stereographic",
            {"longitude_of_projection_origin": 9.0, "standard_parallel": 60.0},
            "stere +lat_0=90 +lat_ts=60 +lon_0=9",
        ),
    ],
)
def test_every_parameter_of_a_grid_mapping_counts(pose, netcdf, caplog, name, parameters, proj):
    mapping = {"grid_mapping_name": name} | parameters | SPHERE
    graph = pose(graph=netcdf(mapping, [4e5, 4.01e5], [3e5, 2.99e5], "m")).graph
    expected = pyproj.Proj(f"+proj={proj} +R=6371000")(4e5, 3e5, inverse=True)
    assert (coordinates(graph)[0], caplog.messages) == (pytest.approx(expected, abs=1e-7), [])


@pytest.mark.parametrize(
    ("more", "name"),
    [
        ({"crs_wkt": pyproj.CRS(3413).to_wkt()}, "semi_major_axis"),
        ({"horizontal_datum_name": "WGS84"}, "semi_major_axis"),
        ({"proj4": "+proj=stere +lat_0=90 +lat_ts=60 +lon_0=58 +R=6371e3"}, "longitude_from_pole"),
        ({"latitude_of_projection_origin": -90.0}, "latitude_of_projection_origin"),
    ],
)
def test_a_grid_mapping_that_contradicts_itself(pose, netcdf, caplog, more, name):
    pose(graph=netcdf(POLAR | SPHERE | more, [0, 1e3], [-3e6, -3.001e6], "m"))
    (message,) = caplog.messages
    assert f"{name} as both" in message


@pytest.mark.parametrize(
    ("attributes", "longitudes", "doubt"),
    [
        ({"FillValue": 7.0}, {}, "`nodata: 7`"),
        ({"nodata": "7"}, {}, "`nodata: 7`"),
        ({"units": "km-2"}, {}, "it is a density"),
        ({}, {"units": "degrees_west"}, "'degrees_west'"),
    ],
)
def test_attributes_that_are_not_followed(pose, tmp_path, caplog, attributes, longitudes, doubt):
    axes = {"lat": [60.0, 50.0], "lon": ("lon", [0.0, 1.0], longitudes)}
    poc = ("lat", "lon"), [[1.0, 7], [1, 1]], attributes
    xr.Dataset({"poc": poc}, axes).to_netcdf(tmp_path / "a.nc")
    assert pose(graph="grid:2x2", prior="a.nc").prior[1] == pytest.approx(0.7)
    (message,) = caplog.messages
    assert doubt in message


def test_packing_keeps_a_zero_and_a_one(pose, tmp_path):
    packing = {"scale_factor": np.float32(1 / 250), "add_offset": np.float32(0.5)}
    stored = xr.DataArray(np.int8([[-125, 125], [0, 0]]), DEGREES, name="poc", attrs=packing)
    stored.to_netcdf(tmp_path / "a.nc")
    problem = pose(graph={"area": "a.nc", "mask": "a.nc"}, prior="a.nc", pod="a.nc")
    assert (problem.prior[0], *problem.pod[:2]) == (0, 0, 1)
    assert problem.graph.graph["closed"].tolist() == [False, True, True, True]


def test_a_classic_netcdf_file_that_is_cut_short(pose, tmp_path):
    axes = {"lat": np.arange(30.0), "lon": np.arange(30.0)}
    poc = xr.DataArray(np.ones((30, 30)), axes, name="poc")
    poc.to_netcdf(file := tmp_path / "a.nc", format="NETCDF3_CLASSIC", engine="netcdf4")
    file.write_bytes(file.read_bytes()[:-1000])
    with pytest.raises(InputError, match="cut short"):
        pose(graph="grid:2x2", prior="a.nc")


HEADER = "xllcorner 0\nyllcorner 0\nncols 2\nnrows 2\ncellsize 100\n"


@pytest.mark.parametrize(
    ("header", "message"),
    [
        (HEADER.replace("100", "1O0"), "line 5 has 'cellsize 1O0'"),
        (HEADER.replace("xllcorner 0", "xllcorner 500 000").replace("xll", "XLL"), "line 1"),
        (HEADER + "NODATA 3\n", "perhaps NODATA_value"),
        (HEADER.replace("xllcorner", "xllcenter"), "xllcenter and yllcenter"),
        ("\ufeff" + HEADER, "byte order mark"),
    ],
)
def test_a_typo_in_the_header_of_an_ascii_grid(pose, tmp_path, header, message):
    (file := tmp_path / "a.asc").write_text(HEADER + "null 1\n-nan 3\n")
    assert pose(graph="grid:2x2", prior="a.asc").prior.tolist() == [0, 0.25, 0, 0.75]
    file.write_text(header + "0 1\n0 3\n", encoding="utf-8")
    with pytest.raises(InputError, match=message):
        pose(graph="grid:2x2", prior="a.asc")


def test_a_colour_table_is_no_map_of_values(pose, save, tmp_path, caplog):
    with rasterio.open(tmp_path / save(np.uint8([[1, 2]])), "r+") as raster:
        raster.write_colormap(1, {1: (255, 0, 0), 2: (0, 0, 255)})
    pose(graph={"area": "map.tif"}, prior="map.tif")
    (message,) = caplog.messages
    assert "colour table" in message


def test_the_probabilities_of_polygons_are_not_dropped_in_silence(pose, tmp_path, caplog):
    features = [
        {"type": "Feature", "properties": {"POA": share}, "geometry": box.__geo_interface__}
        for share, box in [(0.9, shapely.box(0, 0, 1, 1)), (0.1, shapely.box(1, 0, 2, 1))]
    ]
    content = {"type": "FeatureCollection", "features": features}
    (tmp_path / "a.geojson").write_text(json.dumps(content))
    pose(graph={"area": "a.geojson", "cell": 50_000}, prior="a.geojson")
    (message,) = caplog.messages
    assert "'POA' is not read" in message
