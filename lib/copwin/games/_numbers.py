"""Users' numbers, checked and turned into the fractions that they stand for."""

from collections.abc import Collection, Hashable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import inf, isfinite, ulp
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from copwin._errors import InputError

Number = float | Fraction
Values = NDArray[Any]  # float64, or objects when the arithmetic is exact
Key = TypeVar("Key", bound=Hashable)

ROW_TOLERANCE = 1e-9
MAX_DECIMALS = 1000

TOO_LARGE = "a number in this game is too large for a float: solve it with exact fractions"


@lru_cache(maxsize=4096)
def _intended(number: float) -> Fraction:
    """The fraction that a float was meant to be: 1/3 for `1 - 2/3`, 1/10 for `0.1`."""
    simple = Fraction(number).limit_denominator(10**6)
    if simple not in (0, 1) and abs(simple - number) <= ulp(1.0):
        return simple
    return Fraction(repr(number))


def _written(number: Decimal) -> Fraction:
    """Decimals count as written, unless they are just how a float prints."""
    if Decimal(repr(float(number))) == number:
        return _intended(float(number))
    return Fraction(number)


def as_fraction(number: Any, what: str) -> Fraction:
    """`number`, or text such as "1/3", as a fraction. `what` names it in errors."""
    wanted = "be a number such as 0.25 or 1/3"
    try:
        if isinstance(number, Fraction | int) or (isinstance(number, str) and "/" in number):
            return Fraction(number)
        if isfinite(float(number)):
            if not isinstance(number, str | Decimal):
                return _intended(float(number))
            if -int(Decimal(number).as_tuple().exponent) <= MAX_DECIMALS:
                return _written(Decimal(number))
            wanted = f"have at most {MAX_DECIMALS:,} decimal places"
    except (TypeError, ValueError, ArithmeticError):
        pass
    raise InputError(f"{what} must {wanted}, not {number!r}")


def as_probability(number: Any, what: str) -> Fraction:
    fraction = as_fraction(number, what)
    if not 0 <= fraction <= 1:
        raise InputError(f"{what} must be between 0 and 1, not {number}")
    return fraction


def as_distribution(row: Mapping[Key, Any], what: str) -> dict[Key, Fraction]:
    """The outcomes of positive probability. Only a row with floats in it may miss 1 by rounding."""
    try:
        odds = {outcome: as_probability(p, "a probability") for outcome, p in row.items()}
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
    total = sum(odds.values())
    if total != 1:
        rounded = not all(isinstance(p, Fraction | int) for p in row.values())
        if not rounded or abs(float(total) - 1) > ROW_TOLERANCE:
            shown = float(total) if rounded else total
            raise InputError(f"{what}: the probabilities sum to {shown}, not 1")
    return {outcome: p / total for outcome, p in odds.items() if p}


def as_count(number: Any, what: str, least: int = 0) -> int:
    if not isinstance(number, Integral) or int(number) < least:
        raise InputError(f"{what} must be a whole number, {least} or more, not {number!r}")
    return int(number)


def check_choice(name: Any, what: str, choices: Collection[str]) -> None:
    if not isinstance(name, str) or name not in choices:
        raise InputError(f"{what} must be one of {', '.join(choices)}, not {name!r}")


def reported(value: Any, exact: bool) -> Number:
    """A computed value as users get it: a Fraction if `exact` and finite, else a float."""
    try:
        return Fraction(value) if exact and abs(value) != inf else float(value)
    except OverflowError:
        raise InputError(TOO_LARGE) from None


def filled(mask: NDArray[np.bool_], inside: Number, outside: Number, exact: bool) -> Values:
    """`inside` where `mask` holds and `outside` elsewhere, in the chosen arithmetic."""
    values = np.full(len(mask), reported(outside, exact), dtype=object if exact else np.float64)
    values[mask] = reported(inside, exact)
    return values
