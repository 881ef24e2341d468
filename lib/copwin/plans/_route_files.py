"""Routes as files for a GIS, a GPS or a drone's ground station."""

import json
import re
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from .._notes import count, warn
from ..problem import Problem
from ._checks import DEFAULT_ALTITUDE, check_altitude, mission_files
from ._colours import searcher_colour
from ._places import DECIMALS, Point, cut_at_antimeridian
from ._routes import Route, routes_of
from ._scored import ScoredPlan

OMITTED_TAG = "{urn:copwin:gpx:1}omitted"
"""In a simplified GPX file, the searches between a point and the next, as a JSON list."""

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ABOVE_SEA, _ABOVE_HOME = 0, 3  # MAVLink's MAV_FRAME_GLOBAL and MAV_FRAME_GLOBAL_RELATIVE_ALT.
_GO_TO, _TAKE_OFF = 16, 22  # Its MAV_CMD_NAV_WAYPOINT and MAV_CMD_NAV_TAKEOFF.


def write_geojson(problem: Problem, path: Any, file: str | Path, *, simplify: bool = False) -> None:
    """Write each searcher's route from its start as a line, and then each search as a point.

    Args:
        problem: A problem whose graph lies on the Earth.
        path: A plan, in any form that `score` takes.
        file: The file to write.
        simplify: Whether to leave out waits, and points at which the route goes straight on.

    Example:
        >>> import copwin, tempfile
        >>> problem = copwin.read_problem("examples/harbour/problem.yaml")
        >>> plan = copwin.solve(problem, method="greedy")
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_geojson(problem, plan, file := Path(folder, "plan.geojson"))
        ...     len(json.loads(file.read_text())["features"])
        9
    """
    scored = ScoredPlan.of(problem, path)
    lines, points, value = [], [], float(scored.gains.sum())
    for route in routes_of(scored, simplify=simplify):
        (_, start), *searches = route.stops
        about = {"start": start["vertex"], "value": value}
        if scored.is_team:
            about = {"searcher": route.searcher, **about, "gain": route.gain}
        if "time" in start:
            about["start_time"] = start["time"]
        first, *more = parts = cut_at_antimeridian(route.line)
        kind, line = ("MultiLineString", parts) if more else ("LineString", first)
        lines.append(_feature(kind, line, about))
        points += [_feature("Point", *at) for at in searches]
    collection = {"type": "FeatureCollection", "features": lines + points}
    Path(file).write_text(json.dumps(collection, default=str) + "\n", encoding="utf-8")


def write_gpx(
    problem: Problem, path: Any, file: str | Path, *, simplify: bool = False, track: bool = False
) -> None:
    """Write GPX 1.1 with a route for each searcher: its start, and then a point for each search.

    Args:
        problem: A problem whose graph lies on the Earth.
        path: A plan, in any form that `score` takes.
        file: The file to write.
        simplify: Whether to leave out waits, and points at which the route goes straight on.
        track: Whether to write tracks, which a GPS shows as lines, in place of routes.

    Example:
        >>> import copwin, tempfile
        >>> problem = copwin.read_problem("examples/harbour/problem.yaml")
        >>> plan = copwin.solve(problem, method="greedy")
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_gpx(problem, plan, file := Path(folder, "plan.gpx"))
        ...     file.read_text().count("<rtept")
        9
    """
    gpx = Element("gpx", version="1.1", creator="copwin", xmlns="http://www.topografix.com/GPX/1/1")
    scored = ScoredPlan.of(problem, path)
    for route, searches in zip(routes_of(scored, simplify=simplify), scored.paths, strict=True):
        line = _add(gpx, "trk" if track else "rte", name=route.name, number=route.searcher)
        parent, tag = (_add(line, "trkseg"), "trkpt") if track else (line, "rtept")
        _add_gpx_points(parent, tag, route, searches)
    _write_xml(gpx, file)


def write_kml(problem: Problem, path: Any, file: str | Path, *, simplify: bool = False) -> None:
    """Write KML with a folder for each searcher: its route, its start and each of its searches.

    Args:
        problem: A problem whose graph lies on the Earth.
        path: A plan, in any form that `score` takes.
        file: The file to write.
        simplify: Whether to leave out waits, and points at which the route goes straight on.

    Example:
        >>> import copwin, tempfile
        >>> problem = copwin.read_problem("examples/harbour/problem.yaml")
        >>> plan = copwin.solve(problem, method="greedy")
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_kml(problem, plan, file := Path(folder, "plan.kml"))
        ...     file.read_text().count("<Point>")
        9
    """
    kml = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = _add(kml, "Document", name="Search plan")
    routes = routes_of(ScoredPlan.of(problem, path), simplify=simplify)
    for route in routes:
        red, green, blue = re.findall(r"\w\w", searcher_colour(route.searcher - 1))
        style = SubElement(document, "Style", id=f"searcher{route.searcher}")
        _add(style, "IconStyle", color=f"ff{blue}{green}{red}", scale=0.5)
        _add(style, "LabelStyle", scale=0)
        _add(style, "LineStyle", color=f"ff{blue}{green}{red}", width=3)
    for route in routes:
        _add_folder(document, route)
    _write_xml(kml, file)


def write_mission(
    problem: Problem,
    path: Any,
    file: str | Path,
    *,
    simplify: bool = False,
    altitude: float = DEFAULT_ALTITUDE,
) -> None:
    """Write a MAVLink mission in the plain text format `QGC WPL 110`, without the part in `done`.

    It takes off at the start, unless the altitude is 0, and does not land. A wait is a hold time.

    Args:
        problem: A problem whose graph lies on the Earth.
        path: A plan, in any form that `score` takes.
        file: The file to write. A team gets one each, with `-1`, `-2` and so on after the stem.
        simplify: Whether to leave out points at which the route goes straight on.
        altitude: The height of every waypoint above home, in metres.

    Example:
        >>> import copwin, tempfile
        >>> problem = copwin.read_problem("examples/harbour/problem.yaml")
        >>> plan = copwin.solve(problem, method="greedy")
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_mission(problem, plan, file := Path(folder, "plan.waypoints"))
        ...     file.read_text().splitlines()[0]
        'QGC WPL 110'
    """
    check_altitude(altitude)
    scored = ScoredPlan.of(problem, path)
    before, first = scored.times[:2]
    step_seconds = (first - before).total_seconds() if before and first else 0.0
    for route, own in zip(routes_of(scored), mission_files(problem, Path(file)), strict=True):
        ahead = route.from_now_on()
        waypoints = (ahead.simplified() if simplify else ahead.without_waits()).waypoints
        if not step_seconds and (waits := sum(waypoint.waits for waypoint in waypoints)):
            doubt = f"it leaves out {count(waits, 'step')} of waiting"
            warn(own, f"{doubt}, since the problem does not say how long a step takes")
        duty = scored.on_duty[route.searcher - 1, (made := scored.made[route.searcher - 1]) :]
        if len(duty) and not duty[0]:
            start = (
                f"start it at step {made + duty.argmax() + 1}" if duty.any() else "do not fly it"
            )
            warn(own, f"the searcher is off duty at step {made + 1}; {start}")
        home, holds = waypoints[0].place, [waypoint.waits * step_seconds for waypoint in waypoints]
        items = [(_ABOVE_SEA, _GO_TO, 0.0, home, 0.0)]  # Item 0 is home, and is not flown to.
        for hold, waypoint in zip(holds, waypoints, strict=True):
            items.append((_ABOVE_HOME, _GO_TO, hold, waypoint.place, altitude))
        if altitude:
            # ArduCopter refuses to start on the ground without it. It has no hold time.
            items[1 : 1 if holds[0] else 2] = [(_ABOVE_HOME, _TAKE_OFF, 0.0, home, altitude)]
        lines = ["QGC WPL 110"]
        for number, (frame, action, hold, (lon, lat), height) in enumerate(items):
            command = number, int(number == 0), frame, action, hold, 0, 0, 0
            lines.append("\t".join(map(str, (*command, _degrees(lat), _degrees(lon), height, 1))))
        own.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _add_gpx_points(parent: Element, tag: str, route: Route, searches: Sequence[Hashable]) -> None:
    later_steps = iter([*(stop["step"] for _, stop in route.stops[1:]), len(searches) + 1])
    for waypoint in route.waypoints:
        if stop := waypoint.stop:
            wait = f"stay for {count(waypoint.waits, 'more step')}" if waypoint.waits else None
            # The schema fixes the order of these.
            about = {"time": stop.get("time"), "name": route.name_of(stop), "cmt": wait}
            point = _add(parent, tag, **about, desc=stop["vertex"], type=waypoint.kind)
            omitted = searches[stop["step"] : next(later_steps) - 1]
            if any(vertex is not None for vertex in omitted):
                names = [None if vertex is None else str(vertex) for vertex in omitted]
                _add(point, "extensions", **{OMITTED_TAG: json.dumps(names)})
        else:
            point = _add(parent, tag, type=waypoint.kind)
        lon, lat = waypoint.place
        # The schema has no longitude of +180, and rounding can make one.
        lon = -180 if round(lon, DECIMALS) == 180 else lon
        point.attrib = {"lat": _degrees(lat), "lon": _degrees(lon)}


def _add_folder(document: Element, route: Route) -> None:
    folder, style = _add(document, "Folder", name=route.name), f"#searcher{route.searcher}"
    line = _add(folder, "Placemark", name=route.name, styleUrl=style)
    parts = cut_at_antimeridian(route.line)
    line = _add(line, "MultiGeometry") if len(parts) > 1 else line
    for part in parts:
        _add(line, "LineString", tessellate=1, coordinates=_kml_points(part))
    for point, stop in route.stops:
        mark = _add(folder, "Placemark", name=route.name_of(stop))
        if "time" in stop:
            _add(mark, "TimeStamp", when=stop["time"])
        _add(mark, "styleUrl").text = style
        data = _add(mark, "ExtendedData")
        for name, value in stop.items():
            _add(data, "Data", value=value).set("name", name)
        _add(mark, "Point", coordinates=_kml_points([point]))


def _feature(kind: str, points: object, properties: dict[str, Any]) -> dict[str, Any]:
    geometry = {"type": kind, "coordinates": points}
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def _add(parent: Element, tag: str, /, **children: object) -> Element:
    """A new element, with a child of text for each value that is not None."""
    element = SubElement(parent, tag)
    for name, value in children.items():
        if value is not None:
            SubElement(element, name).text = _NOT_IN_XML.sub("\ufffd", str(value))
    return element


def _degrees(angle: float) -> str:
    return f"{angle:.{DECIMALS}f}"


def _kml_points(points: list[Point]) -> str:
    return " ".join(f"{_degrees(lon)},{_degrees(lat)}" for lon, lat in points)


def _write_xml(root: Element, file: str | Path) -> None:
    indent(root)
    ElementTree(root).write(file, encoding="UTF-8", xml_declaration=True)
