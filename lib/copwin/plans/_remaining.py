"""What a plan leaves unfound, as a raster."""

from pathlib import Path
from typing import Any

from .. import maps
from ..problem import Problem
from ._checks import check_raster
from ._scored import ScoredPlan


def write_remaining(problem: Problem, path: Any, file: str | Path) -> None:
    """Write a GeoTIFF of the chance that the target is in each cell, unfound, as the plan ends.

    The mass is that just after the last search, and is not renormalised.

    Args:
        problem: A problem on an area, a `grid:` or a `king:`.
        path: A plan, in any form that `score` takes.
        file: The file to write, ending in `.tif`.

    Example:
        >>> import rasterio, tempfile
        >>> keys = dict(start=0, prior="uniform", pod=0.5, motion={"stay": 1}, horizon=1)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_remaining(Problem("grid:2x2", **keys), [1], file := f"{folder}/left.tif")
        ...     with rasterio.open(file) as raster:
        ...         raster.read(1).tolist()
        [[0.25, 0.125], [0.25, 0.25]]
    """
    check_raster(problem, Path(file))
    maps.write_raster(problem.graph, ScoredPlan.of(problem, path).remaining, file)
