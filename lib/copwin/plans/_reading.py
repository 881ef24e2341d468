"""A plan read back from a file: JSON with `path` or `paths`, or our own CSV or GPX."""

import json
import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import numpy as np

from .._errors import InputError
from .._files import (
    Columns,
    LonLat,
    TableFile,
    first_bytes,
    read_columns,
    read_document,
    read_gpx,
    validated,
)
from .._messages import within
from .._spreadsheets import inert
from ..problem import Problem
from ._places import lon_lat
from ._route_files import OMITTED_TAG

_COLUMNS = Columns(
    {name: [name] for name in ("step", "vertex", "searcher", "lon", "lat")},
    optional=("vertex", "searcher", "lon", "lat"),
)
_POINT_NAME = re.compile(r"S(\d+)-(\d+|start)")
# About a metre, in degrees: a GPS or a spreadsheet may round the coordinates.
_SAME_PLACE = 1e-5

Searches = dict[tuple[int, int], Hashable]
"""The vertex by searcher, from 1, and step. Step 0 is the start, and None is no search."""


def read_plan(problem: Problem, file: str | Path) -> Any:
    """The plan in a file, in a form that `score` takes.

    Args:
        problem: The problem that the plan is for.
        file: A `.csv` from `write_csv`, a file from `write_gpx`, or else JSON or YAML with `path`
            or `paths`.

    Example:
        >>> import copwin, tempfile
        >>> problem = copwin.read_problem("examples/harbour/problem.yaml")
        >>> plan = copwin.solve(problem, method="greedy")
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     copwin.plans.write_gpx(problem, plan, file := Path(folder, "plan.gpx"))
        ...     read_plan(problem, file)["paths"] == [list(plan.path)]
        True
    """
    with within(file := Path(file)):
        beginning = first_bytes(file).lstrip()
        if beginning.startswith(b"<") or file.suffix.lower() == ".gpx":
            # A GPX file has no point for a step off duty, so it may end before the horizon.
            may_rest = not {"ready", "endurance"}.isdisjoint(problem.core.extensions)
            return _plan(problem, _from_gpx(problem, file), may_end_early=may_rest)
        if file.suffix.lower() in (".csv", ".tsv") and not beginning.startswith(b"{"):
            return _plan(problem, _from_table(problem, file))
        return read_document(file)


def _plan(problem: Problem, searches: Searches, *, may_end_early: bool = False) -> dict[str, Any]:
    team, steps = range(1, len(problem.core.searchers) + 1), range(1, problem.horizon + 1)
    if (found := sorted({searcher for searcher, _ in searches})) != list(team):
        numbers = ", ".join(map(str, found)) or "none"
        raise InputError(
            f"the problem has a team of {len(team)}, but the file's searchers are: {numbers}"
        )
    last = max(step for _, step in searches)
    if last > problem.horizon or (last < problem.horizon and not may_end_early):
        raise InputError(f"its last step is {last:,}, but the horizon is {problem.horizon:,}")
    plan: dict[str, Any] = {"paths": [[searches.get((s, step)) for step in steps] for s in team]}
    if all((searcher, 0) in searches for searcher in team):
        plan["starts"] = [searches[searcher, 0] for searcher in team]
    return plan


def _add(searches: Searches, searcher: int, step: int, vertex: Hashable) -> None:
    if searches.setdefault((searcher, step), vertex) != vertex:
        raise InputError(f"searcher {searcher} is in two places at step {step}; keep one")


def _from_table(problem: Problem, file: Path) -> Searches:
    table, searches = read_columns(TableFile(file=file), _COLUMNS), Searches()
    is_placed = {"lon", "lat"} <= set(table.columns)
    if not is_placed and "vertex" not in table.columns:
        raise InputError("beside `step` it needs a column `vertex`, or `lon` and `lat`")
    roles = "step", "searcher", "lon", "lat"
    numbers = {r: table.numbers(r, gaps=True)[0].tolist() for r in roles if r in table.columns}
    names = table.text("vertex") if "vertex" in table.columns else None
    for number, line in enumerate(table.lines):
        row = {role: column[number] for role, column in numbers.items()}
        with within(f"line {line}"):
            searcher, step = row.get("searcher", 1.0), row["step"]
            if not (searcher.is_integer() and step.is_integer() and step >= 0):
                raise InputError("its step and its searcher must be whole numbers, from 1")
            place = None
            if is_placed and not np.isnan(row["lon"] + row["lat"]):
                place = validated(LonLat, {"lon": row["lon"], "lat": row["lat"]})
            if names is None or not names[number]:
                vertex = problem.vertices[problem.index(place)] if place else None
            else:
                vertex = _named(problem, names[number], place)
            _add(searches, int(searcher), int(step), vertex)
    return searches


def _named(problem: Problem, name: str, place: LonLat | None) -> Hashable:
    """The vertex that a cell names."""
    vertex: Hashable = name
    if name not in problem.ground.indices:
        vertex = next((v for v in problem.vertices if inert(str(v)).strip() == name), name)
    vertex = problem.vertices[problem.index(vertex)]
    if place and not _lies_at(problem, vertex, place):
        raise InputError(
            f"the vertex {name!r} does not lie at {place}; if the plan was edited or the map has "
            "changed, delete either the column `vertex` or the columns `lon` and `lat`"
        )
    return vertex


def _from_gpx(problem: Problem, file: Path) -> Searches:
    gpx, searches = read_gpx(file), Searches()
    lines: list[Any] = [route.points for route in gpx.routes]
    lines += [segment.points for track in gpx.tracks for segment in track.segments]
    points = [point for line in lines for point in line if point.type != "bend"]
    if not any(_POINT_NAME.fullmatch(point.name or "") for point in points):
        raise InputError(
            "it has no points named by searcher and step, as copwin writes them; for a track "
            "that was flown, put `flown: FILE` in the problem"
        )
    for point in points:
        if not point.name:
            raise InputError("a point has no name; name each by searcher and step, as S1-2")
        if not (name := _POINT_NAME.fullmatch(point.name)):
            raise InputError(f"its point {point.name!r} is not named by searcher and step, as S1-2")
        searcher, step = int(name[1]), 0 if name[2] == "start" else int(name[2])
        with within(point.name):
            # A crew goes where the point is, whatever its description says.
            vertex, place = point.description, LonLat(lon=point.longitude, lat=point.latitude)
            index = problem.index(vertex if _lies_at(problem, vertex, place) else place)
            _add(searches, searcher, step, problem.vertices[index])
            for later, vertex in enumerate(_omitted(point), start=step + 1):
                _add(searches, searcher, later, vertex)
    return searches


def _omitted(point: Any) -> list[Any]:
    text = next((element.text for element in point.extensions if element.tag == OMITTED_TAG), "[]")
    try:
        return [None if name is None else str(name) for name in json.loads(text)]
    except (TypeError, ValueError):
        raise InputError("its list of the searches that were left out is damaged") from None


def _lies_at(problem: Problem, vertex: object, place: LonLat) -> bool:
    if vertex is None or vertex not in problem.ground.indices:
        return False
    there = lon_lat(problem.graph, np.array([problem.index(vertex)]))
    if there is None:
        return True
    east, north = there[0] - (place.lon, place.lat)
    return max(abs((east + 180) % 360 - 180), abs(north)) <= _SAME_PLACE
