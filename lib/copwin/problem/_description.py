"""A problem in a few lines, for a notebook."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from .._notes import count
from ._core import Core, Floats, Searcher, row_of
from ._extensions import STATE_WORDS, words_of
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
    if core.apart:
        lines["team"] = "keeps apart"
    for key, values in (("visibility", core.visibility), ("reward", core.reward)):
        if key in core.extensions:
            lines[key] = _span(values)
    return lines


def _target(core: Core, ground: Ground) -> str:
    if core.modes:
        weights = np.bincount(core.modes.of_state, core.prior, len(core.modes.names)).tolist()
        shares = [f"{name} ({w:.0%})" for name, w in zip(core.modes.names, weights, strict=True)]
        return f"in the modes {', '.join(shares)} at first"
    if core.places is not None:
        return count(len(core.prior), "track")
    motion = "still" if core.still else "moving"
    motion += ", by a motion that changes with the step" * (len(core.motions) > 1)
    return f"{motion}; at first on {_names(np.flatnonzero(core.prior).tolist(), ground)}"


def _searcher(searcher: Searcher, ground: Ground) -> str:
    kind, size = searcher.kind, len(ground.vertices)
    words, searches = words_of(kind), kind.sites.searches
    ends = np.unique(searches[kind.ends & (searches >= 0)]).tolist()
    widest = len(np.unique(row_of(kind.looks, int(np.diff(kind.looks.indptr).argmax())) % size))
    rules = [word for word in words if word in STATE_WORDS and word != "memory"]
    past = searcher.past or searcher.done
    parts = [
        f"starts on {_names(searcher.starts, ground)}",
        f"ends on {_names(ends, ground)}" if "end" in words and "open_end" not in words else "",
        f"detects with probability {_span(kind.looks.data)}" if widest else "sees nothing",
        f"sees up to {widest:,} vertices at once" if widest > 1 else "",
        "may not wait" * ("wait" in words),
        "takes several steps on some edges" * ("travel" in words),
        f"keeps to its {' and '.join(rules)}" if rules else "",
        f"has done {count(len(past), 'step')}" if past else "",
    ]
    return "; ".join(filter(None, parts))


def _names(indices: Sequence[int], ground: Ground) -> str:
    if len(indices) > _MOST_NAMES:
        return f"any of {len(indices):,} vertices"
    return " or ".join(str(ground.vertices[index]) for index in indices)


def _span(values: Floats) -> str:
    low, high = f"{values.min():.3g}", f"{values.max():.3g}"
    return low if low == high else f"{low} to {high}"
