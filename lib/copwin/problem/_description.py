"""A problem in a few lines, for a notebook."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from .._notes import count
from ._core import Core, Floats, Searcher
from ._ground import Ground

_MOST_NAMES = 5


def description(core: Core, ground: Ground, times: Sequence[datetime] | None) -> dict[str, str]:
    """Text for each of the problem's parts. It is read from the core, so it follows edits."""
    graph = [ground.graph.name, f"{core.size:,} vertices", "directed" * ground.graph.is_directed()]
    lines = {
        "graph": ", ".join(map(str, filter(None, graph))),
        "horizon": count(core.horizon, "step"),
    }
    if times:
        lines["horizon"] += f", from {times[0]} to {times[-1]}"
    lines["target"] = _target(core, ground)
    for number, searcher in enumerate(core.searchers, start=1):
        name = f"searcher {number}" if len(core.searchers) > 1 else "searcher"
        lines[name] = _searcher(searcher, ground)
    for key, values in (("visibility", core.visibility), ("reward", core.reward)):
        if key in core.extensions:
            lines[key] = _span(values)
    return lines


def _target(core: Core, ground: Ground) -> str:
    if core.places is not None:
        return count(len(core.prior), "track")
    motion = "still" if core.still else "moving"
    motion += ", by a motion that changes with the step" * (len(core.motions) > 1)
    return f"{motion}; at first on {_names(np.flatnonzero(core.prior).tolist(), ground)}"


def _searcher(searcher: Searcher, ground: Ground) -> str:
    kind, size = searcher.kind, len(ground.vertices)
    ends, widest = np.flatnonzero(kind.ends).tolist(), np.diff(kind.looks.indptr).max()
    parts = [
        f"starts on {_names(searcher.starts, ground)}",
        f"ends on {_names(ends, ground)}" * (len(ends) < size),
        f"detects with probability {_span(kind.looks.data)}" if widest else "sees nothing",
        f"sees up to {widest:,} vertices at once" if widest > 1 else "",
        "" if kind.moves.diagonal().any() else "may not wait",
        "takes several steps on some edges" if len(kind.under_way) else "",
        f"has done {count(len(searcher.done), 'step')}" if searcher.done else "",
    ]
    return "; ".join(filter(None, parts))


def _names(indices: Sequence[int], ground: Ground) -> str:
    if len(indices) > _MOST_NAMES:
        return f"any of {len(indices):,} vertices"
    return " or ".join(str(ground.vertices[index]) for index in indices)


def _span(values: Floats) -> str:
    low, high = f"{values.min():.3g}", f"{values.max():.3g}"
    return low if low == high else f"{low} to {high}"
