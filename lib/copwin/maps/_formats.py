"""Telling a GIS file by its first bytes, whatever its name, and finding the files beside it."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from .._errors import InputError
from .._files import TABLE_OPTIONS, first_bytes
from ._spec import MapFile

MapFormat = Literal["GeoTIFF", "ESRI ASCII", "NetCDF", "GeoJSON"]

_SIGNATURES: dict[MapFormat, bytes] = {
    "GeoTIFF": rb"II[*+]\0|MM\0[*+]",
    "ESRI ASCII": rb"(?i)\s*([a-z_]+[ \t].{1,80}\n){0,6}n(col|row)s\s+\d+\s+n(col|row)s\s",
    "NetCDF": rb"CDF[\1\2\5]|\x89HDF",
    "GeoJSON": rb'(?s)\s*\{.*"(features|geometry|geometries|coordinates|Feature(Collection)?)"',
}
_NOT_READ = {
    "a shapefile": rb"\0\0\x27\x0a",
    "a GeoPackage": rb"SQLite format 3\0",
    "KML": rb"(?s)\s*<.*\bkml\b",
    "GPX": rb"(?s)\s*<.*\bgpx\b",
    "well-known text": rb"\s*(SRID=\d+;)?(MULTI)?POLYGON\b",
    "a GDAL virtual raster": rb"\s*<VRTDataset",
    "a KMZ or a zipped map": rb"(?si)PK\x03\x04.{26}[^\0]{1,200}\.(kml|shp|shx|dbf|prj|cpg|tif)",
    "a picture in PNG or JPEG": rb"\x89PNG|\xff\xd8\xff|\0\0\0\x0cjP",
    "GRIB": rb"(?s)GRIB...[\1\2]",
    "HDF4": rb"\x0e\x03\x13\x01",
    "an ERDAS image": rb"EHFA_HEADER_TAG",
    "a Surfer grid": rb"DS(AA\s|BB|RB)",
    "a GRASS ASCII grid": rb"\s*(proj|north):\s",
}
_PLAIN = "an array or a table"
_FORMATS_OF_OPTION = {
    "variable": ["NetCDF"],
    "time": ["NetCDF"],
    "band": ["GeoTIFF", "NetCDF"],
    "nodata": ["GeoTIFF", "ESRI ASCII", "NetCDF", _PLAIN],
    "bounds": ["GeoTIFF", _PLAIN],
    "south_up": ["GeoTIFF", _PLAIN],
    "labels": [_PLAIN],
}


def map_format(path: Path) -> MapFormat | None:
    """The GIS format of a file, if it has one."""
    beginning = first_bytes(path)
    # A faulty GeoJSON file should hear of its fault, and not be tried as a table.
    by_name: MapFormat | None = "GeoJSON" if path.suffix.lower() == ".geojson" else None
    return next((name for name, mark in _SIGNATURES.items() if re.match(mark, beginning)), by_name)


def checked_format(path: Path, spec: MapFile) -> MapFormat | None:
    """`map_format`, which refuses a format that is not read, and an option that it would ignore."""
    if (form := map_format(path)) is None:
        beginning = first_bytes(path)
        for name in (name for name, mark in _NOT_READ.items() if re.match(mark, beginning)):
            raise InputError(
                f"it is {name}, which is not read; save a raster as GeoTIFF, polygons as GeoJSON, "
                "and a table as CSV"
            )
        if spec.crs is not None and not spec.bounds:
            raise InputError(f"`crs` applies to {_PLAIN} only with its `bounds`; give them too")
    spec.refuse(TABLE_OPTIONS if form else (), str(form))
    for option, forms in _FORMATS_OF_OPTION.items():
        if getattr(spec, option) is not None and (form or _PLAIN) not in forms:
            raise InputError(f"`{option}` applies only to {' or '.join(forms)}; remove it")
    return form


def map_files(path: Path) -> list[Path]:
    """A file, and those beside it from which GDAL takes its place, system or no-data value."""
    if path.suffix.lower() in (".csv", ".tsv", ".npy", ".npz", ".nc", ".geojson"):
        return [path]
    world_files = f"{path.suffix[:2]}{path.suffix[-1:]}w", f"{path.suffix}w", ".tfw", ".wld"
    names = [path.stem + suffix for suffix in (".prj", *world_files, ".tab", ".aux")]
    names += [path.name + suffix for suffix in (".aux.xml", ".msk", ".aux")]
    return [path, *beside(path, names)]


def beside(path: Path, names: Iterable[str]) -> list[Path]:
    """The files of these names in its folder, in capitals or not, since GDAL finds either."""
    wanted = [name.lower() for name in names if name != path.name]
    try:
        found = [file for file in path.parent.iterdir() if file.name.lower() in wanted]
    except (OSError, ValueError):
        return []
    found.sort(key=lambda file: (wanted.index(file.name.lower()), file.name))
    return list(filter(Path.is_file, found))
