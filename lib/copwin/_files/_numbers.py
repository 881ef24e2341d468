"""Numbers as spreadsheets write them: with a decimal point or comma, or as percentages."""

import re
from collections.abc import Sequence
from math import nan

from .._errors import InputError

_NUMBER = re.compile(r"([-+\u2212]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?)\s*(%?)")
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
NO_DATA = {"", "nan", "na", "n/a", "#n/a"}


def is_number(text: str) -> bool:
    """Whether a cell holds a number."""
    return _NUMBER.fullmatch(text) is not None


def parse_numbers(
    cells: Sequence[tuple[int, str]], delimiter: str, *, gaps: bool = False
) -> list[float]:
    """The value of each (line, text). With `gaps`, a cell that says it has no data is NaN."""
    values = []
    for line, text in cells:
        if match := _NUMBER.fullmatch(text):
            value = float(match[1].replace(",", ".").replace("\u2212", "-"))
            values.append(value / 100 if match[2] else value)
        elif gaps and text.lower() in NO_DATA:
            values.append(nan)
        else:
            cause = f"{text!r} is not a number" if text else "a number is missing"
            raise InputError(f"line {line}: {cause}; write one such as 1234.5")
    _check_decimal_mark(cells, delimiter)
    return values


def _check_decimal_mark(cells: Sequence[tuple[int, str]], delimiter: str) -> None:
    commas = [cell for cell in cells if "," in cell[1]]
    points = [cell for cell in cells if "." in cell[1]]
    if commas and points:
        raise InputError(
            f"line {commas[0][0]} has {commas[0][1]!r} but line {points[0][0]} has "
            f"{points[0][1]!r}; use one decimal mark, and no thousands separator"
        )
    # Semicolons come with decimal commas, and there a point may group thousands.
    unexpected = points if delimiter == ";" else commas
    if unexpected and all(_MAYBE_THOUSANDS.fullmatch(text) for _, text in unexpected):
        line, text = unexpected[0]
        raise InputError(
            f"line {line}: {text!r} may be a decimal or thousands; "
            f"write {text}0 for the one, or {text[:-4]}{text[-3:]} for the other"
        )
