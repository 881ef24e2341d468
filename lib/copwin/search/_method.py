"""The protocol that every solver meets, ours and anyone else's."""

from collections.abc import Callable
from dataclasses import dataclass

from ..problem import Core

_SHARED_SOURCES = (
    "problem/_core.py",
    "search/_meter.py",
    "search/_result.py",
    "search/_solve.py",
)


def classic_only(core: Core) -> str | None:
    """The refusal of a solver for the classic problem."""
    return f"problem with {', '.join(core.extensions)}" if core.extensions else None


@dataclass(frozen=True, kw_only=True)
class Method:
    """A solver: how to run it, which problems it takes, and what its results depend on."""

    search: Callable[..., bool]
    """Offers plans and bounds to a `Meter` until that says to stop. Returns whether proved."""
    options: tuple[str, ...] = ()
    """The keywords of `search`."""
    refusal: Callable[[Core], str | None] = lambda _: None
    """What it cannot take of a problem, if anything, to follow "takes no"."""
    warm_up: Callable[[], object] = lambda: None
    """Called before the clock starts."""
    code: tuple[str, ...] = ()
    """Its own files and folders in the copwin package."""
    libraries: tuple[str, ...] = ("numpy", "scipy")
    counts_work: bool = True
    delegate: "Callable[[Core], Method] | None" = None
    """For one that only chooses among others: the method that runs, and alone is compiled."""

    @property
    def sources(self) -> tuple[str, ...]:
        """All of copwin's code that it runs."""
        return _SHARED_SOURCES + self.code
