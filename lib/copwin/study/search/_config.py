"""The `search` section of the config."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ...experiment import Amount, Axis, Count, Named, Probability, Section, number_from_text

SWEEP = "sweep"


def _pod(value: Any) -> Any:
    value = number_from_text(value)
    if isinstance(value, str | dict):
        return value
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError(f"expected a probability from 0 to 1, or a file's path, not {value!r}")
    return float(value)


Pod = Annotated[Any, AfterValidator(_pod)]


class GraphEntry(Section):
    """A graph with its start and prior. All but `name` are written as in a problem file."""

    name: str = Field(min_length=1)
    """Its name in tables and figures."""
    graph: Any
    """A built-in graph, a file's path, or a mapping."""
    start: Any
    """A vertex, or a list to choose from."""
    prior: Any
    """Weights by vertex, `uniform`, or a file's path."""
    pod: Pod | None = None
    """If given, it replaces the `pod` axis for this graph."""
    motion: Any = None
    """If given, it replaces the `rho` axis for this graph."""


class Solver(Section):
    """A solver. The text `sweep`, `BOUND` or `BOUND+ORDER` is short for one with that name."""

    name: str = Field(min_length=1)
    """Its name in tables and figures."""
    bound: str | None = None
    """A built-in bound, or `FILE.py:FUNCTION`. Only the solver named `sweep` has none."""
    order: str = "index"
    """A built-in order, or `FILE.py:FUNCTION`."""

    @model_validator(mode="after")
    def _only_the_sweep_lacks_a_bound(self) -> Self:
        if self.name == SWEEP and (self.bound, self.order) != (None, "index"):
            raise ValueError("the sweep takes no bound and no order; choose another name")
        if self.name != SWEEP and self.bound is None:
            raise ValueError(f"the solver {self.name!r} needs a bound")
        return self

    @property
    def method(self) -> str:
        """Its name in `copwin.search.METHODS`."""
        return SWEEP if self.name == SWEEP else "dfs"

    @property
    def options(self) -> dict[str, Any]:
        """The method's own keywords."""
        return self.model_dump(include={"bound", "order"}) if self.method == "dfs" else {}


def _solver_from_text(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value == SWEEP:
        return {"name": SWEEP}
    parts = value.split("+", maxsplit=1)
    name = "+".join(part.rpartition(":")[2] for part in parts)
    return {"name": name, **dict(zip(("bound", "order"), parts, strict=False))}


class Budget(Section):
    """Limits on one run, which stops at the first that it meets. `null` lifts a limit."""

    work_limit: Count | None
    """Units of work, a deterministic count: roughly nanoseconds."""
    time_limit: Amount | None
    """Seconds. Results then depend on the machine and its load."""
    node_limit: Count | None
    backtrack_limit: Count | None
    memory_limit: Amount
    """Gigabytes."""

    @model_validator(mode="after")
    def _ends(self) -> Self:
        if not (self.work_limit or self.time_limit or self.node_limit or self.backtrack_limit):
            raise ValueError("set a limit on work, time, nodes or backtracks, or runs may not end")
        return self

    @property
    def seconds(self) -> float:
        """Roughly the longest that a run takes."""
        timed = [self.time_limit, self.work_limit and self.work_limit * 1e-9]
        # A count of nodes says little about time, so it stands in only for want of better.
        counted = [limit * 1e-4 for limit in (self.node_limit, self.backtrack_limit) if limit]
        return min([seconds for seconds in timed if seconds] or counted)


class Budgets(Section):
    """The budget of each kind of run."""

    dfs: Budget
    """For every depth-first run."""
    sweep: Budget


class Cuts(Section):
    """The runs that cut with the least of several bounds, and count the cuts of each."""

    bounds: Axis[str]
    horizon: Count
    """The nearest horizon of the grid is used."""


class SearchConfig(Section):
    """The search study. Its instances are all the combinations of the first four axes."""

    graphs: Named[GraphEntry]
    pod: Axis[Pod]
    """Probabilities of detection: numbers, or paths of files with a value per vertex."""
    rho: Axis[Probability]
    """Probabilities that the target stays where it is."""
    horizon: Axis[Count]
    """Numbers of searches."""
    solvers: Named[
        Annotated[Solver, BeforeValidator(_solver_from_text, json_schema_input_type=Solver | str)]
    ]
    budget: Budgets
    cuts: Cuts
    unbounded_horizons: list[Count]
    """The bound `none` is run at the grid's nearest horizon to each of these."""

    def nearest_horizon(self, horizon: int) -> int:
        """The grid's nearest horizon; of two, the shorter."""
        return min(self.horizon, key=lambda other: (abs(other - horizon), other))

    def budget_of(self, method: str) -> Budget:
        """The limits on a run of this method."""
        return getattr(self.budget, method)
