"""A solver in the config, and the limits on its runs."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from ...experiment import Amount, Axis, Count, Section, number_from_text
from ...search import METHODS

DFS = "dfs"
_KINDS = ("method", "python", "command")

Seed = Annotated[int, Field(ge=0, lt=2**32), BeforeValidator(number_from_text)]


class Budget(Section):
    """Limits on one run, which stops at the first that it meets. `null` lifts a limit."""

    work_limit: Count | None = None
    """Units of work, a deterministic count: roughly nanoseconds."""
    time_limit: Amount | None = None
    """Seconds. Results then depend on the machine and its load."""
    node_limit: Count | None = None
    backtrack_limit: Count | None = None
    memory_limit: Amount = 2.0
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


class Solver(Section):
    """A solver. The text `METHOD`, `BOUND` or `BOUND+ORDER` is short for one with that name."""

    name: str = Field(min_length=1)
    """Its name in tables and figures."""
    method: str | None = None
    """A built-in method. A `bound` implies `dfs`."""
    bound: str | None = None
    """For `dfs`: a built-in bound, or `FILE.py:FUNCTION`."""
    order: str = "index"
    """For `dfs`: a built-in order, or `FILE.py:FUNCTION`."""
    python: str | None = None
    """Instead of a method, your own function, as `FILE.py:FUNCTION`."""
    command: Annotated[list[str], Field(min_length=1)] | None = None
    """Or a program and its arguments, with `{problem}`, `{time_limit}`, `{seed}` and options."""
    files: list[str] = Field(default=[])
    """What else its results depend on. Editing one makes its runs again."""
    options: dict[str, Any] = Field(default={})
    """The method's or function's keywords, or more names for the command."""
    seeds: Axis[Seed] = Field(default=[0])
    """It gets each instance once with each seed."""
    budget: Budget | None = None
    """If given, it replaces the inherited budget whole."""

    @model_validator(mode="before")
    @classmethod
    def _with_its_method(cls, data: Any) -> Any:
        if not isinstance(data, Mapping) or not isinstance(data.get("options", {}), Mapping):
            return data
        keys, name = dict(data), str(data.get("name"))
        if not any(map(keys.get, _KINDS)):
            keys["method"] = DFS if keys.get("bound") else name if name in METHODS else None
        if keys.get("method") != DFS:
            return keys
        options = dict(keys.get("options", {}))
        for key, default in ("bound", "dmean"), ("order", "index"):
            keys[key] = keys.get(key) or options.get(key, default)
            if options.setdefault(key, keys[key]) != keys[key]:
                raise ValueError(f"its {key} is given twice; keep one")
        return keys | {"options": options}

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        kinds = [kind for kind in _KINDS if getattr(self, kind)]
        if not kinds:
            raise ValueError(
                f"the solver {self.name!r} needs a bound, or one of {', '.join(_KINDS)}"
            )
        if len(kinds) > 1:
            raise ValueError(f"give {' or '.join(kinds)}, not both")
        if self.method != DFS and (self.bound, self.order) != (None, "index"):
            raise ValueError(f"only the method {DFS} takes a bound or an order")
        return self

    @property
    def counts_work(self) -> bool:
        """Whether its effort has a measure other than time."""
        return self.method in METHODS and METHODS[str(self.method)].counts_work


def _solver_from_text(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value in METHODS:
        return {"name": value}
    parts = value.split("+", maxsplit=1)
    name = "+".join(part.rpartition(":")[2] for part in parts)
    return {"name": name, **dict(zip(("bound", "order"), parts, strict=False))}


SolverOrText = Annotated[
    Solver, BeforeValidator(_solver_from_text, json_schema_input_type=Solver | str)
]
