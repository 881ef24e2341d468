"""Problems for the tests of a plan's outputs."""

from datetime import UTC, datetime, timedelta

import networkx as nx
import numpy as np
import rasterio

from copwin import Problem
from copwin.problem import Tracks, build_problem

NAMES = ["=1+1", r"$\oops{$ & <b>", "-5", "Île, l'ouest"]
NOON = datetime(2025, 3, 1, 12, tzinfo=UTC)
AREA_PLAN = [[1, 1, 5], [None, 7, 6]]


def on_the_earth(names, longitudes):
    graph = nx.path_graph(names)
    for place, (vertex, lon) in enumerate(zip(names, longitudes, strict=True)):
        graph.nodes[vertex].update(lon=lon, lat=50 + place)
    return graph


def with_odd_names():
    """NAMES is a plan for it, from the second of its two starts."""
    graph, prior = on_the_earth(["far", "port", *NAMES], range(6)), dict.fromkeys(NAMES, 1)
    return Problem(
        graph, start=["far", "port"], prior=prior, pod=0.5, motion={"stay": 1}, horizon=4
    )


def on_grid(shape, horizon, **keys):
    keys = {"prior": {2: 1}, "pod": 0.5, "motion": {"stay": 0.5}} | keys
    start = {} if "searchers" in keys else {"start": 0}
    return Problem(f"king:{shape}", horizon=horizon, **start | keys)


def write_area(file, crs="EPSG:32631", corner=(500_000, 6_650_000), cell=1000, values=None):
    """A raster of 3 x 4 cells."""
    place = {"crs": crs, "transform": rasterio.Affine(cell, 0, corner[0], 0, -cell, corner[1])}
    with rasterio.open(file, "w", "GTiff", 4, 3, 1, dtype="float64", **place) as raster:
        raster.write(np.ones((3, 4)) if values is None else values, 1)
    return str(file)


def on_an_area(folder, **place):
    """Two searchers and four timed tracks. AREA_PLAN finds 1/8, 1/16, 1/8, 1/8 and 1/16."""
    keys = {"start": 0, "prior": "uniform", "pod": 1, "motion": {"stay": 1}, "horizon": 1}
    area = {"area": write_area(folder / "area.tif", **place)}
    times = [NOON + timedelta(minutes=10 * step) for step in range(3)]
    return Problem(
        build_problem({"graph": area, **keys}).graph,
        searchers=[{"start": 0}, {"start": 11, "travel": [[11, 7, 1]]}],
        motion={"tracks": Tracks([[1, 1, 2], [3, 7, 6], [4, 4, 5], [8, 8, -1]], times=times)},
        pod=0.5,
        horizon=3,
        done=[[1], []],
    )
