"""GeoTIFF and ESRI ASCII files, through rasterio."""

import re
import warnings
from codecs import BOM_UTF8
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from .._errors import InputError
from .._files import accessing
from .._limits import check_array_size
from .._messages import within
from .._notes import warn
from ..graphs import raster_shape
from ._extra import library
from ._formats import MapFormat, beside
from ._grid import Grid, grid_of
from ._raster import Raster
from ._spec import MapFile

_OPENING = {
    "GeoTIFF": {"driver": "GTiff"},
    "ESRI ASCII": {"driver": "AAIGrid", "DATATYPE": "Float64"},
}
_WARP = "warp it to a regular grid first, as gdalwarp does"
_ASCII_KEY = r"(?:ncols|nrows|[xy]llcorner|[xy]llcenter|cellsize|d[xy]|nodata_value)"
_ASCII_NUMBER = r"(?:[-+]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|nan)|null)"
_ASCII_HEADER = re.compile(rf"(?i)(\s*{_ASCII_KEY}\s+{_ASCII_NUMBER}(?!\S))+\s*")
_NO_NUMBER = re.compile(rf"(?i)(?<!\S)(?!{_ASCII_NUMBER}(?!\S))\S+")
# GDAL believes these files beside a GeoTIFF more than the GeoTIFF itself.
_OVERRIDING = (".aux.xml", ".ovr", ".msk", ".msk.ovr", ".ovr.aux.xml")


def read_band(path: Path, form: MapFormat, spec: MapFile, key: str) -> Raster:
    """The band that `spec` names, or the only one. For the key `area` any will do."""
    rasterio = library("rasterio")
    widths = _ascii_widths(path) if form == "ESRI ASCII" else []
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            rasterio.open(path.absolute(), **_OPENING[form]) as source,
        ):
            check_array_size(source.height * source.width)
            if form == "ESRI ASCII":
                _check_ascii_size(path, widths, *source.shape)
            raster = _band(source, form, spec.band or (1 if key == "area" else None))
            if source.subdatasets and key != "area":
                warn(path, "only the first of its pages is read; save another by itself to use it")
            if source.colorinterp[0].name == "palette" and key in ("prior", "pod"):
                doubt = "it has a colour table, and the numbers of its colours are read as values"
                warn(path, f"{doubt}; if it is a picture of a map, export the map's data instead")
            return raster if spec.bounds else replace(raster, grid=_grid(source))
    except rasterio.errors.RasterioError as error:
        raise InputError(f"not readable as {form}: {error.__cause__ or error}") from None


def _band(source: Any, form: str, band: int | None) -> Raster:
    alphas = [n for n, kind in enumerate(source.colorinterp, start=1) if kind.name == "alpha"]
    if band is None and source.count - len(alphas) == 1:
        (band,) = set(source.indexes) - set(alphas)
    if band is None or band not in source.indexes:
        raise InputError(f"its bands run from 1 to {source.count}; give a `band` beside `file:`")
    if "complex" in source.dtypes[band - 1]:
        raise InputError("it holds complex numbers")
    values = source.read(band, masked=True).astype(np.float64).filled(np.nan)
    values[values == np.finfo(np.float64).min] = np.nan  # GDAL's reading of `null` in ASCII.
    # GDAL's mask heeds an alpha band only in some layouts, and only one of 8 or 16 bits.
    for alpha in alphas if band not in alphas else ():
        values[~(source.read(alpha) > 0)] = np.nan
    form += f", band {band}" if source.count > 1 else ""
    return Raster(form, values, packing=(source.scales[band - 1], source.offsets[band - 1]))


def _grid(source: Any) -> Grid | None:
    transform, crs = tuple(source.transform)[:6], source.crs
    if source.transform.is_identity:
        points, crs = source.gcps
        if points:
            transform = _through(points)
        elif source.rpcs or source.tags(ns="GEOLOCATION"):
            raise InputError(f"it is placed by RPCs or by arrays of coordinates; {_WARP}")
        else:
            return None
    if transform[0] * transform[4] == transform[1] * transform[3]:
        raise InputError("its cells have no size")
    return Grid(crs.to_wkt() if crs else None, transform, source.shape)


def _through(points: list[Any]) -> tuple[float, ...]:
    """The affine transform that meets each control point within a quarter of a pixel."""
    pixels = np.array([(point.col, point.row, 1) for point in points])
    places = np.array([(point.x, point.y) for point in points])
    fit, _, rank, _ = np.linalg.lstsq(pixels, places - places[0], rcond=None)
    misses = np.hypot(*(pixels @ fit - (places - places[0])).T)
    if rank < 3 or not misses.max() <= np.hypot(*fit[:2].T).min() / 4:
        raise InputError(f"its control points lie on no regular grid; {_WARP}")
    fit[2] += places[0]
    return tuple(fit.T.ravel().tolist())


def _ascii_widths(path: Path) -> list[int]:
    """The count of values on each line. GDAL reads a typo as 0, or as the digits before it."""
    header, widths = "", list[int]()
    with accessing(), path.open(encoding="latin-1") as stream:
        for number, line in enumerate(stream, start=1):
            if not widths and _ASCII_HEADER.fullmatch(line):
                header += line.lower()
            elif line.startswith(BOM_UTF8.decode("latin-1")):
                raise InputError("it begins with a byte order mark (BOM); save it without one")
            elif not widths and re.match(r"\s*(?!nan|null)[a-z]\w+\s", line.lower()):
                raise InputError(
                    f"line {number} has {line.strip()[:40]!r}; a header needs one number for each "
                    "of ncols, nrows, xllcorner, yllcorner, cellsize and perhaps NODATA_value"
                )
            elif word := _NO_NUMBER.search(line):
                text = word[0][:20]
                raise InputError(
                    f"line {number} has {text!r} among its values, which is not a number"
                )
            elif width := len(line.split()):
                widths.append(width)
    if re.findall(r"xll(\w+)", header) != re.findall(r"yll(\w+)", header):
        raise InputError("its header needs xllcorner and yllcorner, or xllcenter and yllcenter")
    return widths


def _check_ascii_size(path: Path, widths: list[int], rows: int, columns: int) -> None:
    """GDAL takes the first rows x columns words, wherever the lines end."""
    size = f"nrows {rows} and ncols {columns}"
    if sum(widths) != rows * columns:
        raise InputError(f"it has {sum(widths):,} values, but {size} make {rows * columns:,}")
    if rows != columns and min(rows, columns) > 1 and set(widths) == {rows}:
        warn(path, f"its lines have {rows} values each; check that {size} are not swapped")


def write_raster(graph: nx.Graph, values: ArrayLike, file: str | Path) -> None:
    """Write a number for each cell of a lattice as a GeoTIFF, placed wherever the lattice is.

    Args:
        graph: A problem's graph: an area, a `grid:` or a `king:`.
        values: The numbers, in index order or in the lattice's shape. NaN marks no data.
        file: The file to write. Overviews and statistics beside an older one are removed.

    Example:
        >>> import tempfile, rasterio
        >>> from copwin.graphs import load_graph
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_raster(load_graph("grid:2x3"), range(6), f"{folder}/mass.tif")
        ...     with rasterio.open(f"{folder}/mass.tif") as raster:
        ...         print(raster.read(1)[1])
        [3. 4. 5.]
    """
    rasterio = library("rasterio")
    if (shape := raster_shape(graph)) is None:
        raise InputError(
            "a raster needs a grid:, a king: or an area, but this graph is none of those"
        )
    array = np.asarray(values, dtype=np.float64)
    if array.shape not in (shape, (len(graph),)):
        raise InputError(f"give a value for each of {shape[0]} x {shape[1]} cells")
    # With no place of its own, the lattice lies as `positions` draws it.
    grid = grid_of(graph) or Grid(None, (1, 0, -0.5, 0, -1, 0.5), shape)
    file = Path(file)
    with within(file), accessing(), TemporaryDirectory() as folder:
        with rasterio.open(
            draft := Path(folder, "draft.tif"),
            "w",
            driver="GTiff",
            height=shape[0],
            width=shape[1],
            count=1,
            dtype="float64",
            crs=grid.crs,
            transform=rasterio.Affine(*grid.transform),
            nodata=np.nan,
            compress="deflate",
        ) as raster:
            raster.write(array.reshape(shape), 1)
        file.write_bytes(draft.read_bytes())
        for stale in beside(file, [file.name + suffix for suffix in _OVERRIDING]):
            stale.unlink()
        if (system := Path(f"{draft}.aux.xml")).exists():
            Path(f"{file}.aux.xml").write_bytes(system.read_bytes())
            doubt = "a GeoTIFF cannot hold the map's coordinate system"
            warn(file, f"{doubt}, so keep {file.name}.aux.xml beside it")
