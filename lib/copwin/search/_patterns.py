"""The parallel sweep and the expanding square, as search and rescue crews fly them on a lattice.

A pattern is a list of cells for each searcher, laid over the mass within the team's reach, with
tracks as far apart as its sensor is wide. The searcher takes the quickest legal way from each cell
to the next, and leaves out those that its rules forbid. As a planner would, each method tries a
few layouts and keeps the best.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..problem import Floats, Mask, Plan, Searcher, lattice_shape, row_of
from ._baselines import walk
from ._meter import Meter
from ._method import ANY_PROBLEM, Method
from ._untangle import offer_apart

# The shares of the mass that a sweep's box holds, along each axis.
_BOX_SHARES = (1, 0.95, 0.8, 0.5)
# A searcher that cannot make a corner at once may join the pattern this many cells further on.
_CELLS_AHEAD = 3
_LAYER_WORK, _STATE_WORK = 50_000, 30

Layout = list[Plan]
"""For each searcher, its cells in order, as rows of a row and a column."""


class _Survey(NamedTuple):
    """The lattice, and what the team can find on it. Arrays are by row and column."""

    wraps: bool
    best: Floats
    """The most that one search from a cell would find, at any step at which one can be made."""
    total: Floats
    """The sum of that over the steps."""
    reach: list[Mask]
    """For each searcher, by vertex: whether it can search from there."""
    homes: Plan
    """For each searcher, the row and column at which its pattern sets out."""
    widths: Plan
    """For each searcher, the number of rows or columns that it sees at once."""


def _survey(meter: Meter) -> _Survey:
    core, graph = meter.core, meter.problem.graph
    shape: Any = lattice_shape(graph)
    alike = {(s.kind, s.starts, s.done): s for s in core.searchers}
    layers = {key: np.array(s.starts) for key, s in alike.items()}
    reach = {key: np.zeros(core.size + 1, bool) for key in alike}
    best, total = np.zeros((2, core.size + 1))  # The last is for states that search nothing.
    past, mass = core.past(), core.prior.copy()
    for step in range(core.horizon):
        found = np.zeros(core.size + 1)
        for key, searcher in alike.items():
            layers[key] = layer = searcher.choices(step, layers[key])
            if step >= len(searcher.done):
                cells = searcher.kind.sites.searches[layer]
                reach[key][cells] = True
                gains = core.gains(mass, step, searcher.kind, layer) * core.reward[step]
                found[cells] = np.maximum(found[cells], gains)
            meter.spend(_LAYER_WORK + 5 * _STATE_WORK * len(layer))
        best, total = np.maximum(best, found), total + found
        for searcher, state in zip(core.searchers, past[:, step].tolist(), strict=True):
            if state >= 0:
                core.search(mass, step, searcher.kind, state)
        mass = core.move(mass, step)
        meter.spend(core.motions[0].nnz + 4 * core.size)
        if meter.must_stop():
            break
    return _Survey(
        wraps="torus_shape" in graph.graph,
        best=best[:-1].reshape(shape),
        total=total[:-1].reshape(shape),
        reach=[reach[s.kind, s.starts, s.done][:-1] for s in core.searchers],
        homes=np.array([divmod(_home(s), shape[1]) for s in core.searchers]),
        widths=np.array([_width(s, core.size, shape[1]) for s in core.searchers]),
    )


def _home(searcher: Searcher) -> int:
    visited = [searcher.starts[0], *searcher.kind.sites.searches[list(searcher.done)].tolist()]
    return next(vertex for vertex in reversed(visited) if vertex >= 0)


def _width(searcher: Searcher, size: int, columns: int) -> int:
    looks = searcher.kind.looks
    seen = row_of(looks, int(np.diff(looks.indptr).argmax())) % size
    return max(1, *(len(np.unique(lines)) for lines in np.divmod(seen, columns)))


def _datum(survey: _Survey) -> Plan:
    """The likeliest cell. Of several, the one nearest to their middle."""
    cells = np.argwhere(survey.best >= survey.best.max() * (1 - 1e-9))
    return cells[np.square(cells - cells.mean(axis=0)).sum(axis=1).argmin()]


def _through(corners: Any) -> Plan:
    """Every cell of the straight legs between these corners."""
    legs = np.diff(corners, axis=0)
    moves = np.sign(legs).repeat(np.abs(legs).max(axis=1), axis=0)
    return np.vstack([corners[:1], moves]).cumsum(axis=0)


def _squares(survey: _Survey) -> Iterator[Layout]:
    """Legs of 1, 1, 2, 2, ... spacings from the datum, with each first heading and either turn.

    A team flies abreast, so the spacing is the sum of its widths.
    """
    datum, spacing, side = _datum(survey), int(survey.widths.sum()), max(survey.best.shape)
    legs = np.arange(4 * (side // (1 + survey.wraps) // spacing + 2))
    headings = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])[legs % 4]
    corners = np.vstack([(0, 0), headings * spacing * (1 + legs[:, None] // 2)]).cumsum(axis=0)
    outward = np.vstack([(-1, 0), np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)])[legs % 4]])
    tracks = []
    for width, edge in zip(survey.widths, survey.widths.cumsum(), strict=True):
        own = np.floor(corners + outward * (edge - (width + spacing) / 2)).astype(np.int64)
        own[0, 1] += (width - spacing) // 2  # or the cells just behind the datum would be missed
        tracks.append(_through(own))
    for order, *signs in product((1, -1), repeat=3):
        yield [datum + track[:, ::order] * signs for track in tracks]


def _sweeps(survey: _Survey) -> Iterator[Layout]:
    """Tracks along the rows or the columns of a box, of which each searcher takes a strip."""
    shape = np.array(survey.total.shape)
    # A box may lie across the seam of a torus.
    shift = (shape // 2 - _datum(survey)) * survey.wraps
    total = np.roll(survey.total, tuple(shift), axis=(0, 1))
    homes = (survey.homes + shift) % shape
    boxes = [tuple(_span(total.sum(axis=1 - i), share) for i in (0, 1)) for share in _BOX_SHARES]
    for box, order in product(dict.fromkeys(boxes), (1, -1)):
        rows, ends = box[::order]
        strips = _strips(rows, ends, homes[:, ::order], survey.widths)
        yield [cells[:, ::order] - shift for cells in strips]


def _span(weights: Floats, share: float) -> tuple[int, int]:
    """The first and the last line of those that hold the middle `share` of the weight."""
    tail = weights.sum() * (1 - share) / 2
    first, from_end = (int((each.cumsum() > tail).argmax()) for each in (weights, weights[::-1]))
    return first, len(weights) - 1 - from_end


def _strips(rows: tuple[int, int], ends: tuple[int, int], homes: Plan, widths: Plan) -> Layout:
    """Each searcher begins at the nearest corner of its strip, and at the last turns back."""
    order = np.argsort(homes[:, 0], kind="stable")
    shares = np.append(0, widths[order].cumsum()) * (rows[1] + 1 - rows[0]) // widths.sum()
    layout = []
    for rank, (row, column), width in zip(np.argsort(order), homes, widths, strict=True):
        first = rows[0] + shares[rank]
        last = max(first, rows[0] + shares[rank + 1] - 1)
        count = (last - first) // width + 1
        lanes = (first + last - (count - 1) * width) // 2 + width * np.arange(count)
        lanes = lanes if 2 * row <= first + last else lanes[::-1]
        near, far = ends if 2 * column <= sum(ends) else ends[::-1]
        columns = np.resize([near, far, far, near], 2 * count)
        cells = _through(np.column_stack([lanes.repeat(2), columns]))
        layout.append(np.vstack([cells, cells[-2:0:-1]]))
    return layout


def _vertices(cells: Plan, survey: _Survey, reach: Mask) -> Plan:
    """The vertices of those cells that are on the map and within reach."""
    shape = survey.best.shape
    cells = cells % shape if survey.wraps else cells[((cells >= 0) & (cells < shape)).all(axis=1)]
    vertices = cells @ (shape[1], 1)
    return vertices[reach[vertices]]


def _follow(meter: Meter, searcher: Searcher, vertices: Plan) -> list[int]:
    """The states of a path through these vertices, over and over, for as long as there is one."""
    path, at, ahead = list(searcher.done), 0, 1
    searches, arrivals = searcher.kind.sites.searches, searcher.kind.arrivals
    while len(path) < meter.core.horizon and len(vertices):
        goals = vertices.take(range(at, at + ahead), mode="wrap")
        layers: list[Any] = [path[-1:] or searcher.starts]
        for step in range(len(path), meter.core.horizon):
            layers.append(searcher.choices(step, layers[-1]))
            meter.spend(_LAYER_WORK + _STATE_WORK * len(layers[-1]))
            if meter.must_stop():
                return path
            if len(hits := np.argwhere(goals[:, None] == searches[layers[-1]])):
                way = [layers[-1][hits[0, 1]]]
                for layer in layers[-2:0:-1]:
                    way.append(np.intersect1d(layer, row_of(arrivals, way[-1]))[0])
                path += way[::-1]
                at, ahead = (at + hits[0, 0] + 1) % len(vertices), _CELLS_AHEAD
                ahead = min(ahead, max(1, len(vertices) - 1))
                break
        else:
            vertices, at = np.roll(vertices, -at), 0
            vertices = vertices[np.isin(vertices, searches[np.concatenate(layers[1:])])]
    return path


def _fly(meter: Meter, layouts: Callable[[_Survey], Iterator[Layout]]) -> None:
    core, survey = meter.core, _survey(meter)
    for layout in layouts(survey):
        plan = core.fixed()
        for searcher, row, cells, reach in zip(
            core.searchers, plan, layout, survey.reach, strict=True
        ):
            path = _follow(meter, searcher, _vertices(cells, survey, reach))
            row[: len(path)] = path
        # A layout that was cut short is mostly greedy, and must not pass for the pattern.
        if meter.plan is None or not meter.stopped_by:
            offer_apart(meter, walk(meter, plan), plan)
        if meter.must_stop() or meter.plan is None:
            return


PARALLEL_SWEEP = Method(
    search=lambda meter: _fly(meter, _sweeps), takes=ANY_PROBLEM, needs_lattice=True
)
EXPANDING_SQUARE = Method(
    search=lambda meter: _fly(meter, _squares), takes=ANY_PROBLEM, needs_lattice=True
)
