"""The state of one thread's depth-first search.

At depth d the searcher in turn `d % J` picks its move for step `d // J`. A partial plan that is
bounded by cuts of its own has a frame, and any other uses that of its parent.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cuts._tighten import KEPT_CUTS
from .._kernels._rows import Floats, Integers, Singles, entries_of
from .._network import Network

NODES, BACKTRACKS, WORK, DEPTH = range(4)
BEST, CUTOFF = range(2)
NO_PLAN = -1.0  # A value that every plan beats, and so closes nothing.


class Tree(NamedTuple):
    """The first axis is the depth, unless another is named."""

    counts: Integers
    values: Floats  # the best plan's, and the value to beat
    best_plan: Integers  # nodes, by searcher and step
    places: Integers  # ascending as each step begins
    searchers: Integers  # [step]: who stands on each of `places`
    value: Floats
    mass: Floats  # [turn, cell]
    bounds: Floats  # [depth, cut]: given the moves picked so far
    ceilings: Floats  # [depth, move]; minus infinity once it is taken
    picked: Integers
    frame: Integers
    owner: Integers  # [frame]: its depth
    alive: NDArray[np.bool_]  # [frame, node]
    meetings: Singles  # [frame, cell]
    shares: Singles  # [frame, arc]
    losses: Floats  # [frame, turn, move, cut]


def tree_bytes(network: Network) -> tuple[int, int]:
    """What a tree that can search takes without its frames, and for each of them."""
    team, horizon = len(network.origins), len(network.first_node) - 1
    widest, cells = int(np.diff(network.arcs.start).max()), len(network.mass)
    each = len(network.states) + 4 * (cells + len(network.arcs.index)) + 64 * team * widest
    return 8 * team * (cells + horizon * (team + widest + KEPT_CUTS + 4)), each


def new_tree(network: Network, frames: int) -> Tree:
    """With fewer frames than steps it can only bound the root."""
    team, horizon = len(network.origins), len(network.first_node) - 1
    degrees, order = np.diff(network.arcs.start), network.origins.argsort(kind="stable")
    steps, widest = min(horizon, frames), int(degrees.max())
    depths, turns = (steps * team, team + 1) if frames >= horizon else (1, 1)
    tree = Tree(
        counts=np.zeros(4, np.int64),
        values=np.full(2, NO_PLAN),
        best_plan=np.zeros((team, horizon), np.int64),
        places=np.tile(network.origins[order], (depths + 1, 1)),
        searchers=np.tile(order, (steps + 1, 1)),
        value=np.zeros(depths + 1),
        mass=np.tile(network.mass, (turns, 1)),
        bounds=np.zeros((depths, KEPT_CUTS)),
        ceilings=np.full((depths, widest), -np.inf),
        picked=np.zeros(depths, np.int64),
        frame=np.zeros(depths, np.int64),
        owner=np.zeros(frames, np.int64),
        alive=np.zeros((frames, len(network.states)), np.bool_),
        meetings=np.zeros((frames, len(network.mass)), np.float32),
        shares=np.zeros((frames, len(network.arcs.index)), np.float32),
        losses=np.zeros((frames, team, widest, KEPT_CUTS)),
    )
    tree.alive[0], tree.shares[0] = True, 1 / degrees[entries_of(network.arcs)[0]]
    return tree


def highest_ceiling(tree: Tree) -> float:
    """Of the moves that are not yet taken."""
    return float(tree.ceilings[: tree.counts[DEPTH] + 1].max(initial=-np.inf))


def open_moves(tree: Tree) -> tuple[Integers, Integers]:
    """The depth and the number of each move that may beat the cutoff, nearest the root first."""
    ceilings = tree.ceilings[: tree.counts[DEPTH] + 1]
    depths, moves = np.nonzero(ceilings > tree.values[CUTOFF])
    order = np.lexsort((-ceilings[depths, moves], depths))
    return depths[order], moves[order]


def share_moves(tree: Tree, idle: Tree) -> None:
    """Hand every other open move to an idle tree, with all that leads to it."""
    depths, moves = open_moves(tree)
    frames = tree.frame[tree.counts[DEPTH]] + 1
    for name in Tree._fields:
        used = frames if name in ("alive", "meetings", "shares", "losses") else None
        getattr(idle, name)[:used] = getattr(tree, name)[:used]
    tree.ceilings[depths[::2], moves[::2]] = idle.ceilings[depths[1::2], moves[1::2]] = -np.inf
