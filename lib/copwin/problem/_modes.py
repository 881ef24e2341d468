"""The target's modes: camouflage, rival scenarios, kinds of object, or several targets.

After a step's searches a target in mode m changes to mode k with probability `switch[m][k]`, and
then stays where it is. Otherwise it moves by its mode's motion M[m]. So its states are those of all
its modes side by side, and its motion is a matrix of blocks:

    block (m, k) = switch[m][k] I + [m = k] (1 - sum of switch[m]) M[m]
"""

from collections.abc import Mapping, Sequence
from math import inf, lcm
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._limits import MAX_CELLS, MAX_MODE_TRANSITIONS, MAX_MODES, MAX_TRACK_STEPS, check_horizon
from .._messages import suggestion, within
from .._notes import warn
from ._core import Floats, Modes
from ._ground import Ground
from ._motion import ROUNDING, read_target_motion
from ._tracks import Tracks
from ._values import floats, prior_vector, probability


class Mode(NamedTuple):
    """A mode as the user gave it. A `prior` or a `motion` of None is the problem's own."""

    name: str
    weight: float
    seen: float
    switch: dict[str, float]
    prior: Floats | None
    motion: Any
    motion_as_given: Any


class Target(NamedTuple):
    """The target's part of the core."""

    prior: Floats
    motions: tuple[sparse.csr_array, ...]
    places: Any
    modes: Modes | None = None


def by_mode(given: Any, what: str) -> dict[str, float]:
    """A number from 0 to 1 for some of the modes, by their names."""
    if not isinstance(given, Mapping):
        raise InputError(f"give a mapping such as {{MODE: {what}}}, not {given!r}")
    numbers = {}
    for name, value in given.items():
        with within(name):
            numbers[str(name)] = probability(value)
    return numbers


def check_names(names: Any, modes: Sequence[Mode]) -> None:
    known = [mode.name for mode in modes]
    for name in (name for name in names if name not in known):
        others = f"; the modes are {', '.join(known)}" if known else "; the problem has no `modes`"
        raise InputError(f"no mode is named {name!r}{suggestion(name, known) or others}")


def read_modes(given: Any, keys: Sequence[str], ground: Ground, horizon: int) -> list[Mode]:
    """The modes, each with some of `keys`, and with weights that sum to 1."""
    if given is None:
        return []
    with within("modes"):
        if not isinstance(given, Mapping) or not given:
            raise InputError("give a mapping from names to keys, as in {open: {}, hid: {seen: 0}}")
        if len(set(map(str, given))) < len(given):
            raise InputError("a name is given twice; keep one")
        spots = len(given) * len(ground.vertices)
        if len(given) > MAX_MODES or spots > 4 * MAX_CELLS:
            raise InputError(
                f"{len(given):,} modes on {len(ground.vertices):,} vertices are too many; the "
                f"limits are {MAX_MODES} modes, and {4 * MAX_CELLS:,} for modes times vertices"
            )
        check_horizon(horizon, spots)
    modes = []
    for name, entry in given.items():
        with within(f"modes.{name}"):
            modes.append(_mode(str(name), {} if entry is None else entry, keys, ground, horizon))
    for mode in modes:
        with within(f"modes.{mode.name}: switch"):
            check_names(mode.switch, modes)
    if not (most := max(mode.weight for mode in modes)):
        raise InputError("modes: every weight is 0; give some mode a weight above 0")
    total = sum(mode.weight / most for mode in modes)
    return [mode._replace(weight=mode.weight / most / total) for mode in modes]


def _mode(name: str, entry: Any, keys: Sequence[str], ground: Ground, horizon: int) -> Mode:
    if not isinstance(entry, Mapping):
        raise InputError(f"give a mapping with any of {', '.join(keys)}, not {entry!r}")
    for key in entry.keys() - keys:
        hint = suggestion(str(key), keys) or f"; the keys are {', '.join(keys)}"
        raise InputError(f"unknown key {key!r}{hint}")

    def read(key: str, reader: Any, default: Any = None) -> Any:
        with within(key):
            return default if entry.get(key) is None else reader(entry[key])

    return Mode(
        name,
        read("weight", _weight, 1.0),
        read("seen", probability, 1.0),
        read("switch", lambda given: _switch(given, name), {}),
        read("prior", lambda given: prior_vector(given, ground.graph, ground.indices)),
        read("motion", lambda given: read_target_motion(given, ground, horizon)),
        entry.get("motion"),
    )


def _weight(given: Any) -> float:
    if isinstance(given, bool) or (weight := floats(given)).ndim or not 0 <= weight < inf:
        raise InputError(f"must be a finite number, 0 or more, not {given!r}")
    return float(weight)


def _switch(given: Any, own: str) -> dict[str, float]:
    chances = by_mode(given, "CHANCE")
    if (total := sum(chances.values())) > 1 + ROUNDING:
        raise InputError(f"the chances sum to {total:.8g}; they may sum to at most 1")
    if chances.get(own):
        warn(
            f"modes.{own}: switch",
            "a switch to the same mode holds the target still for a step; leave it out if the "
            "target should move whenever it keeps its mode",
        )
    return {name: chance / max(total, 1) for name, chance in chances.items()}


def first_places(modes: Sequence[Mode], motion: Any, size: int) -> Floats:
    """The mass on each vertex at the first step, of the modes that have a prior or tracks."""
    mass = np.zeros(size)
    for mode in modes:
        if isinstance(own := motion if mode.motion is None else mode.motion, Tracks):
            mass += mode.weight * own.first_places(size)
        elif mode.prior is not None:
            mass += mode.weight * mode.prior
    return mass


def lone_target(prior: Any, motion: Any, horizon: int) -> Target:
    """A target without modes. It shares no array with its arguments."""
    places = None
    if isinstance(motion, Tracks):
        if motion.places.shape[1] < horizon:
            raise InputError(f"the tracks were read for a shorter horizon than {horizon}")
        prior, places = motion.weights, motion.places.T[:horizon].copy()
        motion = sparse.eye_array(len(prior), format="csr")
    given = motion if isinstance(motion, tuple) else (motion,)
    distinct = {id(matrix): matrix for matrix in given}
    copies = {key: sparse.csr_array(matrix, copy=True) for key, matrix in distinct.items()}
    motions = tuple(copies[id(matrix)] for matrix in (given if len(copies) > 1 else given[:1]))
    return Target(prior.copy(), motions, places)


def completed(modes: Sequence[Mode], prior: Floats | None, motion: Any, size: int) -> list[Mode]:
    """The modes with what they inherit of this `prior` and `motion`, which may both be None."""
    whole = []
    for mode in modes:
        with within(f"modes.{mode.name}"):
            whole.append(_completed(mode, modes, prior, motion, size))
    return whole


def target_in_modes(modes: Sequence[Mode], size: int, horizon: int) -> Target:
    """The target of modes that are `completed`."""
    parts = [lone_target(mode.prior, mode.motion, horizon) for mode in modes]
    sizes = [len(part.prior) for part in parts]
    places = None
    if any(part.places is not None for part in parts):
        if sum(sizes) * horizon > MAX_TRACK_STEPS:
            raise InputError(
                f"modes: {sum(sizes):,} tracks and vertices of other modes are too many for "
                f"{horizon:,} steps; the limit is {MAX_TRACK_STEPS:,} steps in all"
            )
        fixed = np.broadcast_to(np.arange(size, dtype=np.int32), (horizon, size))
        own = [fixed if part.places is None else part.places for part in parts]
        places = np.hstack([np.where(p < 0, p, p + mode * size) for mode, p in enumerate(own)])
    return Target(
        np.concatenate([mode.weight * part.prior for mode, part in zip(modes, parts, strict=True)]),
        _joint_motions(modes, parts, horizon),
        places,
        Modes(tuple(m.name for m in modes), np.arange(len(modes), dtype=np.int32).repeat(sizes)),
    )


def _completed(mode: Mode, modes: Sequence[Mode], prior: Any, motion: Any, size: int) -> Mode:
    if (motion := motion if mode.motion is None else mode.motion) is None:
        raise InputError("motion: this is missing; add it here, or at the top level for all")
    if isinstance(motion, Tracks):
        if mode.prior is not None:
            raise InputError("prior: give this or tracks as the motion, not both")
        if any(mode.switch.values()) or any(other.switch.get(mode.name) for other in modes):
            raise InputError("tracks are followed as they are, so no switch may lead in or out")
    elif (prior := prior if mode.prior is None else mode.prior) is None:
        if mode.weight:
            raise InputError("prior: this is missing; add it here, or at the top level for all")
        prior = np.zeros(size)
    return mode._replace(prior=None if isinstance(motion, Tracks) else prior, motion=motion)


def _joint_motions(modes: Sequence[Mode], parts: Sequence[Target], horizon: int) -> Any:
    """One for each step until the modes' cycles all repeat. Equal ones are one object."""
    period = min(lcm(*(len(part.motions) for part in parts)), max(1, horizon - 1))
    turns = [[part.motions[step % len(part.motions)] for part in parts] for step in range(period)]
    distinct = {tuple(map(id, own)): own for own in turns}
    switches = sum(len(mode.switch) * len(p.prior) for mode, p in zip(modes, parts, strict=True))
    entries = sum(switches + sum(matrix.nnz for matrix in own) for own in distinct.values())
    if entries > MAX_MODE_TRANSITIONS:
        raise InputError(
            f"modes: their motions and switches have {entries:,} transitions together; the limit "
            f"is {MAX_MODE_TRANSITIONS:,}. Use fewer modes, or a coarser graph"
        )
    joint = {key: _joint_motion(modes, own) for key, own in distinct.items()}
    return tuple(joint[tuple(map(id, own))] for own in turns)


def _joint_motion(modes: Sequence[Mode], motions: Sequence[Any]) -> sparse.csr_array:
    blocks: Any = [[None] * len(modes) for _ in modes]
    for row, (mode, motion) in enumerate(zip(modes, motions, strict=True)):
        stays = sparse.eye_array(motion.shape[0], format="csr")
        for column, other in enumerate(modes):
            if chance := mode.switch.get(other.name):
                blocks[row][column] = chance * stays
        moves = max(0.0, 1 - sum(mode.switch.values())) * motion
        blocks[row][row] = moves if blocks[row][row] is None else moves + blocks[row][row]
    matrix: Any = sparse.block_array(blocks, format="csr")
    matrix.eliminate_zeros()
    matrix.sort_indices()
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return matrix
