"""A plan as a table: for pandas, for a spreadsheet and for the terminal."""

import csv
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .._spreadsheets import inert
from ..graphs import georeference, raster_shape
from ..problem import Problem
from ._places import lon_lat
from ._scored import ScoredPlan

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, list[Any]]

_MOST_SEARCHERS_SIDE_BY_SIDE = 6


def plan_table(problem: Problem, path: Any) -> "pd.DataFrame":
    """Each search's `vertex`, its `gain` and the `total` so far, indexed by `step` from 1.

    A team's table is indexed by `step` and `searcher`. Rewards add `reward` and `detection`, the
    probability of a find so far; `done` adds whether the search is one of those; drift tracks
    add the `time`; and an area adds the `row`, `column`, `lon` and `lat`. `ready` and `endurance`
    add `on_duty`. Each mode adds `found_NAME`, the chance that this search finds the target in it.

    Args:
        problem: The problem.
        path: A plan, in any form that `score` takes.

    Example:
        >>> keys = dict(start=0, prior={1: 1}, pod=0.5, motion={"stay": 1}, horizon=2)
        >>> plan_table(Problem("path:3", **keys), [1, 1]).total.to_dict()
        {1: 0.5, 2: 0.75}
    """
    import pandas as pd  # The command line prints plans without paying for this import.

    scored = ScoredPlan.of(problem, path)
    columns: dict[str, Any] = search_columns(scored)
    if georeference(problem.graph):
        columns |= place_columns(scored)
    if None in columns["vertex"]:  # Or pandas would make floats of whole numbers.
        kinds = {"vertex": "object", "row": "Int64", "column": "Int64"}
        columns |= {
            key: pd.Series(columns[key], dtype=kinds[key]) for key in kinds.keys() & columns
        }
    return pd.DataFrame(columns).set_index(["step", "searcher"] if scored.is_team else "step")


def write_csv(problem: Problem, path: Any, file: str | Path) -> None:
    """Write `plan_table`, with `row` and `column` on any grid and `lon` and `lat` if known.

    A name that a spreadsheet would run as a formula gets an apostrophe in front.

    Args:
        problem: The problem.
        path: A plan, in any form that `score` takes.
        file: The file to write.

    Example:
        >>> import tempfile
        >>> keys = dict(start=0, prior={1: 1}, pod=0.5, motion={"stay": 1}, horizon=1)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_csv(Problem("grid:2x2", **keys), [1], file := Path(folder, "plan.csv"))
        ...     file.read_text().split()
        ['step,vertex,gain,total,row,column', '1,1,0.5,0.5,0,1']
    """
    scored = ScoredPlan.of(problem, path)
    columns = plain(search_columns(scored) | place_columns(scored))
    columns["vertex"] = [None if v is None else inert(str(v)) for v in columns["vertex"]]
    with Path(file).open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([columns, *zip(*columns.values(), strict=True)])


def search_columns(scored: ScoredPlan) -> Columns:
    """A row for each step and searcher, in that order."""
    core, team = scored.core, len(scored.paths)
    steps, searchers = np.divmod(np.arange(core.horizon * team), team)
    gains = scored.gains.T.ravel()
    columns: Columns = {"step": (steps + 1).tolist()}
    if scored.is_team:
        columns["searcher"] = (searchers + 1).tolist()
    columns["vertex"] = [vertex for step in zip(*scored.paths, strict=True) for vertex in step]
    columns |= {"gain": gains.tolist(), "total": gains.cumsum().tolist()}
    if "reward" in core.extensions:
        columns["reward"] = core.reward[steps].tolist()
        columns["detection"] = scored.found.T.cumsum().tolist()
    if core.modes:
        found = core.found_in_modes(scored.states)[searchers, steps].T.tolist()
        columns |= {f"found_{name}": x for name, x in zip(core.modes.names, found, strict=True)}
    if not {"ready", "endurance"}.isdisjoint(core.extensions):
        columns["on_duty"] = scored.on_duty.T.ravel().tolist()
    if "done" in core.extensions:
        columns["done"] = (steps < scored.made[searchers]).tolist()
    if scored.problem.times is not None:
        columns["time"] = [scored.times[step] for step in columns["step"]]
    return columns


def place_columns(scored: ScoredPlan) -> Columns:
    """Where each row of `search_columns` lies, as far as the graph says; None if nowhere."""
    graph, searching = scored.problem.graph, scored.vertices.T.ravel() >= 0
    vertices = scored.vertices.T.ravel().clip(0)
    columns: dict[str, Any] = {}
    if shape := raster_shape(graph):
        columns["row"], columns["column"] = np.divmod(vertices, shape[1])
    if (places := lon_lat(graph, vertices)) is not None:
        columns["lon"], columns["lat"] = places.T
    return {name: np.where(searching, x, np.array(None)).tolist() for name, x in columns.items()}


def plain(columns: Columns) -> Columns:
    """The same with the times as text."""
    return (
        columns | {"time": list(map(time_text, columns["time"]))} if "time" in columns else columns
    )


def time_text(time: datetime) -> str:
    """A time in UTC, as ISO 8601 writes it."""
    return time.isoformat().replace("+00:00", "Z")


def printed_columns(scored: ScoredPlan) -> dict[str, list[str]]:
    """The table as text to read. A small team has one row a step, and a column for each."""
    columns, team = plain(search_columns(scored)), len(scored.paths)
    names = [
        f"({scored.without_search(row % team, row // team)})" if vertex is None else str(vertex)
        for row, vertex in enumerate(columns["vertex"])
    ]
    if georeference(scored.problem.graph):
        places = place_columns(scored)
        names = [
            name if lon is None else f"{name} ({lon:.4f}, {lat:.4f})"
            for name, lon, lat in zip(names, places["lon"], places["lat"], strict=True)
        ]
    if "done" in columns:
        names = [
            f"done: {n}" if done else n for n, done in zip(names, columns["done"], strict=True)
        ]
    who = {"vertex": names}
    if team > _MOST_SEARCHERS_SIDE_BY_SIDE:
        who = {"searcher": list(map(str, columns["searcher"])), **who}
    elif team > 1:
        who = {f"searcher {number + 1}": names[number::team] for number in range(team)}
        columns = {name: column[team - 1 :: team] for name, column in columns.items()}
        columns["gain"] = scored.gains.sum(axis=0).tolist()
    when = {name: list(map(str, columns[name])) for name in ("step", "time") if name in columns}
    scores = [name for name in ("gain", "total", "reward", "detection") if name in columns]
    return when | who | {name: [f"{x:.6f}" for x in columns[name]] for name in scores}
