"""What a solver reports, while it runs and when it ends."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Literal, NamedTuple

Status = Literal["optimal", "limit", "interrupted"]
StopReason = Literal["time", "nodes", "backtracks", "work", "memory", "interrupt"]


def relative_gap(value: float, upper_bound: float) -> float:
    """`upper_bound / value - 1`, and 0 when both are 0."""
    if upper_bound <= value:
        return 0.0
    return upper_bound / value - 1 if value > 0 else inf


class Incumbent(NamedTuple):
    """A new best value, and the effort spent when it was found."""

    value: float
    nodes: int
    backtracks: int
    work: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Progress:
    """A running solve: the best value so far, a certified bound, and the effort spent."""

    value: float
    upper_bound: float
    nodes: int
    backtracks: int
    work: int
    seconds: float

    @property
    def gap(self) -> float:
        """How much better the optimum may be, as a fraction of `value`."""
        return relative_gap(self.value, self.upper_bound)


@dataclass(frozen=True, kw_only=True)
class Result(Progress):
    """The best plan found, and a bound that no plan exceeds.

    `trace` holds every improvement in order. `cuts[name][t - 1]` counts the children at step t
    that the bound `name` would cut alone; only depth-first search fills it.
    """

    status: Status
    stopped_by: StopReason | None
    start: Hashable
    path: tuple[Hashable, ...]
    trace: tuple[Incumbent, ...] = field(repr=False)
    cuts: Mapping[str, tuple[int, ...]] = field(default_factory=dict, repr=False)

    @property
    def gap(self) -> float:
        """0 once proved: the allowance for rounding would dwarf a value of about 0."""
        return 0.0 if self.status == "optimal" else super().gap

    def summary(self) -> str:
        """The result in a few lines of plain text."""
        reason = f" ({self.stopped_by})" if self.status == "limit" else ""
        return "\n".join(
            [
                f"status       {self.status}{reason}",
                f"value        {self.value:.6f}",
                f"upper bound  {self.upper_bound:.6f} (gap {self.gap:.2%})",
                f"start        {self.start}",
                f"path         {' > '.join(map(str, self.path))}",
                f"effort       {self.nodes:,} nodes in {self.seconds:.3f} s",
            ]
        )

    def __str__(self) -> str:
        return self.summary()
