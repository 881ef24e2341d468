"""The greedy plan: the floor under every solver, whatever its limits."""

import numpy as np

from ._layout import first_vertices
from ._meter import Meter


def offer_greedy_plan(meter: Meter) -> None:
    """Offer the plan that always takes the largest gain at hand, at the lowest index."""
    problem = meter.problem
    arrivals = problem.motion.T.tocsr()
    mass, choices = problem.prior.copy(), first_vertices(problem)
    value, path = 0.0, []
    for _ in range(problem.horizon):
        vertex = int(choices[np.argmax(problem.pod[choices] * mass[choices])])
        value += float(problem.pod[vertex] * mass[vertex])
        mass[vertex] *= 1 - problem.pod[vertex]
        mass, choices = arrivals @ mass, problem.neighbours(vertex)
        path.append(vertex)
    meter.work += problem.horizon * (10_000 + arrivals.nnz)
    meter.offer(value, path)
