"""Plans that any method should beat. The greedy one is the floor under every solver."""

import numpy as np

from ..problem import EXTENSIONS, STATE_WORDS
from ._meter import Meter
from ._method import Method


def _offer_walk(meter: Meter, *, greedy: bool) -> None:
    core = meter.core
    mass, value = core.prior.copy(), 0.0
    plan = np.zeros((len(core.searchers), core.horizon), np.int64)
    for step in range(core.horizon):
        for searcher, path in zip(core.searchers, plan, strict=True):
            choices = searcher.choices(step, path[step - 1 : step] if step else searcher.starts)
            if greedy:
                path[step] = choices[core.gains(mass, step, searcher.kind, choices).argmax()]
            else:
                path[step] = meter.random.choice(choices)
            value += core.reward[step] * core.search(mass, step, searcher.kind, path[step])
        mass = core.move(mass, step)
    meter.spend(core.horizon * (10_000 * len(plan) + core.motions[0].nnz))
    meter.offer(float(value), plan)


def offer_greedy_plan(meter: Meter) -> None:
    """Offer the plan that always takes the largest gain at hand, at the lowest index."""
    _offer_walk(meter, greedy=True)


_TAKES = EXTENSIONS | STATE_WORDS | {"modes"}
GREEDY = Method(search=offer_greedy_plan, takes=_TAKES)
RANDOM = Method(search=lambda meter: _offer_walk(meter, greedy=False), takes=_TAKES)
