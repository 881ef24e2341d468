"""The readers of a searcher's keys. Each checks a value, and puts it in terms of indices."""

from collections.abc import Iterable, Mapping
from math import ceil, inf
from typing import Any

import numpy as np

from .._errors import InputError
from .._limits import MAX_HORIZON
from .._messages import within
from ..maps import grid_of, pod_of_sweep
from ._core import Floats, row_of
from ._data_files import read_pairs
from ._ground import Ground, named_file, named_table, whole_number
from ._headings import compass_of
from ._modes import by_mode
from ._values import floats, pod_vector, probability

Pairs = dict[tuple[int, int], Any]


def stops(given: Any, ground: Ground) -> tuple[int, ...]:
    return ground.one_or_more(given)


def pod(given: Any, ground: Ground) -> Floats:
    return pod_vector(given, ground.graph, ground.indices)


def sweep_width(given: Any, ground: Ground) -> Floats:
    width = floats(given)
    if isinstance(given, bool) or width.ndim or not 0 <= width < inf:
        raise InputError(f"must be a number of metres, 0 or more, not {given!r}")
    return np.full(len(ground.vertices), pod_of_sweep(float(width), grid_of(ground.graph)))


def radius(given: Any, _: Ground) -> int:
    return whole_number(given)


def steps(given: Any, _: Ground) -> int:
    return whole_number(given, least=1)


def turn(given: Any, ground: Ground) -> float:
    """From 180 degrees on, every turn is allowed."""
    degrees = floats(given)
    if isinstance(given, bool) or degrees.ndim or not 0 <= degrees < inf:
        raise InputError(f"must be a number of degrees, 0 or more, not {given!r}")
    compass_of(ground.graph)
    return min(float(degrees), 180.0)


def closed(given: Any, ground: Ground) -> tuple[tuple[int, int, int], ...]:
    """Each vertex with the first and the last step at which it is closed."""
    form = "[vertex, first step, last step]"
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"give a list of {form}")
    spells = set()
    for row in given:
        if not ground.is_list(row) or len(row := list(row)) != 3:
            raise InputError(f"write {row!r} as {form}")
        vertex = ground.indices[row[0]]
        with within(f"the steps of {ground.name(vertex)}"):
            first, last = (whole_number(step, least=1) for step in row[1:])
            if first > last:
                raise InputError(f"the first, {first}, comes after the last, {last}")
        spells.add((vertex, min(first, MAX_HORIZON + 1), min(last, MAX_HORIZON + 1)))
    return tuple(sorted(spells))


def seen(given: Any, _: Ground) -> dict[str, float]:
    return dict(sorted(by_mode(given, "FACTOR").items()))


def flag(value: Any, _: Ground | None = None) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"must be true or false, not {value!r}")
    return bool(value)


def _checked_pairs(given: Any, third: str, check: Any, ground: Ground) -> Pairs:
    if file := named_table(given):
        with within(file.file):
            pairs = read_pairs(file, third, ground.indices)
    else:
        pairs = ground.pairs(given, third)
    for (tail, head), item in pairs.items():
        try:
            pairs[tail, head] = check(item)
        except InputError as error:
            raise InputError(f"from {ground.name(tail)} to {ground.name(head)}: {error}") from None
    return pairs


def sees(given: Any, ground: Ground) -> Pairs:
    return _checked_pairs(given, "factor", probability, ground)


def travel(given: Any, ground: Ground) -> Pairs:
    """The steps under way on each edge that has any."""
    if isinstance(given, Mapping) and not named_file(given):
        steps = _travel_by_attribute(given, ground)
    else:
        steps = _checked_pairs(given, "steps", whole_number, ground)
    for (tail, head), extra in list(steps.items()):
        ends = f"{ground.name(tail)} to {ground.name(head)}"
        if tail == head or head not in row_of(ground.moves, tail):
            raise InputError(f"no edge leads from {ends}")
        if not ground.graph.is_directed() and steps.setdefault((head, tail), extra) != extra:
            raise InputError(
                f"the edge from {ends} takes {extra} steps one way and {steps[head, tail]} the "
                "other; make the graph directed"
            )
    return {edge: extra for edge, extra in steps.items() if extra}


def _travel_by_attribute(given: Mapping[str, Any], ground: Ground) -> Pairs:
    if set(given) != {"attribute", "per_step"}:
        raise InputError(f"give a list, a file, or `attribute` and `per_step`, not {list(given)}")
    name, per_step = given["attribute"], floats(given["per_step"])
    if per_step.ndim or not 0 < per_step < inf:
        raise InputError(f"per_step: must be a number above 0, not {given['per_step']!r}")
    steps = {}
    for tail, head, data in ground.graph.edges(data=True):
        with within(f"the edge from {str(tail)!r} to {str(head)!r}"):
            if name not in data:
                others = f"; it has {', '.join(map(str, data))}" if data else ""
                raise InputError(f"it has no attribute {name!r}{others}")
            length = floats(data[name])
            if length.ndim or not 0 <= length < inf:
                raise InputError(f"its {name} must be a number, 0 or more, not {data[name]!r}")
        # The rounding keeps 0.3 / 0.1 at three steps.
        whole = ceil(round(min(float(length / per_step), 1e9), 9))
        steps[ground.indices[tail], ground.indices[head]] = max(0, whole - 1)
    return steps
