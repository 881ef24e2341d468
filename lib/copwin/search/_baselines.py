"""Plans that any method should beat. The greedy one is the floor under every solver."""

from ..problem import MANY_SEARCHES, Plan
from ._greedy import walk_steps
from ._meter import Meter
from ._method import ANY_PROBLEM, Method
from ._untangle import offer_apart

_SEARCH_SECONDS = 5e-5  # about what `walk` takes for one search


def walk(meter: Meter, plan: Plan, *, greedy: bool = True) -> float:
    """Fill the steps of `plan` that are -1, in order, and return its value.

    A searcher keeps clear of the others while it can, so the plan may still break `apart`.
    A large team's plan that Ctrl-C or the time limit cuts short is filled greedily by a kernel.
    """
    steps, value = walk_steps(meter, plan, greedy=greedy), 0.0
    for step in range(meter.core.horizon):
        if plan.size > MANY_SEARCHES and _must_hurry(meter, plan[:, step:].size if greedy else 0):
            return _walk_compiled(meter, plan)
        value = next(steps)
    return value


def _must_hurry(meter: Meter, searches: int) -> bool:
    """Whether Ctrl-C has come, or the time limit has no room for so many more searches."""
    meter.must_stop()
    is_late = meter.seconds + _SEARCH_SECONDS * searches > meter.limits.seconds
    return is_late or meter.stopped_by in ("interrupt", "time")


def _walk_compiled(meter: Meter, plan: Plan) -> float:
    from ._improve import fill_greedily

    return fill_greedily(meter, plan)


def offer_first_plan(meter: Meter) -> None:
    """Offer a greedy plan, as the floor under a solver that takes teams.

    Under `apart` it may come to a dead end, and then nothing is offered.
    """
    plan = meter.core.fixed()
    value = (_walk_compiled if plan.size > MANY_SEARCHES else walk)(meter, plan)
    if not meter.core.clash(plan):
        meter.offer(value, plan)


def offer_walk(meter: Meter, *, greedy: bool) -> None:
    """Offer a greedy or a random plan, which is untangled if it comes to a dead end."""
    value = walk(meter, plan := meter.core.fixed(), greedy=greedy)
    offer_apart(meter, value, plan)


GREEDY = Method(search=lambda meter: offer_walk(meter, greedy=True), takes=ANY_PROBLEM)
RANDOM = Method(search=lambda meter: offer_walk(meter, greedy=False), takes=ANY_PROBLEM)
