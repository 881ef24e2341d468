"""Checking and scoring many plans at once.

The mass is a matrix with a column for each plan, so a step costs a few calls of NumPy in all.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._errors import InputError
from .._messages import within
from ._core import Core, Floats, Mask, Plan
from ._plan import plan_paths, plan_states
from ._problem import Problem
from ._values import shape_text

# The numbers in one matrix of mass: few enough for the cache, and on a large map for the memory.
_CACHED, _MOST, _FEWEST_PLANS = 2**16, 2**23, 64


def score_many(problem: Problem, plans: ArrayLike, *, illegal: float | None = None) -> Floats:
    """The value of each of many plans, each of which is checked.

    Args:
        problem: The problem.
        plans: Whole numbers by plan, searcher and step: each plan's states, as `PartialPlan.states`
            and `plan_states` give them. For a lone searcher the middle axis may be left out.
        illegal: The value to give an illegal plan, such as `-math.inf`. By default the first
            such plan is refused, with its cause.

    Example:
        >>> keys = dict(start=0, prior={1: 1}, pod=0.5, motion={"stay": 1}, horizon=2)
        >>> score_many(Problem("path:3", **keys), [[1, 1], [0, 1], [0, 2]], illegal=-1).tolist()
        [0.75, 0.5, -1.0]
    """
    core = problem.core
    given = _as_states(plans, core)
    values = np.full(len(given), np.nan if illegal is None else illegal, float)
    size = len(core.prior)
    at_once = max(_CACHED // size, min(_FEWEST_PLANS, _MOST // size), 1)
    for first in range(0, len(given), at_once):
        states = np.ascontiguousarray(given[first : first + at_once].transpose(1, 2, 0), np.int64)
        legal = _are_legal(core, states)
        if legal.all():
            values[first : first + at_once] = _values(core, states)
        elif illegal is not None:
            values[first : first + at_once][legal] = _values(core, states[..., legal])
        else:
            with within(f"plans[{first + legal.argmin()}]"):
                _refuse(problem, core, states[..., legal.argmin()])
    return values


def _as_states(plans: Any, core: Core) -> Plan:
    shape = len(core.searchers), core.horizon
    wanted = f"plans: give whole numbers by plan, searcher and step, N x {shape[0]} x {shape[1]}"
    try:
        states = np.asarray(plans)
    except ValueError:
        raise InputError(f"{wanted}; these differ in length") from None
    if states.shape[:1] == (0,):
        return np.zeros((0, *shape), np.int64)
    if states.dtype.kind not in "iu":
        raise InputError(f"{wanted}; `plan_states` gives those of a plan in the names of vertices")
    if states.shape[1:] != shape and (1, *states.shape[1:]) != shape:
        raise InputError(f"{wanted}, not {shape_text(states.shape)}")
    return states.reshape(-1, *shape)


def _are_legal(core: Core, states: Plan) -> Mask:
    """Here and below, `states` are by searcher, step and plan."""
    legal, claims = np.ones(states.shape[2], bool), []
    for searcher, given in zip(core.searchers, states, strict=True):
        kind = searcher.kind
        heads = given.clip(0, len(kind.ends) - 1)
        tails = np.vstack([searcher.starts_before[heads[0]], heads[:-1]])
        follows = kind.moves[tails.clip(0).ravel(), heads.ravel()].reshape(heads.shape)
        legal &= (follows & (heads == given)).all(axis=0) & (tails[0] >= 0) & kind.ends[heads[-1]]
        legal &= (searcher.done == heads[: len(searcher.done)].T).all(axis=1)
        if core.apart:
            claims.append(np.vstack(core.claims(kind, tails, heads)))
    for number, own in enumerate(claims):
        for other in claims[:number]:
            legal &= ~((own == other) & (own >= 0)).any(axis=0)
    return legal


def _values(core: Core, states: Plan) -> Floats:
    count = states.shape[2]
    mass, values = core.prior[:, None].repeat(count, axis=1), np.zeros(count)
    for step in range(core.horizon if count else 0):
        mass = core.move(mass, step - 1) if step else mass
        flat = mass.reshape(-1)
        for searcher, rows in zip(core.searchers, states[:, step], strict=True):
            owners, seen, chances = core.sightings(step, searcher.kind, rows)
            seen = seen * np.int64(count) + owners
            before = flat[seen]
            found = before * chances
            flat[seen] = before - found
            values += core.reward[step] * np.bincount(owners, found, count)
    return values


def _refuse(problem: Problem, core: Core, plan: Plan) -> None:
    """Say which rule an illegal plan breaks, in the words of `score` if its vertices show it."""
    for who, (searcher, path) in enumerate(zip(core.searchers, plan.tolist(), strict=True)):
        states = range(len(searcher.kind.ends))
        for step in (step for step, state in enumerate(path) if state not in states):
            raise InputError(
                f"step {step + 1}: row {who} has {path[step]}, but that searcher's states are 0 to "
                f"{states[-1]}"
            )
    hint = "take the states from `PartialPlan` or `plan_states`"
    for who, (searcher, path) in enumerate(zip(core.searchers, plan, strict=True)):
        if searcher.kind.memory and (path < core.size).any():
            raise InputError(f"the states of row {who} are not the indices of vertices; {hint}")
    plan_states(problem, plan_paths(problem, plan, core), core)
    raise InputError(f"its vertices make a legal plan, but its states are not that plan's; {hint}")
