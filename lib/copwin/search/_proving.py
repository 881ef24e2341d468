"""The default method when a proof is asked for: one exact search, and only bounds that it logs."""

from ..problem import Core
from ._method import EVERY_KEY, Method

# The sweep takes a classic problem of so many vertices times steps, or of so few steps.
_SWEEP_VERTEX_STEPS, _SWEEP_HORIZON = 30_000, 30


def _suited_to(core: Core) -> Method:
    is_small = core.horizon <= _SWEEP_HORIZON or core.horizon * core.size <= _SWEEP_VERTEX_STEPS
    if core.extensions or not is_small:
        from ._branch import BRANCH

        return BRANCH
    from ._sweep import SWEEP

    return SWEEP


PROVING = Method(
    search=lambda meter: _suited_to(meter.core).search(meter),
    delegate=_suited_to,
    takes=EVERY_KEY,
    libraries=("numba", "llvmlite", "numpy", "scipy"),
)
