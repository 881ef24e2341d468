"""Plans that any method should beat. The greedy one is the floor under every solver."""

from ..problem import Plan
from ._meter import Meter
from ._method import ANY_PROBLEM, Method
from ._untangle import offer_apart


def walk(meter: Meter, plan: Plan, *, greedy: bool = True) -> float:
    """Fill the steps of `plan` that are -1, in order, and return its value.

    A searcher keeps clear of the others while it can, so the plan may still break `apart`.
    """
    core = meter.core
    mass, value = core.prior.copy(), 0.0
    for step in range(core.horizon):
        for who, (searcher, path) in enumerate(zip(core.searchers, plan, strict=True)):
            if path[step] < 0:
                if not len(choices := core.next_states(plan, step, who)):
                    last = path[step - 1 : step] if step else searcher.starts
                    choices = searcher.choices(step, last)
                if greedy:
                    path[step] = choices[core.gains(mass, step, searcher.kind, choices).argmax()]
                else:
                    path[step] = meter.random.choice(choices)
            value += core.reward[step] * core.search(mass, step, searcher.kind, path[step])
        mass = core.move(mass, step)
    meter.spend(core.horizon * (10_000 * len(plan) + core.motions[0].nnz))
    return float(value)


def offer_greedy_plan(meter: Meter) -> None:
    """Offer the plan that always takes the largest gain at hand, at the lowest index.

    Under `apart` it may come to a dead end, and then nothing is offered.
    """
    value = walk(meter, plan := meter.core.fixed())
    if not meter.core.clash(plan):
        meter.offer(value, plan)


def offer_walk(meter: Meter, *, greedy: bool) -> None:
    """Offer a greedy or a random plan, which is untangled if it comes to a dead end."""
    value = walk(meter, plan := meter.core.fixed(), greedy=greedy)
    offer_apart(meter, value, plan)


GREEDY = Method(search=lambda meter: offer_walk(meter, greedy=True), takes=ANY_PROBLEM)
RANDOM = Method(search=lambda meter: offer_walk(meter, greedy=False), takes=ANY_PROBLEM)
