"""A CSV of vertices with their longitude and latitude, or their x and y."""

from collections.abc import Sequence
from pathlib import Path

import networkx as nx

from .._errors import InputError
from .._files import VERTEX_HEADINGS, column, parse_numbers, read_table
from .._messages import within
from .._notes import count, note_read
from ._names import VertexIndex
from ._positions import LATITUDE_NAMES, LONGITUDE_NAMES


def add_positions(graph: nx.Graph, path: Path) -> None:
    """Give every vertex of `graph` the position that the table lists for it."""
    table = read_table(path, _columns)
    header = next(table.headers(_columns), None)
    if header is None:
        raise InputError("head its columns vertex, longitude, latitude; or vertex, x, y")
    place, columns = header
    geographic = column(table.rows[place].cells, LONGITUDE_NAMES) is not None
    rows = table.below(place)
    cells = [(row.line, cell) for row in rows for cell in row.pick(columns[1:])]
    numbers = parse_numbers(cells, table.delimiter)
    vertices, index = list(graph), VertexIndex(graph)
    places = {}
    for row, x, y in zip(rows, numbers[::2], numbers[1::2], strict=True):
        name = row.pick(columns)[0]
        with within(f"line {row.line}"):
            if vertices[index[name]] in places:
                raise InputError(f"duplicate vertex {name!r}; keep one row")
            if geographic and not (abs(x) <= 180 and abs(y) <= 90):
                raise InputError(f"{x:g}, {y:g} is no longitude and latitude; head them x and y")
            places[vertices[index[name]]] = {"lon": x, "lat": y} if geographic else {"pos": (x, y)}
    if missing := [vertex for vertex in graph if vertex not in places]:
        raise InputError(f"no row for vertex {str(missing[0])!r}; every vertex needs one")
    nx.set_node_attributes(graph, places)
    used = ", ".join(map(repr, table.rows[place].pick(columns)))
    note_read(
        path, f"the positions of {count(len(places), 'vertex', 'vertices')}", f"columns {used}"
    )


def _columns(cells: Sequence[str]) -> tuple[int, int, int] | None:
    vertex = column(cells, VERTEX_HEADINGS)
    for across, up in [(LONGITUDE_NAMES, LATITUDE_NAMES), (["x"], ["y"])]:
        x, y = column(cells, across), column(cells, up)
        if vertex is not None and x is not None and y is not None:
            return vertex, x, y
    return None
