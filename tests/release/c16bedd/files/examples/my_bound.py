"""A bound and an order of your own.

    copwin check-bound examples/my_bound.py:reach_bound
    copwin solve examples/grid.yaml --bound examples/my_bound.py:reach_bound --time-limit 5

Both take the problem, the undetected mass in index order, the index of the searcher's vertex, and
the number of searches left.
"""

import numpy as np

from copwin import Problem


def reach_bound(problem: Problem, mass: np.ndarray, vertex: int, searches_left: int) -> float:
    """At each step, take the best gain anywhere that the searcher could have reached by then."""
    reached = np.arange(len(mass)) == vertex
    total = 0.0
    for _ in range(searches_left):
        reached = reached @ problem.moves
        total += (problem.pod * mass)[reached].max()
        mass = mass @ problem.motion
    return total


def greedy_order(problem: Problem, mass: np.ndarray, vertex: int, searches_left: int) -> list[int]:
    """Try the largest gain first."""
    return sorted(problem.neighbours(vertex), key=lambda move: -problem.pod[move] * mass[move])
