"""GeoTIFF and ESRI ASCII files, through rasterio."""

import warnings
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from .._errors import InputError
from .._files import accessing
from .._limits import check_array_size
from .._messages import within
from ..graphs import raster_shape
from ._extra import library
from ._formats import MapFormat
from ._grid import Grid, grid_of
from ._raster import Raster

_OPENING = {
    "GeoTIFF": {"driver": "GTiff"},
    "ESRI ASCII": {"driver": "AAIGrid", "DATATYPE": "Float64"},
}


def read_band(path: Path, form: MapFormat, band: int | None) -> Raster:
    """One band, unpacked by its scale and offset. `band` may be None if there is only one."""
    rasterio = library("rasterio")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            rasterio.open(path.absolute(), **_OPENING[form]) as source,
        ):
            return _band(source, form, band)
    except rasterio.errors.RasterioError as error:
        raise InputError(f"not readable as {form}: {error.__cause__ or error}") from None


def _band(source: Any, form: str, band: int | None) -> Raster:
    check_array_size(source.height * source.width)
    bands = [n for n, kind in enumerate(source.colorinterp, start=1) if kind.name != "alpha"]
    if band is None and len(bands) == 1:
        band = bands[0]
    if band is None or band not in source.indexes:
        raise InputError(f"its bands run from 1 to {source.count}; give a `band` beside `file:`")
    if "complex" in source.dtypes[band - 1]:
        raise InputError("it holds complex numbers")
    values = source.read(band, masked=True).astype(np.float64).filled(np.nan)
    values = values * source.scales[band - 1] + source.offsets[band - 1]
    form += f", band {band}" if source.count > 1 else ""
    if source.transform.is_identity:
        return Raster(form, values)
    if source.transform.is_degenerate:
        raise InputError("its cells have no size")
    crs = source.crs.to_wkt() if source.crs else None
    return Raster(form, values, Grid(crs, tuple(source.transform)[:6], source.shape))


def write_raster(graph: nx.Graph, values: ArrayLike, file: str | Path) -> None:
    """Write a number for each cell of a lattice as a GeoTIFF, placed wherever the lattice is.

    Args:
        graph: A problem's graph: an area, a `grid:` or a `king:`.
        values: The numbers, in index order or in the lattice's shape. NaN marks no data.
        file: The file to write.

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
        raise InputError("a raster needs a grid:, a king: or an area, and this graph is none")
    array = np.asarray(values, dtype=np.float64)
    if array.shape not in (shape, (len(graph),)):
        raise InputError(f"give a value for each of {shape[0]} x {shape[1]} cells")
    # With no place of its own, the lattice lies as `positions` draws it.
    grid = grid_of(graph) or Grid(None, (1, 0, -0.5, 0, -1, 0.5), shape)
    with rasterio.MemoryFile() as memory:
        with memory.open(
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
        with within(file), accessing():
            Path(file).write_bytes(memory.read())
