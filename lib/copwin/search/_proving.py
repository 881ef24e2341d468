"""The default method when a proof is asked for: one exact search, and only bounds that it logs."""

from ..problem import Core
from ._meter import Meter
from ._method import EVERY_KEY, Method

# The sweep takes a classic problem of so many vertices times steps, or of so few steps.
_SWEEP_VERTEX_STEPS, _SWEEP_HORIZON = 30_000, 30
_FIRST_WORK, _IMPROVER_SHARE, _MOST_IMPROVER_WORK = 4e6, 0.25, 4e9


def _improve_and_branch(meter: Meter) -> None:
    """The two take turns, in rounds that grow. The better the plan, the shorter the proof."""
    from ._branch import BRANCH, Branching
    from ._improve import ROUND_GROWTH, Improver
    from ._network import TooLarge

    improver, work = Improver(meter), _FIRST_WORK
    improver.run(work)
    if meter.plan is None:  # Under `apart` there may be none, which that method can tell.
        BRANCH.search(meter)
        return
    try:
        branching = Branching(meter)
        while branching.has_work and not meter.must_stop():
            work *= ROUND_GROWTH
            if branching.run(work):
                return
            improver.run(min(_IMPROVER_SHARE * work, _MOST_IMPROVER_WORK))
    except TooLarge:
        pass
    meter.stop("memory")


def _suited_to(core: Core) -> Method:
    is_small = core.horizon <= _SWEEP_HORIZON or core.horizon * core.size <= _SWEEP_VERTEX_STEPS
    if core.extensions or not is_small:
        return Method(search=_improve_and_branch, takes=EVERY_KEY)
    from ._sweep import SWEEP

    return SWEEP


PROVING = Method(
    search=lambda meter: _suited_to(meter.core).search(meter),
    delegate=_suited_to,
    takes=EVERY_KEY,
    libraries=("numba", "llvmlite", "numpy", "scipy"),
)
