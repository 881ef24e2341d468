"""Range checks that return plain Python numbers, so that equal parameters give equal seeds."""

from collections.abc import Sequence
from numbers import Integral, Real

from copwin._errors import InputError

MAX_GRANULARITY = 100_000
MAX_SEED = 2**64 - 1


def whole(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)


def real(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")
    return float(value) + 0.0  # turns -0.0 into 0.0


def one_of(name: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def search_depths(shallow: object, deep: object) -> tuple[int, int]:
    shallow, deep = whole("shallow", shallow, 1, 38), whole("deep", deep, 2, 39)
    if shallow >= deep:
        raise InputError(f"deep ({deep}) must be a greater search depth than shallow ({shallow})")
    return shallow, deep
