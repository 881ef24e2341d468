"""A plan as routes on the Earth: for each searcher its start, its searches and the bends between.

A waypoint is redundant if the searcher only waits there, or goes straight on through it.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from .._notes import warn
from ..graphs import edge_line
from ..maps import library
from ._checks import check_on_earth
from ._places import DECIMALS, Point, lon_lat
from ._scored import ScoredPlan
from ._table import plain, search_columns, time_text

_MOST_POINTS_OF_A_GPS = 250
# How far a simplified route may stray from the full one, as a share of the median move.
_TOLERANCE = 0.02
_DEGREES_OF_A_CORNER = 30


@dataclass(frozen=True)
class Waypoint:
    """A point of a route.

    Attributes:
        stop: The table's row for the search here, with step 0 for the start. None at a bend.
        waits: How many further searches here this point stands for.
    """

    place: Point
    stop: dict[str, Any] | None = None
    waits: int = 0

    @property
    def kind(self) -> str:
        if self.stop is None:
            return "bend"
        return "done" if self.stop.get("done") else "search" if self.stop["step"] else "start"


@dataclass(frozen=True)
class Route:
    """The way of one searcher, who is counted from 1."""

    searcher: int
    gain: float
    waypoints: list[Waypoint]

    @property
    def name(self) -> str:
        return f"Searcher {self.searcher}"

    @property
    def line(self) -> list[Point]:
        """Its places. A searcher who never moves has the same one twice, to make a line."""
        places = [waypoint.place for waypoint in self.waypoints]
        return places * 2 if len(places) == 1 else places

    @property
    def stops(self) -> list[tuple[Point, dict[str, Any]]]:
        """The place and the row of its start and of each search."""
        return [(each.place, each.stop) for each in self.waypoints if each.stop]

    def name_of(self, stop: dict[str, Any]) -> str:
        """Short and unique, since a GPS cuts long names and merges equal ones."""
        return f"S{self.searcher}-{stop['step'] or 'start'}"

    def from_now_on(self) -> "Route":
        """The part that begins at the last search in `done`."""
        done = (n for n, waypoint in enumerate(self.waypoints) if waypoint.kind == "done")
        return replace(self, waypoints=self.waypoints[max(done, default=0) :])

    def without_waits(self) -> "Route":
        """One waypoint for each stay on a vertex. A stay in `done` is kept apart from the rest."""
        kept = self.waypoints[:1]
        for waypoint in self.waypoints[1:]:
            last = kept[-1]
            stays = last.stop and waypoint.stop and last.stop["vertex"] == waypoint.stop["vertex"]
            if stays and (last.kind == "done") == (waypoint.kind == "done"):
                kept[-1] = replace(last, waits=last.waits + 1)
            else:
                kept.append(waypoint)
        return replace(self, waypoints=kept)

    def simplified(self) -> "Route":
        """The route without its redundant waypoints."""
        waypoints = self.without_waits().waypoints
        kept = [waypoints[number] for number in _turning_points(waypoints)]
        if len(kept) > _MOST_POINTS_OF_A_GPS:
            doubt = f"its simplified route still has {len(kept):,} points"
            warn(self.name.lower(), f"{doubt}, and some GPS units take {_MOST_POINTS_OF_A_GPS}")
        return replace(self, waypoints=kept)


def routes_of(scored: ScoredPlan, *, simplify: bool = False) -> list[Route]:
    """A route for each searcher."""
    problem, team = scored.problem, len(scored.paths)
    check_on_earth(problem, simplify=simplify)
    columns = plain(search_columns(scored))
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    routes = []
    for searcher in range(team):
        steps, vertices = scored.stops(searcher)
        places = lon_lat(problem.graph, vertices)
        assert places is not None
        start = {"step": 0, "vertex": problem.vertices[vertices[0]]}
        if time := scored.times[steps[0]]:
            start["time"] = time_text(time)
        stops = [start, *(rows[(step - 1) * team + searcher] for step in steps[1:].tolist())]
        waypoints = [Waypoint(tuple(places[0].tolist()), start)]
        for (last, stop), (lon, lat) in zip(pairwise(stops), places[1:].tolist(), strict=True):
            bends = edge_line(problem.graph, last["vertex"], stop["vertex"]).round(DECIMALS)
            waypoints += [Waypoint((x, y)) for x, y in bends.tolist()]
            waypoints.append(Waypoint((lon, lat), stop))
        route = Route(searcher + 1, sum(stop["gain"] for stop in stops[1:]), waypoints)
        routes.append(route.simplified() if simplify else route)
    return routes


def _turning_points(waypoints: list[Waypoint]) -> list[int]:
    """Which waypoints give the route its shape, by Douglas and Peucker's rule."""
    lon, lat = np.transpose([waypoint.place for waypoint in waypoints])
    flat = library("pyproj").Proj(proj="aeqd", lon_0=lon[0], lat_0=lat[0], ellps="WGS84")
    points = np.column_stack([*flat(lon, lat), np.arange(len(lon))])
    moves = np.diff(points[[waypoint.stop is not None for waypoint in waypoints], :2], axis=0)
    lengths = np.hypot(*moves.T)
    tolerance = _TOLERANCE * np.median(lengths[lengths > 0]) if lengths.any() else 0.0
    # The rule sees only the shape, so it would drop a wait, or a way back along the same line.
    legs = np.diff(points[:, 0] + 1j * points[:, 1])
    turns = np.abs(np.angle(legs[1:] * legs[:-1].conj(), deg=True))
    fixed = {0, len(points) - 1, *np.flatnonzero(turns >= _DEGREES_OF_A_CORNER) + 1}
    # A leg of no length has no direction, and would hide a corner.
    fixed |= set(np.flatnonzero(legs == 0))
    fixed |= {number for number, waypoint in enumerate(waypoints) if waypoint.waits}
    fixed.add(max((n for n, each in enumerate(waypoints) if each.kind == "done"), default=0))
    shapely = library("shapely")
    pieces = [shapely.LineString(points[a : b + 1]) for a, b in pairwise(sorted(fixed))]
    # Shapely carries the third coordinate along, which here is each waypoint's number.
    simple = shapely.simplify(pieces, tolerance, preserve_topology=False)
    return sorted(map(int, fixed | set(shapely.get_coordinates(simple, include_z=True)[:, 2])))
