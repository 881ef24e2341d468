"""A plan as a file for a spreadsheet or a GIS."""

import csv
import json
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

from .._errors import InputError
from .._spreadsheets import inert
from ..graphs import coordinates
from ..problem import Problem
from ._table import PlanRow, plan_rows, route_indices


def write_csv(problem: Problem, path: Iterable[Hashable], file: str | Path) -> None:
    """Write the columns step, vertex, gain and total.

    A name that a spreadsheet would run as a formula gets an apostrophe in front.
    """
    rows = [row._replace(vertex=inert(str(row.vertex))) for row in plan_rows(problem, path)]
    with Path(file).open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([PlanRow._fields, *rows])


def write_geojson(problem: Problem, path: Iterable[Hashable], file: str | Path) -> None:
    """Write the route from the start as a line, and each search as a point."""
    places = required_coordinates(problem)
    rows = plan_rows(problem, path)
    start = problem.vertices[route_indices(problem, [row.vertex for row in rows])[0]]
    route = [places[start], *(places[row.vertex] for row in rows)]
    features = [
        _feature("LineString", route, {"start": start, "value": rows[-1].total}),
        *(_feature("Point", places[row.vertex], row._asdict()) for row in rows),
    ]
    collection = {"type": "FeatureCollection", "features": features}
    Path(file).write_text(json.dumps(collection, default=str) + "\n", encoding="utf-8")


def required_coordinates(problem: Problem) -> dict[Hashable, tuple[float, float]]:
    """The longitude and latitude of every vertex, without which there is no GeoJSON."""
    places = coordinates(problem.graph)
    if places is None:
        raise InputError(
            "GeoJSON needs a longitude and latitude for every vertex; give the graph's nodes "
            "`lon` and `lat`, or name a CSV of them with `positions:` beside `file:`"
        )
    return places


def _feature(kind: str, points: object, properties: dict[str, Any]) -> dict[str, Any]:
    geometry = {"type": kind, "coordinates": points}
    return {"type": "Feature", "geometry": geometry, "properties": properties}
