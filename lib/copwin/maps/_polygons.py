"""The polygons of a GeoJSON file, and the share of each cell that they cover."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._files import read_text, reading_as
from .._limits import check_document_size
from .._notes import count, warn
from ._extra import library
from ._grid import LON_LAT, Floats, Grid, system, transformer

# GeoJSON's lines are straight in the file's own coordinates, so they are cut before they bend.
_STRAIGHT_METRES = 200.0
_WEIGHT = re.compile(r"(?i)prob|weight|likel|dens|^(p|poa|poc|prior|value|mass)$")


@dataclass(frozen=True)
class Polygons:
    """The union of a file's polygons, as a shapely geometry in the system `crs`.

    `weighting` is a property that seems to give each polygon a probability of its own.
    """

    shape: Any
    crs: str
    number: int
    weighting: str | None = None

    def outline(self) -> Floats:
        """A row of longitude and latitude for each of many points around the polygons."""
        x, y = library("shapely").get_coordinates(self._with_short_sides(self.shape)).T
        return np.column_stack(transformer(self.crs, LON_LAT).transform(x, y))

    def cover(self, grid: Grid | None) -> Floats:
        """The share of each cell that lies inside the polygons.

        Blocks of cells are halved until each is empty, full or one cell. A long coastline is thus
        cut a few times, and not once for every cell.
        """
        if grid is None or not grid.on_earth:
            raise InputError("polygons need a graph that is an area with a coordinate system")
        shapely, cover = library("shapely"), np.zeros(grid.shape)
        parts, blocks = np.array([self._on(grid)]), np.array([[0, 0, *grid.shape[::-1]]])
        while len(blocks):
            parts = shapely.intersection(parts, shapely.box(*blocks.T))
            # Where a block only touches a polygon there is a line, which an older GEOS cannot cut.
            is_mixed = shapely.get_type_id(parts) == shapely.GeometryType.GEOMETRYCOLLECTION
            parts[is_mixed] = shapely.buffer(parts[is_mixed], 0)
            areas, cells = shapely.area(parts), (blocks[:, 2:] - blocks[:, :2]).prod(axis=1)
            is_known = (areas == 0) | (areas > cells - 1e-8) | (cells == 1)
            for (left, top, right, bottom), share in zip(
                blocks[is_known].tolist(), (areas / cells)[is_known].tolist(), strict=True
            ):
                cover[top:bottom, left:right] = share
            parts, blocks = np.tile(parts[~is_known], 2), _halves(blocks[~is_known])
        # A line along the side of a cell wavers by a hair once it is projected.
        return np.where(cover > 1e-7, cover, 0)

    def _on(self, grid: Grid) -> Any:
        """The part near the grid, in its columns and rows. A far part may not project."""
        shapely = library("shapely")
        parts = []
        for y, x in grid.extent_in(self._plane):
            if not np.isfinite(x + y).all():
                raise InputError("the map reaches beyond its system; save it in EPSG:4326")
            margin = max(np.ptp(x), np.ptp(y)) / 100
            # More than one turn of the globe would be torn when it is projected.
            aside = min(margin, ((self._plane.period or np.inf) - np.ptp(x)) / 2 - 1e-9)
            box = shapely.box(x.min() - aside, y.min() - margin, x.max() + aside, y.max() + margin)
            near = self._with_short_sides(shapely.intersection(self.shape, box))
            placed = shapely.transform(near, lambda points: self._in_cells(points, grid))
            parts.append(shapely.make_valid(placed))
        return shapely.union_all(parts).buffer(0)

    def _in_cells(self, points: Floats, grid: Grid) -> Floats:
        rows, columns = grid.from_xy(*grid.projected(points[:, 0], points[:, 1], self.crs))
        return np.column_stack([columns, rows])

    @property
    def _plane(self) -> Grid:
        """A grid whose columns and rows are the file's x and y."""
        return Grid(self.crs, (1, 0, 0, 0, 1, 0), (0, 0))

    def _with_short_sides(self, shape: Any) -> Any:
        longest = max(_STRAIGHT_METRES / self._plane.nominal_metres()[0], shape.length / 1e5)
        return shape.segmentize(longest)

    def __str__(self) -> str:
        return f"GeoJSON with {count(self.number, 'polygon')}"


def _halves(blocks: NDArray[np.int64]) -> NDArray[np.int64]:
    """Rows of left, top, right and bottom, cut across the longer side. First halves come first."""
    each, axis = np.arange(len(blocks)), (blocks[:, 2:] - blocks[:, :2]).argmax(axis=1)
    first, second = blocks.copy(), blocks.copy()
    first[each, axis + 2] = second[each, axis] = (blocks[each, axis] + blocks[each, axis + 2]) // 2
    return np.vstack([first, second])


def read_polygons(path: Path, crs: str | int | None) -> Polygons:
    """The file's polygons, in `crs`, or in the system that it names, or else in degrees."""
    shapely = library("shapely")
    text = read_text(path)
    check_document_size(sum(map(text.count, ",[{")))
    with reading_as("not valid GeoJSON", shapely.errors.ShapelyError):
        content = json.loads(text)
        geometries = list(_geometries(content))
        kinds = [geometry["type"] for geometry in geometries]
        shapes = [shapely.geometry.shape(g) for g in geometries if "Polygon" in g["type"]]
        weighting = _weighting(content.get("features", ()))
        if crs is None:
            crs = content["crs"]["properties"]["name"] if content.get("crs") else LON_LAT
    others = " and ".join(sorted({kind for kind in kinds if "Polygon" not in kind}))
    remedy = "have no area; give them one with a buffer in a GIS"
    polygons = shapely.get_parts(shapely.force_2d(shapes)) if shapes else []
    if not np.isfinite(shapely.get_coordinates(shapes)).all():
        raise InputError("not valid GeoJSON: a coordinate is not a finite number")
    if not all(shapely.is_valid(polygons)):
        cause = next(filter("Valid Geometry".__ne__, shapely.is_valid_reason(polygons)))
        warn(path, f"a polygon is not valid ({cause}), and is mended; check it in a GIS")
    union = shapely.union_all(shapely.make_valid(polygons)).buffer(0)
    if not union.area:
        raise InputError("it holds no polygon" + (f", and its {others} {remedy}" if others else ""))
    if others:
        warn(path, f"its features of type {others} are left out, as they {remedy}")
    if system(crs).is_geographic:
        _check_degrees(polygons)
    return Polygons(union, system(crs).to_wkt(), len(polygons), weighting)


def _weighting(features: Any) -> str | None:
    properties = [dict(feature.get("properties") or {}) for feature in features if feature]
    names = filter(_WEIGHT.search, sorted({name for each in properties for name in each}))
    return next((n for n in names if len({str(each.get(n)) for each in properties}) > 1), None)


def _geometries(item: Any) -> Iterator[Any]:
    if item is None:
        return
    if item["type"] == "Feature":
        yield from _geometries(item["geometry"])
    elif members := {"FeatureCollection": "features", "GeometryCollection": "geometries"}.get(
        item["type"]
    ):
        for member in item[members]:
            yield from _geometries(member)
    elif str(item["type"]).removeprefix("Multi") in ("Point", "LineString", "Polygon"):
        yield item
    else:
        raise ValueError(f"{item['type']!r} is no type of geometry, such as 'Polygon'")


def _check_degrees(polygons: Any) -> None:
    shapely = library("shapely")
    points, rings = shapely.get_coordinates(shapely.get_rings(polygons), return_index=True)
    if (np.abs(points) > (540, 90.001)).any():
        raise InputError(
            "its coordinates are not longitude and then latitude; swap them, or give its `crs`"
        )
    sides = np.abs(np.diff(points[:, 0]))[np.diff(rings) == 0]
    # A side of a whole turn is the edge of a map of the globe, as along Antarctica.
    if ((sides > 180) & (sides < 360 - 1e-6)).any():
        raise InputError(
            "a side of a polygon spans more than 180 degrees of longitude; if it crosses the "
            "antimeridian, cut the polygon there, or write 181 for -179"
        )
