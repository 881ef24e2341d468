"""Tests a bound against enumeration, on small random problems with every awkward feature."""

from collections.abc import Iterator
from dataclasses import dataclass

import networkx as nx
import numpy as np

from ..._errors import InputError
from ...problem import Core, Problem
from .._kernels._rows import Floats
from ._registry import Bound, call_bound

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Counterexample:
    """A state from which a plan gains more than the bound allows."""

    problem: Problem
    mass: Floats
    vertex: int
    searches_left: int
    bound: float
    gain: float
    path: tuple[int, ...]

    def __str__(self) -> str:
        problem = self.problem
        moves = {vertex: problem.neighbours(vertex).tolist() for vertex in range(len(self.mass))}
        return "\n".join(
            [
                f"From vertex {self.vertex}, searches left {self.searches_left}: the bound is "
                f"{self.bound:.9g}, but the path {list(self.path)} gains {self.gain:.9g}.",
                f"mass    {self.mass.round(6).tolist()}",
                f"pod     {problem.pod.round(6).tolist()}",
                f"moves   {moves}",
                f"motion  {problem.motion.toarray().round(6).tolist()}",
            ]
        )


def _random_problem(random: np.random.Generator) -> Problem:
    size = int(random.integers(2, 7))
    graph = nx.gnp_random_graph(size, 0.4, seed=random, directed=bool(random.integers(2)))
    steps = random.random((size, size)) * (random.random((size, size)) < 0.5)
    staying_on_map = np.where(random.random(size) < 0.3, random.random(size), 1)
    jumps = steps * (staying_on_map / np.maximum(steps.sum(axis=1), 1e-9))[:, None]
    prior = random.random(size) * (random.random(size) < 0.6)
    prior[random.integers(size)] += 0.5
    return Problem(
        graph,
        start=int(random.integers(size)),
        prior=prior,
        pod=random.choice([0, 1, *random.random(3)], size if random.integers(2) else None),
        motion=jumps if random.integers(2) else {"stay": float(random.choice([0, 0.5, 0.9, 1]))},
        horizon=int(random.integers(1, 6)),
    )


def _every_path(
    core: Core, mass: Floats, vertex: int, left: int
) -> Iterator[tuple[float, tuple[int, ...]]]:
    if left == 0:
        yield 0.0, ()
        return
    for move in core.classic.neighbours(vertex).tolist():
        gain, after = core.step(mass, 0, [move])
        for later, rest in _every_path(core, after, move, left - 1):
            yield gain + later, (move, *rest)


def check_bound(bound: Bound, *, problems: int = 300, seed: int = 0) -> Counterexample | None:
    """Test a bound against enumeration, and return a `Counterexample` if it is ever too low.

    A result of None is evidence that the bound is admissible, and not a proof.

    Args:
        bound: A function of `(problem, mass, vertex, searches_left)`.
        problems: How many random problems to try.
        seed: The seed that draws them.

    Example:
        >>> check_bound(lambda problem, mass, vertex, left: mass.sum(), problems=5) is None
        True
    """
    if problems < 1 or seed < 0:
        raise InputError("check at least one problem, with a seed of 0 or more")
    random = np.random.default_rng(seed)
    for _ in range(problems):
        problem = _random_problem(random)
        core, mass, vertex = problem.core, problem.prior.copy(), problem.starts[0]
        for left in range(problem.horizon, 0, -1):
            gain, path = max(_every_path(core, mass, vertex, left))
            mass.flags.writeable = False
            claimed = call_bound(bound, problem, mass, vertex, left)
            if claimed < gain - _ROUNDING:
                return Counterexample(problem, mass, vertex, left, claimed, gain, path)
            vertex = int(random.choice(problem.neighbours(vertex)))
            _, mass = core.step(mass, 0, [vertex])
    return None
