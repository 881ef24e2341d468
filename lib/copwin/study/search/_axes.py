"""The axes of a grid: which keys of a problem each value sets, and what tables call it."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeGuard

import yaml

from ..._messages import suggestion
from ...experiment import number_from_text
from ...problem import PROBLEM_KEYS

_LONGEST_LABEL = 40


class Level(NamedTuple):
    """One value of an axis. A key set to None is taken out of the problem."""

    value: Any
    shown: float | str
    keys: dict[str, Any]


# An axis sets the problem's key of its name, but for rho, which is short for a lazy walk.
def key_of(axis: str) -> str:
    return "motion" if axis == "rho" else axis


def keys_set(axis: str, value: Any) -> dict[str, Any]:
    """What one value of an axis puts in a problem."""
    if value is None or value in ("null", "~"):  # Among names, null is read as text.
        return {key_of(axis): None}
    return {key_of(axis): {"stay": value} if axis == "rho" else value}


def value_on(axis: str, problem: Mapping[str, Any]) -> Any:
    """Where a problem lies on an axis; None if it lacks the key."""
    value = problem.get(key_of(axis))
    if axis == "rho" and isinstance(value, dict) and is_number(value.get("stay")):
        return float(value["stay"])
    return float(value) if axis == "pod" and is_number(value) else value


def is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def levels(axis: str, given: Any) -> list[Level]:
    """The levels of a list of one key's values, or of a mapping from names to sets of keys."""
    if not re.fullmatch(r"[A-Za-z]\w{0,30}", axis, re.ASCII):
        raise ValueError(f"name the axis {axis!r} with a few letters, digits and underscores")
    if not isinstance(given, list | dict) or not given:
        raise ValueError(f"{axis}: give a list of its values")
    if isinstance(given, dict):
        return [_named_level(axis, str(name), keys) for name, keys in given.items()]
    _check_key(axis)
    for position, value in enumerate(given):
        if value in given[:position]:
            raise ValueError(f"{axis}: {value!r} is listed twice")
    labels = [shown(axis, value) for value in given]
    counts = Counter(map(str, labels))
    return [
        Level(value, label if counts[str(label)] == 1 else f"{label} #{n}", keys_set(axis, value))
        for n, (value, label) in enumerate(zip(given, labels, strict=True), start=1)
    ]


def _named_level(axis: str, name: str, given: Any) -> Level:
    if not isinstance(given, dict) or axis in ("pod", "rho", "horizon"):
        raise ValueError(
            f"{axis}: give a list of its values; or, under a name of your own, a mapping from "
            "labels to the keys that each sets, as in {calm: {rho: 0.9}}"
        )
    keys: dict[str, Any] = {}
    for key, value in given.items():
        _check_key(key)
        keys |= keys_set(key, value)
    number = number_from_text(name)
    is_plain = is_number(number) and f"{number:g}" == name and re.fullmatch(r"[-\d.]+", name)
    label = (number if "." in name else int(name)) if is_plain else name
    return Level(label, label, keys)


def _check_key(key: str) -> None:
    if key_of(key) not in PROBLEM_KEYS:
        hint = suggestion(str(key), PROBLEM_KEYS) or f"; the keys are {', '.join(PROBLEM_KEYS)}"
        raise ValueError(f"a problem has no key {key!r}{hint}")


def shown(axis: str, value: Any) -> float | str:
    """A number as it is, and anything else as short text."""
    if is_number(value):
        return value
    if value is None or value in ("null", "~"):
        return "none"
    if axis == "searchers" and isinstance(value, list):
        return f"{len(value)} searcher{'s' * (len(value) != 1)}"
    if isinstance(value, str):
        return value if len(value) <= _LONGEST_LABEL else f"...{value[3 - _LONGEST_LABEL :]}"
    flow = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, allow_unicode=True)
    text = " ".join(flow.split())[1:-1].replace("'", "")
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 3]}..."
