"""The 9! positions of the 8-puzzle, numbered in lexicographic order, and the blank's moves.

A position lists the tile on each square, row by row. Tiles are numbered by their goal square, from
0, so the blank is 8 and the goal is position 0.
"""

from functools import cache
from itertools import chain, permutations

import numpy as np
from numpy.typing import NDArray

BLANK = 8
GOAL = 0
POSITIONS = 362_880
STEPS = {
    "N": (-1, 0),
    "S": (1, 0),
    "W": (0, -1),
    "E": (0, 1),
    "NW": (-1, -1),
    "NE": (-1, 1),
    "SW": (1, -1),
    "SE": (1, 1),
}


def slides(move: str) -> list[tuple[int, int]]:
    """The pairs of squares between which this move takes the blank."""
    down, right = STEPS[move]
    return [
        (3 * row + column, 3 * (row + down) + column + right)
        for row in range(3)
        for column in range(3)
        if 0 <= row + down < 3 and 0 <= column + right < 3
    ]


@cache
def tiles() -> NDArray[np.int8]:
    return np.fromiter(chain.from_iterable(permutations(range(9))), np.int8).reshape(-1, 9)


@cache
def successors(move: str) -> NDArray[np.int32]:
    """The position that this move leads to from each one, or -1 where it leaves the board."""
    place = 9 ** np.arange(8, -1, -1)
    codes = tiles() @ place  # ascending, so a position is found by bisection
    result = np.full(POSITIONS, -1, np.int32)
    for source, target in slides(move):
        movable = np.flatnonzero(tiles()[:, source] == BLANK)
        swap = (BLANK - tiles()[movable, target]) * (place[target] - place[source])
        result[movable] = np.searchsorted(codes, codes[movable] + swap)
    return result


@cache
def manhattan() -> NDArray[np.float64]:
    """The rows and columns between the eight tiles and their goal squares, in each position."""
    rows, columns = np.divmod(np.arange(9), 3)
    apart = abs(rows[:, None] - rows) + abs(columns[:, None] - columns)
    apart[BLANK] = 0
    return apart[tiles(), np.arange(9)].sum(axis=1, dtype=np.float64)


def distances(moves: tuple[str, ...]) -> NDArray[np.int32]:
    """The fewest moves from each position to the goal, or -1: a search backwards from the goal."""
    names = {step: name for name, step in STEPS.items()}
    backwards = [successors(names[-STEPS[move][0], -STEPS[move][1]]) for move in moves]
    result = np.full(POSITIONS, -1, np.int32)
    frontier, distance = np.array([GOAL]), 0
    while len(frontier):
        result[frontier] = distance
        reached = np.concatenate([table[frontier] for table in backwards])
        fresh = np.zeros(POSITIONS, bool)
        fresh[reached[reached >= 0]] = True
        frontier, distance = np.flatnonzero(fresh & (result < 0)), distance + 1
    return result
