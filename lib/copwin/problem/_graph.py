"""A problem's graph: any that `load_graph` takes, or an area on a map."""

from collections.abc import Iterator, Mapping
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import networkx as nx
from pydantic import Discriminator, Tag

from .._errors import InputError
from .._files import LonLat, as_place, resolve, validated
from .._limits import check_horizon
from .._messages import within
from ..graphs import GraphLike, GraphSpec, Lattice, graph_files, known_order, load_graph
from ..maps import Area, area_graph, map_files


def _is_area(spec: object) -> bool:
    return isinstance(spec, Area) or (isinstance(spec, Mapping) and "area" in spec)


GraphOrArea = Annotated[
    Annotated[GraphSpec, Tag("<graph>")] | Annotated[Area, Tag("<area>")],
    Discriminator(lambda spec: "<area>" if _is_area(spec) else "<graph>"),
]


def graph_for_horizon(
    spec: "GraphLike | Area", horizon: int, *, stops: object = (), base: str | Path | None = None
) -> nx.Graph:
    """Load a problem's graph. Too long a horizon is refused first, if the name gives the size.

    An area grows to hold the places among `stops`, which may be nested lists.
    """
    if isinstance(horizon, bool) or not isinstance(horizon, Integral) or horizon < 1:
        raise InputError(f"horizon: must be a whole number, at least 1, not {horizon!r}")
    if isinstance(spec, Area) or _is_area(spec):
        with within("graph"):
            graph = area_graph(validated(Area, spec), _places(stops), int(horizon), base)
    else:
        with within("graph"):
            order = known_order(spec)
        if order:
            check_horizon(int(horizon), order)
        with within("graph"):
            graph = load_graph(spec, base=base)
    check_horizon(int(horizon), len(graph))
    return graph


class Loaded(NamedTuple):
    """A graph that was loaded for one problem, and that nobody else holds."""

    graph: nx.Graph


def own_graph(spec: Any, horizon: int, *, stops: object) -> nx.Graph:
    """A problem's graph. A caller's is copied, so that the caller may go on to change it."""
    graph = graph_for_horizon(
        spec.graph if isinstance(spec, Loaded) else spec, horizon, stops=stops
    )
    if graph is not spec:
        return graph
    if isinstance(graph, Lattice) and graph.unbuilt:
        copy = Lattice.of(graph.unbuilt)
        copy.graph.update(graph.graph)
        return copy
    return graph.copy()


def files_of_graph(spec: Any, base: str | Path | None) -> list[Path]:
    """The files that loading `spec` would read."""
    if not _is_area(spec):
        return graph_files(spec, base=base)
    area = validated(Area, spec)
    rasters = [resolve(raster.file, base) for raster in (area.area, area.mask) if raster]
    return [file for raster in rasters for file in map_files(raster)]


def _places(stops: object) -> Iterator[LonLat]:
    if isinstance(stops, list | tuple):
        for stop in stops:
            yield from _places(stop)
    elif isinstance(place := as_place(stops), LonLat):
        yield place
