"""Real maps: georeferenced rasters, polygons and drift tracks in, and rasters out.

What a user writes, and which file that is:
    _spec.py            the options of a map file, of a mask and of an area
    _formats.py         a file's format by its first bytes, and the files beside it
Reading a file:
    _reading.py         a raster from any format, with its options applied
    _raster.py          what that gives: values, and where they lie
    _gdal.py            GeoTIFF and ESRI ASCII; writing a GeoTIFF
    _netcdf.py          the CF conventions: missing values, packing, axes and units
    _netcdf_grids.py    which variable and time of a NetCDF file is the map
    _netcdf_places.py   where that map lies
    _polygons.py        GeoJSON polygons, and how much of each cell they cover
    _times.py           times and time zones, as users and files write them
Reading the tracks of drifting particles:
    _track_formats.py   NetCDF, Zarr, Parquet and tables, each opened in the same form
    _track_layouts.py   how such a file lays out its tracks
    _track_reading.py   where each particle is when, and what became of it
    _drift.py           what that gives, and the cell of each particle at each search
    _passes.py          the cells that a GPS track passes through, and when
Laying cells on the Earth:
    _grid.py            rows and columns in a coordinate system
    _area.py            the lattice over a raster, polygons or tracks, and a sweep's pod on it
    _masks.py           the cells that a mask closes
    _overlaps.py        the area that each pixel has in common with each cell
    _resampling.py      masses and means by those areas, and the check that no mass is lost

The libraries of the extra `maps` are imported through _extra.py, only when such a file is used.
"""

from ._area import area_graph as area_graph
from ._area import pod_of_sweep as pod_of_sweep
from ._drift import Drift as Drift
from ._extra import library as library
from ._formats import checked_format as checked_format
from ._formats import map_files as map_files
from ._formats import map_format as map_format
from ._gdal import write_raster
from ._grid import Grid as Grid
from ._grid import grid_of as grid_of
from ._passes import passes_of as passes_of
from ._polygons import read_polygons as read_polygons
from ._reading import as_the_area as as_the_area
from ._reading import read_raster as read_raster
from ._resampling import mass_on as mass_on
from ._resampling import mean_on as mean_on
from ._spec import Area as Area
from ._spec import MapFile as MapFile
from ._times import Time as Time
from ._times import seconds_at as seconds_at
from ._times import time_text as time_text
from ._track_formats import track_format as track_format
from ._track_reading import TrackOptions as TrackOptions
from ._track_reading import read_drift as read_drift

__all__ = ["write_raster"]
