"""The default method: the sweep where it is at its best, and otherwise a portfolio.

Each is imported once it is chosen, which shortens the start of a small solve.
"""

from ..problem import Core
from ._meter import Meter
from ._method import EVERY_KEY, Method

# The sweep proves a classic problem this short, or comes close. On a small map it may go further.
_SWEEP_HORIZON, _SWEEP_VERTEX_STEPS = 30, 30_000


def _improve_then_sweep(meter: Meter) -> None:
    """On a long horizon the improver's plans are the better, and the sweep's proofs."""
    from ._improve import Improver
    from ._sweep import SWEEP

    Improver(meter).run(min(meter.work_left / 4, 2e4 * meter.core.horizon * meter.core.size))
    SWEEP.search(meter)


def _suited_to(core: Core) -> Method:
    is_short = core.horizon <= _SWEEP_HORIZON
    if core.extensions or not (is_short or core.horizon * core.size <= _SWEEP_VERTEX_STEPS):
        from ._portfolio import PORTFOLIO

        return PORTFOLIO
    from ._sweep import SWEEP

    if is_short:
        return SWEEP
    from ._improve import IMPROVE

    return Method(search=_improve_then_sweep, exercises=SWEEP.exercises + IMPROVE.exercises)


AUTO = Method(
    search=lambda meter: _suited_to(meter.core).search(meter),
    delegate=_suited_to,
    takes=EVERY_KEY,
    libraries=("numba", "llvmlite", "numpy", "scipy"),
)
