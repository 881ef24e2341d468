"""Real maps: georeferenced rasters and drift tracks in, and rasters out.

rasterio, pyproj and xarray, the extra `maps`, are imported only when such a file is used.
"""

from ._area import area_graph as area_graph
from ._drift import Drift as Drift
from ._extra import library as library
from ._formats import map_files as map_files
from ._formats import map_format as map_format
from ._gdal import write_raster
from ._grid import Grid as Grid
from ._grid import grid_of as grid_of
from ._raster import Raster as Raster
from ._reading import check_options as check_options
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
