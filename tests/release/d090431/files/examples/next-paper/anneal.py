"""Simulated annealing for one searcher: walk a stretch of the path anew, and see if it pays."""

import math
import random
import time

import copwin


def solve(problem, *, seed, time_limit, heat=0.01):
    """Yield ever better plans. `heat` is the first temperature, which falls to 0."""
    rng, began, core = random.Random(seed), time.monotonic(), problem.core
    near = [problem.neighbours(index).tolist() for index in range(len(problem.vertices))]

    def rewalked(walk, first):
        """Step at random from `first` on, until the old walk can be joined again."""
        new = walk[:first]
        while len(new) < len(walk):
            new.append(rng.choice(near[new[-1]]))
            if len(new) < len(walk) and walk[len(new)] in near[new[-1]]:
                return new + walk[len(new) :]
        return new

    greedy = copwin.solve(problem, method="greedy")
    walk = [problem.index(vertex) for vertex in (greedy.start, *greedy.path)]
    value = best = greedy.value
    yield greedy.path
    while (left := 1 - (time.monotonic() - began) / time_limit) > 0:
        trial = rewalked(walk, rng.randrange(1, len(walk)))
        worth = core.value([trial[1:]])
        if worth >= value or rng.random() < math.exp((worth - value) / (heat * left)):
            walk, value = trial, worth
        if value > best:
            best = value
            yield [problem.vertices[index] for index in walk[1:]]
