"""What a given plan achieves.

The undetected mass b starts as the prior and is never renormalised. Step t gains pod[x_t] b[x_t],
takes that from b[x_t], and then moves the target: b = b M. The value is the sum of the gains.
"""

from collections.abc import Hashable, Iterable, Iterator
from math import fsum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._messages import within
from ._problem import Problem


class Step(NamedTuple):
    """One search of a plan. `mass` is the undetected mass just before it, in index order."""

    vertex: Hashable
    gain: float
    mass: NDArray[np.float64]


def score(problem: Problem, path: Iterable[Hashable]) -> float:
    """The probability that searching the vertices of `path` in turn finds the target."""
    return fsum(step.gain for step in steps(problem, path))


def steps(problem: Problem, path: Iterable[Hashable]) -> Iterator[Step]:
    """The searches of a plan in turn. An illegal plan is refused before the first."""
    return _replay(problem, plan_indices(problem, path))


def plan_indices(problem: Problem, path: Iterable[Hashable]) -> list[int]:
    """The index of each vertex of a plan, which must be legal and as long as the horizon."""
    indices: list[int] = []
    for number, vertex in enumerate(path, start=1):
        with within(f"step {number}"):
            index = problem.index(vertex)
            origins = indices[-1:] or problem.starts
            if not any(index in problem.neighbours(origin) for origin in origins):
                names = " or ".join(repr(str(problem.vertices[i])) for i in origins[:5])
                origin = names if indices else f"the start, {names},"
                raise InputError(f"no edge leads from {origin} to {str(vertex)!r}")
        indices.append(index)
    if len(indices) != problem.horizon:
        raise InputError(
            f"the plan has {len(indices)} steps but the horizon is {problem.horizon}; "
            "give one vertex for each search, and leave out the start"
        )
    return indices


def _replay(problem: Problem, indices: list[int]) -> Iterator[Step]:
    core = problem.core
    mass = core.prior.copy()
    for index in indices:
        gain, after = core.step(mass, index)
        yield Step(problem.vertices[index], gain, mass)
        mass = after
