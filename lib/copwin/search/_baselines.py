"""Plans that any method should beat. The greedy one is the floor under every solver."""

from ._meter import Meter
from ._method import Method


def _offer_walk(meter: Meter, *, greedy: bool) -> bool:
    problem = meter.classic
    mass, choices, value, path = problem.prior, problem.first_vertices, 0.0, []
    for _ in range(problem.horizon):
        gains = problem.pod[choices] * mass[choices]
        path.append(int(choices[gains.argmax()] if greedy else meter.random.choice(choices)))
        gain, mass = problem.step(mass, path[-1])
        value, choices = value + gain, problem.neighbours(path[-1])
    meter.work += problem.horizon * (10_000 + problem.motion.nnz)
    meter.offer(value, path)
    return False


def offer_greedy_plan(meter: Meter) -> bool:
    """Offer the plan that always takes the largest gain at hand, at the lowest index."""
    return _offer_walk(meter, greedy=True)


GREEDY = Method(search=offer_greedy_plan, code=("search/_baselines.py",))
RANDOM = Method(search=lambda meter: _offer_walk(meter, greedy=False), code=GREEDY.code)
