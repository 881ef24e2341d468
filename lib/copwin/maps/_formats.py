"""Telling a GIS file by its first bytes, whatever its name."""

import re
from pathlib import Path
from typing import Literal

from .._files import first_bytes

MapFormat = Literal["GeoTIFF", "ESRI ASCII", "NetCDF"]

_SIGNATURES: dict[MapFormat, bytes] = {
    "GeoTIFF": rb"II[*+]\0|MM\0[*+]",
    "ESRI ASCII": rb"(?i)\s*(ncols|nrows)\s+\d+\s+(ncols|nrows)\s",
    "NetCDF": rb"CDF[\1\2\5]|\x89HDF",
}
_SIDECAR_SUFFIXES = (".prj", ".tfw", ".wld")


def map_format(path: Path) -> MapFormat | None:
    """The GIS format of a file, if it has one."""
    beginning = first_bytes(path)
    return next((name for name, mark in _SIGNATURES.items() if re.match(mark, beginning)), None)


def is_netcdf(path: Path) -> bool:
    """Whether a file is NetCDF."""
    return map_format(path) == "NetCDF"


def map_files(path: Path) -> list[Path]:
    """A file, and those beside it from which GDAL takes its place, system or no-data value."""
    if (path / ".zgroup").exists() or (path / "zarr.json").exists():  # Zarr is a folder.
        return sorted(filter(Path.is_file, path.rglob("*")))
    if path.suffix.lower() in (".csv", ".tsv", ".npy", ".npz", ".nc"):
        return [path]
    names = [path.stem + suffix for suffix in _SIDECAR_SUFFIXES]
    names += [f"{path.name}.aux.xml", f"{path.name}.msk"]
    return [path, *filter(Path.is_file, (path.parent / name for name in names))]
