"""What a solver reports, while it runs and when it ends."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Literal, NamedTuple

from .._html import fields_html

_MOST_STEPS_LISTED = 100
_STEPS_LISTED_AT_EACH_END = 5

Status = Literal["optimal", "limit", "interrupted"]
StopReason = Literal["time", "nodes", "backtracks", "work", "memory", "gap", "interrupt"]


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

    `starts` and `paths` have an entry for each searcher, with None under way or off duty; `start`
    and `path` are those of a lone searcher. `detection` is the value without rewards, and
    `detection_after_done` the same given that the searches in `done` failed. With modes,
    `detection_by_mode` splits it by the mode that the target is found in. Under the reward
    `[T, ..., 1]`, `expected_time` is the expected step of the find, with T + 1 for none.
    `trace` holds every improvement in order. `cuts[name][t - 1]` counts the children at step t
    that the bound `name` would cut alone; only depth-first search fills it.
    `claimed_bound` is the least bound that a solver of your own stated; nothing certifies it.
    `proof_bound` is the bound that the proof file gives, if one was written.

    Example:
        >>> from copwin import read_problem, solve
        >>> result = solve(read_problem("examples/grid.yaml"))
        >>> result.status, round(result.value, 6), len(result.path)
        ('optimal', 0.297847, 17)
    """

    status: Status
    stopped_by: StopReason | None
    start: Hashable
    path: tuple[Hashable, ...]
    trace: tuple[Incumbent, ...] = field(repr=False)
    cuts: Mapping[str, tuple[int, ...]] = field(default_factory=dict, repr=False)
    starts: tuple[Hashable, ...] = ()
    paths: tuple[tuple[Hashable, ...], ...] = ()
    detection: float | None = None
    detection_after_done: float | None = None
    claimed_bound: float | None = None
    detection_by_mode: Mapping[str, float] | None = None
    expected_time: float | None = None
    proof_bound: float | None = None

    def __post_init__(self) -> None:
        if len(self.paths) < 2:
            object.__setattr__(self, "starts", (self.start,))
            object.__setattr__(self, "paths", (self.path,))

    @property
    def gap(self) -> float:
        """0 once proved: the allowance for rounding would dwarf a value of about 0."""
        return 0.0 if self.status == "optimal" else super().gap

    def summary(self) -> str:
        """The result in a few lines of plain text. The middle of a long path is left out."""
        return "\n".join(f"{name:<13}{text}" for name, text in self._fields().items())

    def _repr_html_(self) -> str:
        return fields_html("Result", self._fields())

    def _fields(self) -> dict[str, str]:
        reason = f" ({self.stopped_by})" if self.status == "limit" and self.stopped_by else ""
        lines = {
            "status": f"{self.status}{reason}",
            "value": f"{self.value:.6f}",
            "upper bound": f"{self.upper_bound:.6f} (gap {self.gap:.2%})",
        }
        if self.claimed_bound is not None:
            lines["claimed"] = f"{self.claimed_bound:.6f}, the solver's own bound, unchecked"
        if self.proof_bound is not None and self.proof_bound > self.upper_bound + 5e-7:
            lines["proof"] = f"gives only the bound {self.proof_bound:.6f}"
        if self.detection not in (None, self.value):
            lines["detection"] = f"{self.detection:.6f}"
        if self.detection_by_mode:
            chances = self.detection_by_mode.items()
            lines["by mode"] = ", ".join(f"{name} {chance:.6f}" for name, chance in chances)
        if self.expected_time is not None:
            never = len(self.paths[0]) + 1
            lines["time to find"] = (
                f"{self.expected_time:.6f} steps expected, counting no find as {never:,}"
            )
        if self.detection_after_done is not None:
            lines["from now on"] = (
                f"{self.detection_after_done:.6f}, given that past searches failed"
            )
        for number, (start, path) in enumerate(zip(self.starts, self.paths, strict=True), 1):
            which = f" {number}" if len(self.paths) > 1 else ""
            lines[f"start{which}"] = str(start)
            lines[f"path{which}"] = _path_text(path)
        lines["effort"] = f"{self.nodes:,} nodes in {self.seconds:.3f} s"
        return lines

    def __str__(self) -> str:
        return self.summary()


def _path_text(path: tuple[Hashable, ...]) -> str:
    names, kept = ["null" if v is None else str(v) for v in path], _STEPS_LISTED_AT_EACH_END
    if len(names) > _MOST_STEPS_LISTED:
        names[kept:-kept] = [f"({len(names) - 2 * kept:,} more)"]
    return " > ".join(names)
