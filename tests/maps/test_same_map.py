"""Any way of writing the same map gives the same problem.

Each seed draws a map, and then a format, a type, a mark for no data, a packing, a layout, a unit
and a way to state the coordinate system.
"""

from dataclasses import dataclass

import netCDF4
import numpy as np
import pyproj
import pytest
import rasterio
from rasterio.control import GroundControlPoint
from rasterio.enums import ColorInterp

from copwin.graphs import coordinates

SPHERE = "+proj=stere +lat_0=90 +lon_0=70 +lat_ts=60 +x_0=3369000 +y_0=1844800 +R=6371000"
PLACES = [
    ("EPSG:4326", 4.5, 60.3, 0.02),
    ("EPSG:4326", -0.05, 51.0, 0.02),
    ("EPSG:4326", 179.96, -17.0, 0.02),
    ("EPSG:32631", 5.8e5, 6.68e6, 500),
    ("EPSG:32760", 8.18e5, 8.12e6, 500),
    ("+proj=lcc +lat_1=63 +lat_0=63 +lon_0=15 +datum=WGS84", -5e5, -2e5, 2500),
    (SPHERE, 4e5, 1e5, 800),
]
TYPES = ["u1", "i2", "u2", "i4", "f4", "f8"]


@dataclass
class Map:
    """Whole percentages, north up, and the corner and side of the cells in metres or degrees."""

    percent: np.ndarray
    gaps: np.ndarray
    crs: pyproj.CRS
    west: float
    north: float
    side: float

    @classmethod
    def drawn(cls, rng):
        shape = tuple(rng.integers(3, 7, 2))
        percent, gaps = rng.integers(1, 101, shape), rng.random(shape) < 0.3
        gaps.flat[:2] = True, False
        crs, *place = pick(rng, PLACES)
        return cls(percent, gaps, pyproj.CRS(crs), *place)

    def centres(self):
        rows, columns = (np.arange(size) + 0.5 for size in self.gaps.shape)
        return self.west + self.side * columns, self.north - self.side * rows

    def lon_lat(self):
        project = pyproj.Transformer.from_crs(self.crs, 4326, always_xy=True).transform
        return project(*np.meshgrid(*self.centres()))

    def stored(self, rng, kind, mark):
        """The numbers of this type that hold the shares, with their scale and offset."""
        scale, offset = pick(rng, [(0.01, 0), (0.005, 0), (0.01, -0.2)] + [(1, 0)] * (kind < "i"))
        numbers = ((self.percent / 100 - offset) / scale).round(6)
        return np.where(self.gaps, mark, numbers).astype(kind), scale, offset


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def as_geotiff(rng, the_map, folder):
    kind, way = pick(rng, TYPES), pick(rng, ["tag", "option", "alpha", "mask"])
    stored, scale, offset = the_map.stored(rng, kind, 250)
    bands = np.array([stored, ~the_map.gaps * 255][: 1 + (way == "alpha")], dtype=kind)
    place = rasterio.Affine(the_map.side, 0, the_map.west, 0, -the_map.side, the_map.north)
    if rng.random() < 0.5:
        bands, place = bands[:, ::-1], place @ rasterio.Affine(1, 0, 0, 0, -1, bands.shape[1])
    if rng.random() < 0.3:
        bands, place = bands.swapaxes(1, 2), place @ rasterio.Affine(0, 1, 0, 1, 0, 0)
    if the_map.crs.is_geographic:
        place = rasterio.Affine.translation(360 * rng.integers(2), 0) @ place
    points = [
        GroundControlPoint(r, c, *place @ (c, r)) for r, c in [(0, 0), (2, 0), (1, 3), (3, 2)]
    ]
    profile = dict(zip(["count", "height", "width"], bands.shape, strict=True))
    profile |= pick(rng, [{"transform": place}, {"gcps": points}])
    profile |= {
        "dtype": bands.dtype,
        "crs": the_map.crs.to_wkt(),
        "nodata": 250 if way == "tag" else None,
    }
    with rasterio.open(folder / "map.tif", "w", **profile) as raster:
        raster.colorinterp = [ColorInterp.gray, ColorInterp.alpha][: len(bands)]
        raster.write(bands)
        raster.scales, raster.offsets = [scale] * len(bands), [offset] * len(bands)
        if way == "mask":
            raster.write_mask(bands[0] != 250)
    return {"file": "map.tif", "nodata": 250 if way == "option" else None}


def as_ascii(rng, the_map, folder):
    rows, columns = the_map.gaps.shape
    anchor, shift = pick(rng, [("corner", 0), ("center", the_map.side / 2)])
    header = {"ncols": columns, "nrows": rows, f"xll{anchor}": the_map.west + shift}
    header[f"yll{anchor}"] = the_map.north - rows * the_map.side + shift
    header |= {"cellsize": the_map.side, "NODATA_value": -9999}
    values = np.where(the_map.gaps, -9999, the_map.percent / 100)
    lines = [f"{pick(rng, [key, key.upper()])} {value}" for key, value in header.items()]
    lines += [" ".join(map(str, row)) for row in values.reshape(pick(rng, [rows, 1]), -1)]
    (folder / "map.asc").write_bytes(pick(rng, ["\n", "\r\n", "\r"]).join(lines).encode())
    (folder / pick(rng, ["map.prj", "map.PRJ"])).write_text(the_map.crs.to_wkt("WKT1_ESRI"))
    return {"file": "map.asc"}


def as_array(rng, the_map, folder):
    rows, columns = the_map.gaps.shape
    mark, south_up = pick(rng, [np.nan, -1]), bool(rng.integers(2))
    values = np.where(the_map.gaps, mark, the_map.percent / 100)[:: -1 if south_up else 1]
    np.save(folder / "map.npy", np.asfortranarray(values))
    np.savetxt(folder / "map.csv", values, delimiter=",")
    south, east = the_map.north - rows * the_map.side, the_map.west + columns * the_map.side
    place = {"bounds": [the_map.west, south, east, the_map.north], "crs": the_map.crs.srs}
    return {"file": pick(rng, ["map.npy", "map.csv"]), "nodata": mark, "south_up": south_up} | place


def grid_mapping(rng, crs, metres):
    """The system, stated in one of the ways in which models state it."""
    cf = {key: value for key, value in crs.to_cf().items() if "name" not in key or "grid" in key}
    wkt = {"crs_wkt": cf.pop("crs_wkt")}
    if crs.is_geographic:
        return pick(rng, [cf, wkt])
    cf |= {key: cf[key] / metres for key in ("false_easting", "false_northing")}
    shapeless = {key: cf[key] for key in cf if "axis" not in key and "flattening" not in key}
    proj = crs.to_proj4()
    in_km = pyproj.CRS(proj.replace("+units=m", "+units=km"))
    ways = [cf, wkt, shapeless | {"proj4_string": proj}, {"proj4": proj}, in_km.to_cf()]
    if not crs.ellipsoid.inverse_flattening:
        ways += [shapeless | {key: 6371e3} for key in ("earth_radius", "semi_major_axis")]
    return pick(rng, ways)


def as_netcdf(rng, the_map, folder):
    kind = pick(rng, TYPES)
    ways = ["_FillValue", "missing_value", "valid_max", "option"] + ["unwritten"] * (kind != "u1")
    way = pick(rng, ways)
    mark = netCDF4.default_fillvals[kind] if way == "unwritten" else 250
    stored, scale, offset = the_map.stored(rng, kind, mark)
    x, y = the_map.centres()
    if the_map.crs.is_geographic:
        x, metres = pick(rng, [x % 360, (x + 180) % 360 - 180]), 1
        marks = [{"units": "degrees_east"}, {"units": "degreeN"}]
    else:
        units, metres = pick(rng, [("m", 1), ("kilometres", 1e3), ("100 km", 1e5), ("ft", 0.3048)])
        by_name = [{"standard_name": f"projection_{axis}_coordinate"} for axis in "xy"]
        marks = pick(rng, [by_name, [{"axis": "X"}, {"axis": "Y"}]])
        marks = [each | {"units": units} for each in marks]
    down, across = rng.choice([1, -1], 2)
    order, options = rng.permutation(3), {"file": "map.nc"}
    with netCDF4.Dataset(folder / "map.nc", "w") as file:
        lines = {"i": x[::across] / metres, "j": y[::down] / metres, "t": [0, 6]}
        marks.append({"units": "hours since 2031-03-01"})
        for (name, line), attributes in zip(lines.items(), marks, strict=True):
            file.createDimension(name, len(line))
            file.createVariable(name, "f8", name).setncatts(attributes)
            file[name][:] = line
        file.createVariable("crs", "i4").setncatts(grid_mapping(rng, the_map.crs, metres))
        fill = mark if way == "_FillValue" else None
        poc = file.createVariable("poc", kind, tuple("tji"[n] for n in order), fill_value=fill)
        poc[:] = np.transpose([np.ones_like(stored), stored[::down, ::across]], order)
        poc.grid_mapping = pick(rng, ["crs", "crs: i j", "wgs: lat lon crs: j i"])
        poc.scale_factor, poc.add_offset = float(scale), float(offset)
        if way in ("missing_value", "valid_max"):
            poc.setncattr(way, np.array(250 - (way == "valid_max"), kind))
    options |= pick(rng, [{"band": 2}, {"time": "2031-03-01T07:00+01:00"}])
    return options | {"nodata": 250 if way == "option" else None}


@pytest.mark.filterwarnings("ignore:You will likely lose important projection")
@pytest.mark.parametrize(
    ("write", "seed"),
    [(as_netcdf, seed) for seed in range(60)]
    + [(as_geotiff, seed) for seed in range(30)]
    + [(write, seed) for write in (as_ascii, as_array) for seed in range(8)],
)
def test_the_same_map_gives_the_same_problem(pose, tmp_path, caplog, write, seed):
    rng = np.random.default_rng(seed)
    the_map = Map.drawn(rng)
    file = write(rng, the_map, tmp_path)
    problem = pose(graph={"area": file}, prior=file, pod=file)
    shares = np.where(the_map.gaps, 0, the_map.percent / 100).ravel()
    assert problem.pod == pytest.approx(shares, abs=1e-6)
    assert problem.prior == pytest.approx(shares / shares.sum(), abs=1e-6)
    lon, lat = np.transpose(list(coordinates(problem.graph).values()))
    misses = pyproj.Geod(ellps="WGS84").inv(lon, lat, *map(np.ravel, the_map.lon_lat()))[2]
    assert misses.max() < 0.1
    (message,) = caplog.messages
    assert f"no data for {the_map.gaps.sum()} cell" in message
