"""The `search` section of the config."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import (
    AfterValidator,
    Field,
    create_model,
    field_validator,
    model_serializer,
    model_validator,
)
from pydantic_core import to_jsonable_python

from ..._messages import suggestion
from ...experiment import Axis, Count, Named, Probability, Section, distinct_names, number_from_text
from ...problem import PROBLEM_KEYS
from ._axes import levels
from ._literature import PREFIX
from ._solvers import DFS, Budget, Solver, SolverOrText

UNCOUNTED_BUDGET = Budget(time_limit=10)
"""For a solver that counts no work, unless it has its own."""
_CLASSIC_KEYS = {name for name, key in PROBLEM_KEYS.items() if key.classic}


def _pod(value: Any) -> Any:
    value = number_from_text(value)
    if isinstance(value, str | dict):
        return value
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError(f"expected a probability from 0 to 1, or a file's path, not {value!r}")
    return float(value)


Pod = Annotated[Any, AfterValidator(_pod)]


if TYPE_CHECKING:
    _AnyKeys = Section
else:
    _AnyKeys = create_model(
        "_AnyKeys", __base__=Section, **dict.fromkeys(PROBLEM_KEYS, (Any, None))
    )


class GraphEntry(_AnyKeys):
    """A `name`, and keys of a problem file. Its `pod`, `motion` or `horizon` replaces that axis."""

    name: str = Field(min_length=1)
    """Its name in tables and figures."""
    pod: Annotated[Any, AfterValidator(lambda v: v if isinstance(v, list) else _pod(v))] | None = (
        None
    )

    @model_serializer(mode="wrap")
    def _as_written(self, serialize: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        """Without the many keys that it leaves unset, since the report prints the config."""
        return {key: value for key, value in serialize(self).items() if value is not None}

    @property
    def given(self) -> dict[str, Any]:
        """Those keys of a problem file that it sets."""
        keys = self.model_dump(mode="json", exclude={"name"})
        return {"graph": keys["graph"]} | keys if "graph" in keys else keys


class Budgets(Section):
    """The budgets that solvers inherit."""

    dfs: Budget
    """For every depth-first run."""
    sweep: Budget
    """For the sweep, and every other method that counts work."""


class Cuts(Section):
    """The runs that cut with the least of several bounds, and count the cuts of each."""

    bounds: Axis[str]
    horizon: Count
    """The nearest horizon of the grid is used."""


class SearchConfig(Section):
    """The search study. Its instances are each graph at each point of the axes, and `problems`."""

    graphs: Annotated[list[GraphEntry], AfterValidator(distinct_names)]
    pod: Axis[Pod]
    """Probabilities of detection: numbers, or paths of files with a value per vertex."""
    rho: Axis[Probability]
    """Probabilities that the target stays where it is."""
    horizon: Axis[Count]
    """Numbers of searches."""
    axes: dict[str, Any] = Field({})
    """More axes, which override an entry's keys: for any key of a problem, a list of values. Or,
    under a name of your own, a mapping from labels to the keys that each sets."""
    problems: list[str] = Field([])
    """Whole problem files, which no axis changes, such as `mine/*.yaml`. `literature:*` names the
    instances of other papers."""
    solvers: Named[SolverOrText]
    compare: list[tuple[str, str]] = Field([])
    """Pairs of solvers, by name, to set against each other."""
    budget: Budgets
    thesis: bool | None = None
    """Whether to make the thesis's extra runs and exhibits. By default, if the grid is like its."""
    cuts: Cuts
    unbounded_horizons: list[Count]
    """The bound `none` is run at the grid's nearest horizon to each of these."""

    @field_validator("axes")
    @classmethod
    def _set_different_keys(cls, axes: dict[str, Any]) -> dict[str, Any]:
        axes = {
            axis: to_jsonable_python(given) for axis, given in axes.items() if given is not None
        }
        setters: dict[str, str] = {}
        for axis, given in axes.items():
            for key in (key for level in levels(axis, given) for key in level.keys):
                if setters.setdefault(key, axis) != axis:
                    raise ValueError(f"{setters[key]} and {axis} both set `{key}`; keep one")
        return axes

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if not self.graphs and not self.problems:
            raise ValueError("there are no instances; list some `graphs` or `problems`")
        if self.axes and not self.graphs:
            raise ValueError("`axes` change only `graphs`, and there are none; list some")
        names = [solver.name for solver in self.solvers]
        for pair in self.compare:
            for name in set(pair) - set(names):
                hint = suggestion(name, names) or f"; the solvers are {', '.join(names)}"
                raise ValueError(f"compare: no solver is named {name!r}{hint}")
            if pair[0] == pair[1] or self.compare.count(pair) > 1:
                raise ValueError(f"compare: list two solvers, and each pair once, not {[*pair]}")
        if self.thesis and not self._is_classic:
            raise ValueError(
                "thesis: its exhibits need classic problems, with no `axes` and no `problems`"
            )
        return self

    @property
    def _is_classic(self) -> bool:
        def is_classic(keys: dict[str, Any]) -> bool:
            motion = keys.get("motion")
            is_general = isinstance(motion, dict) and motion.keys() & {"steps", "tracks"}
            return keys.keys() <= _CLASSIC_KEYS and not is_general

        return not (self.axes or self.problems) and all(is_classic(e.given) for e in self.graphs)

    @property
    def repeats_thesis(self) -> bool:
        """Whether the grid is classic, and has COPWIN or else compares nothing but bounds."""
        if self.thesis is not None:
            return self.thesis
        has_copwin = any(solver.bound in ("copwin", "copwin-tight") for solver in self.solvers)
        only_bounds = {solver.method for solver in self.solvers} - {"sweep"} == {DFS}
        return self._is_classic and (has_copwin or only_bounds)

    @property
    def has_literature(self) -> bool:
        """Whether some of its instances are from other papers."""
        return any(pattern.startswith(PREFIX) for pattern in self.problems)

    def nearest_horizon(self, horizon: int) -> int:
        """The grid's nearest horizon; of two, the shorter."""
        return min(self.horizon, key=lambda other: (abs(other - horizon), other))

    def budget_of(self, solver: Solver) -> Budget:
        """The limits on a solver's runs."""
        inherited = self.budget.dfs if solver.method == DFS else self.budget.sweep
        return solver.budget or (inherited if solver.counts_work else UNCOUNTED_BUDGET)
