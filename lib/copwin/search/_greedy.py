"""The plain greedy walk. It stands alone, so that the classic solvers depend on nothing more."""

from collections.abc import Iterator

from ..problem import Plan
from ._meter import Meter


def walk_steps(meter: Meter, plan: Plan, *, greedy: bool = True) -> Iterator[float]:
    """Fill the steps of `plan` that are -1, in order, and yield the value so far after each."""
    core = meter.core
    mass, value = core.prior.copy(), 0.0
    for step in range(core.horizon):
        mass = core.move(mass, step - 1) if step else mass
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
        meter.spend(10_000 * len(plan) + core.motions[0].nnz)
        yield float(value)


def offer_greedy_plan(meter: Meter) -> None:
    """Offer the plan that always takes the largest gain at hand, at the lowest index."""
    *_, value = walk_steps(meter, plan := meter.core.fixed())
    meter.offer(value, plan)
