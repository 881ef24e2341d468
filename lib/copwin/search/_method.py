"""The protocol that every solver meets, ours and anyone else's."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from inspect import getfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..problem import EXTENSIONS, STATE_WORDS, Core, Problem, lattice_shape

Bound = Callable[[Problem, NDArray[np.float64], int, int], float]
Order = Callable[[Problem, NDArray[np.float64], int, int], Iterable[int]]

_PACKAGE = Path(__file__).parents[1]


class _Everything:
    def __contains__(self, _: object) -> bool:
        return True


ANY_PROBLEM: Container[str] = _Everything()
"""What a method takes if it knows a problem only through the core's own functions."""
EVERY_KEY = EXTENSIONS | STATE_WORDS | {"modes", "apart"}
"""What a method takes if it reads the core's arrays, and heeds all that they hold today."""


@dataclass(frozen=True, kw_only=True)
class Method:
    """A solver: how to run it, which problems it takes, and what its results depend on."""

    search: Callable[..., object]
    """Offers plans and bounds to a `Meter`, its first argument. What it returns is ignored."""
    takes: Container[str] = ()
    """The `Core.extensions` that it understands. It is never given a problem with another."""
    needs_lattice: bool = False
    """Whether it works in rows and columns, and so takes no other graph."""
    options: tuple[str, ...] = ()
    """The keywords of `search`."""
    warm_up: Callable[[], object] = lambda: None
    """Called before the clock starts."""
    exercises: tuple[Callable[[], object], ...] = ()
    """Functions of a module that between them call every kernel, the ones needed last first."""
    libraries: tuple[str, ...] = ("numpy", "scipy")
    """The distributions whose versions can change its results."""
    counts_work: bool = True
    """False for one whose effort is known only in seconds."""
    delegate: "Callable[[Core], Method] | None" = None
    """For one that only chooses among others: the method that runs, and alone is compiled."""

    def refusal(self, problem: Problem, core: Core | None = None) -> str | None:
        """What it cannot take of a problem, if anything, to follow "cannot solve".

        `core` is `problem.core`, if it is at hand.
        """
        if self.needs_lattice and not lattice_shape(problem.graph):
            return "a problem whose graph is not a lattice (`grid`, `king`, `torus` or an area)"
        unknown = [word for word in (core or problem.core).extensions if word not in self.takes]
        return f"a problem with {', '.join(unknown)}" if unknown else None

    @property
    def sources(self) -> tuple[str, ...]:
        """The file of `search`. A run's key follows it, and all that it imports."""
        file = Path(getfile(self.search))
        return (file.relative_to(_PACKAGE).as_posix(),) if file.is_relative_to(_PACKAGE) else ()
