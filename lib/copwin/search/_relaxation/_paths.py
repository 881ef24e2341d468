"""The searchers' longest paths through the windows, and the two ways in which x moves.

It moves toward near-longest paths that are drawn at random, or toward each step's best rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import as_int, kernel
from .._cuts._lines import Lines
from .._improve._edits import RngState, below
from .._improve._team import Places
from .._kernels._lanes import load, total
from .._kernels._loops import rolled
from .._kernels._rows import Floats, Singles, entries_at, gather_one
from ._chain import Chain, spots_at, step_back
from ._windows import Graph, Windows

# The noise is a share of a mean gain. It is at most multiplied or divided by this in a round.
FIRST_NOISE, _LEAST_NOISE, _MOST_NOISE, _NOISE_STEP = 1.5, 0.02, 6.0, 1.25
_SHORTFALL_SHARE = 0.25
_LEAST_ODDS = 0.003  # as a share of the best row's


class Paths(NamedTuple):
    """The first axis is the column: 0 for the origins, and then the steps."""

    allowed: NDArray[np.bool_]  # by row
    gains: Singles  # by row
    discounts: Singles  # by window
    longest: Singles  # by state, with its first row's gain; a last column is 0
    slopes: Singles  # [step % 2, state, level]
    worth: Floats  # by spot
    drawn: Places  # [searcher, column]: the last paths that were drawn, in the team's rows


@kernel
def backward(
    graph: Graph,
    windows: Windows,
    chain: Chain,
    lines: Lines,
    meetings: Singles,
    masses: Singles,
    paths: Paths,
    first: int,
    last: int,
) -> float:
    """Fill in the gains and the longest paths of these columns. Returns what x gains there."""
    worth, starts, heads, gained = paths.worth, windows.windows, windows.head, 0.0
    for column in range(last - 1, first - 1, -1):
        step = column - 1
        worth[:] = 0.0
        if column:
            later, now = paths.slopes[column % 2], paths.slopes[step % 2]
            step_back(chain, lines, meetings, lines.slope, later, now, step)
            for state, spot in enumerate(spots_at(chain, step)[: chain.within[step]]):
                mass = load(masses, chain.first[step] + state)
                part = total(mass * load(now, state))
                worth[np.uint32(spot)] += part
                gained += part * meetings[step, np.uint32(spot)]
        onward, longest = paths.longest[column + 1], paths.longest[column]
        discounts = paths.discounts[column]
        for row in range(graph.within[column]):
            if not paths.allowed[column, row]:
                for state in range(windows.states[row], windows.states[row + 1]):
                    longest[rolled(state)] = -np.inf
                continue
            gain = np.float32(gather_one(graph.looks, row, worth) * chain.visibility[step])
            paths.gains[column, row] = gain
            for state in range(windows.states[row], windows.states[row + 1]):
                best = np.float32(-np.inf)
                for window in range(starts[state], starts[state + np.uint32(1)]):
                    other = onward[rolled(heads[window])] - discounts[window]
                    best = other if other > best else best
                longest[state] = gain + best
    return gained * lines.top_chance


@kernel
def add_paths(
    graph: Graph,
    windows: Windows,
    chain: Chain,
    paths: Paths,
    meetings: Singles,
    rng: RngState,
    team: int,
    draws: int,
    noise: float,
    weight: float,
) -> float:
    """Add the meetings of so many paths of each searcher, whose every choice has this noise.

    Returns the mean length of a team's paths.
    """
    starts, looks, lengths = windows.windows, graph.looks, 0.0
    for draw in range(team * draws):
        origin = draw % team
        low, high = starts[windows.states[origin]], starts[windows.states[origin + 1]]
        for column in range(len(paths.gains)):
            best, chosen = -np.inf, as_int(low)
            for window in range(as_int(low), as_int(high)):
                length = paths.longest[column + 1, windows.head[window]]
                length += noise * below(rng, 1024) / 1024 - paths.discounts[column, window]
                if length > best:
                    best, chosen = length, window
            row, state = windows.tail[chosen], as_int(windows.head[chosen])
            low, high, gain = starts[state], starts[state + 1], paths.gains[column, row]
            paths.drawn[origin, column] = graph.source[row]
            lengths += gain - paths.discounts[column, chosen]
            if gain > 0:
                # Mass that a later look meets again is counted there.
                share = max(0.0, 1 - paths.discounts[column, chosen] / gain)
                share *= weight * chain.visibility[column - 1]
                for look in entries_at(looks, row):
                    meetings[column - 1, looks.index[look]] += share * looks.weight[look]
    return lengths / draws


@kernel
def add_best_rows(
    graph: Graph, chain: Chain, gains: Singles, meetings: Singles, power: int, weight: float
) -> int:
    """Share this weight among each step's rows, by a power of their gains. Returns the work."""
    looks, cutoff, work = graph.looks, _LEAST_ODDS ** (1 / power), 0
    for step in range(len(meetings)):
        row_gains, top = gains[step + 1, : graph.within[step + 1]], np.float32(0)
        for gain in row_gains:
            top = gain if gain > top else top
        odds, least = 0.0, cutoff * top
        for gain in row_gains:
            if gain > least:
                odds += (gain / top) ** power
        for row, gain in enumerate(row_gains):
            if gain > least:
                share = weight * chain.visibility[step] * (gain / top) ** power / odds
                for look in entries_at(looks, row):
                    meetings[step, looks.index[look]] += share * looks.weight[look]
                work += 20 + as_int(looks.start[row + 1] - looks.start[row])
        work += 2 * len(row_gains)
    return work


def next_noise(noise: float, drawn_shortfall: float, x_shortfall: float) -> float:
    """Aims for drawn paths that fall short of the longest by a fixed share of what x does.

    Noise spreads x over good ground sooner, but x can come no nearer the best than the draws do.
    So there is much while x is far off, and ever less as it settles.
    """
    ratio = max(_SHORTFALL_SHARE * x_shortfall, 1e-300) / max(drawn_shortfall, 1e-300)
    factor = min(max(ratio**0.5, 1 / _NOISE_STEP), _NOISE_STEP)
    return min(max(factor * noise, _LEAST_NOISE), _MOST_NOISE)
