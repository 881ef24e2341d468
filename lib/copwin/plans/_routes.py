"""A plan as routes for a GIS or a GPS: for each searcher its start, then a point per search."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from ..problem import Problem
from ._checks import check_on_earth
from ._colours import searcher_colour
from ._course import Course
from ._places import DECIMALS, Point, cut_at_antimeridian, lon_lat
from ._table import plain, search_columns, time_text

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Route(NamedTuple):
    """`stops` holds the start, as step 0, and then the table's row for each search."""

    searcher: int
    gain: float
    points: list[Point]
    stops: list[dict[str, Any]]

    @property
    def name(self) -> str:
        return f"Searcher {self.searcher}"

    def name_of(self, stop: dict[str, Any]) -> str:
        """Short and unique, since a GPS cuts long names and merges equal ones."""
        return f"S{self.searcher}-{stop['step'] or 'start'}"


def write_geojson(problem: Problem, path: Any, file: str | Path) -> None:
    """Write each searcher's route from its start as a line, and then each search as a point.

    Args:
        problem: A problem whose graph lies on the Earth.
        path: A plan, in any form that `score` takes.
        file: The file to write.

    Example:
        >>> import copwin, tempfile
        >>> problem = copwin.read_problem("examples/harbour/problem.yaml")
        >>> plan = copwin.solve(problem, method="greedy")
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_geojson(problem, plan, file := Path(folder, "plan.geojson"))
        ...     len(json.loads(file.read_text())["features"])
        9
    """
    course = Course.of(problem, path)
    lines, points, value = [], [], float(course.gains.sum())
    for route in _routes(course):
        start, *searches = route.stops
        about = {"start": start["vertex"], "value": value}
        if course.is_team:
            about = {"searcher": route.searcher, **about, "gain": route.gain}
        if "time" in start:
            about["start_time"] = start["time"]
        first, *more = parts = cut_at_antimeridian(route.points)
        kind, line = ("MultiLineString", parts) if more else ("LineString", first)
        lines.append(_feature(kind, line, about))
        points += [_feature("Point", *at) for at in zip(route.points[1:], searches, strict=True)]
    collection = {"type": "FeatureCollection", "features": lines + points}
    Path(file).write_text(json.dumps(collection, default=str) + "\n", encoding="utf-8")


def write_gpx(problem: Problem, path: Any, file: str | Path) -> None:
    """Write GPX 1.1 with a route for each searcher: its start, and then a point for each search.

    Args:
        problem: A problem whose graph lies on the Earth.
        path: A plan, in any form that `score` takes.
        file: The file to write.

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
    for route in _routes(Course.of(problem, path)):
        rte = _add(gpx, "rte", name=route.name, number=route.searcher)
        for (lon, lat), stop in zip(route.points, route.stops, strict=True):
            kind = "done" if stop.get("done") else "search" if stop["step"] else "start"
            # The schema fixes the order of these, and has no longitude of +180.
            about = {"time": stop.get("time"), "name": route.name_of(stop), "desc": stop["vertex"]}
            point = _add(rte, "rtept", **about, type=kind)
            point.attrib = {"lat": _degrees(lat), "lon": _degrees(-180 if lon == 180 else lon)}
    _write_xml(gpx, file)


def write_kml(problem: Problem, path: Any, file: str | Path) -> None:
    """Write KML with a folder for each searcher: its route, its start and each of its searches.

    Args:
        problem: A problem whose graph lies on the Earth.
        path: A plan, in any form that `score` takes.
        file: The file to write.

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
    routes = _routes(Course.of(problem, path))
    for route in routes:
        red, green, blue = re.findall(r"\w\w", searcher_colour(route.searcher - 1))
        style = SubElement(document, "Style", id=f"searcher{route.searcher}")
        _add(style, "IconStyle", color=f"ff{blue}{green}{red}", scale=0.5)
        _add(style, "LabelStyle", scale=0)
        _add(style, "LineStyle", color=f"ff{blue}{green}{red}", width=3)
    for route in routes:
        _add_folder(document, route)
    _write_xml(kml, file)


def _add_folder(document: Element, route: _Route) -> None:
    folder, style = _add(document, "Folder", name=route.name), f"#searcher{route.searcher}"
    line = _add(folder, "Placemark", name=route.name, styleUrl=style)
    parts = cut_at_antimeridian(route.points)
    line = _add(line, "MultiGeometry") if len(parts) > 1 else line
    for part in parts:
        _add(line, "LineString", tessellate=1, coordinates=_kml_points(part))
    for point, stop in zip(route.points, route.stops, strict=True):
        mark = _add(folder, "Placemark", name=route.name_of(stop))
        if "time" in stop:
            _add(mark, "TimeStamp", when=stop["time"])
        _add(mark, "styleUrl").text = style
        data = _add(mark, "ExtendedData")
        for name, value in stop.items():
            _add(data, "Data", value=value).set("name", name)
        _add(mark, "Point", coordinates=_kml_points([point]))


def _routes(course: Course) -> list[_Route]:
    problem, team = course.problem, len(course.paths)
    check_on_earth(problem)
    columns = plain(search_columns(course))
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    routes = []
    for searcher in range(team):
        steps, vertices = course.stops(searcher)
        places = lon_lat(problem.graph, vertices)
        assert places is not None
        start = {"step": 0, "vertex": problem.vertices[vertices[0]]}
        if time := course.times[0]:
            start["time"] = time_text(time)
        searches = [rows[(step - 1) * team + searcher] for step in steps[1:].tolist()]
        gain, points = sum(row["gain"] for row in searches), list(map(tuple, places.tolist()))
        routes.append(_Route(searcher + 1, gain, points, [start, *searches]))
    return routes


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
