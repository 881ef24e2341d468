"""From a problem's keys to its core. A new key is turned into the core's terms here."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._messages import within
from ._core import Core, Floats, Kind
from ._digest import digest_of
from ._ground import Ground
from ._kinds import compile_kind
from ._searchers import Member, placed
from ._tracks import Tracks
from ._values import floats, shape_text


def per_step(key: str, given: Any, horizon: int) -> Floats | None:
    """A `visibility` or a `reward`, checked."""
    if given is None:
        return None
    with within(key):
        values = floats(given)
        if values.shape != (horizon,):
            raise InputError(
                f"give a number for each of the {horizon} steps, not {shape_text(values.shape)}"
            )
        if key == "visibility":
            highest, wanted = np.ones(horizon), "from 0 to 1"
        else:
            highest, wanted = np.append(1e100, values[:-1]), "finite, 0 or more, and may not rise"
        if not (good := (values >= 0) & (values <= highest)).all():
            step = good.argmin()
            raise InputError(f"step {step + 1} has {values[step]:g}; it must be {wanted}")
    return values


def compile_core(
    ground: Ground,
    team: Sequence[Member],
    horizon: int,
    starts: tuple[int, ...],
    prior: Floats,
    pod: Floats,
    motion: Any,
    visibility: Floats | None,
    reward: Floats | None,
) -> Core:
    """The core, which shares no array with its arguments."""
    kinds: dict[str, Kind] = {}
    searchers = []
    for number, member in enumerate(team, start=1):
        with within(f"searcher {number}") if len(team) > 1 else nullcontext():
            if (key := digest_of(member.abilities)) not in kinds:
                kinds[key] = compile_kind(member.abilities, ground, pod, horizon)
            searchers.append(
                placed(kinds[key], member.starts or tuple(starts), member.done, ground)
            )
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
    factors = [
        per_step(*each, horizon) for each in (("visibility", visibility), ("reward", reward))
    ]
    visibility, reward = (np.ones(horizon) if each is None else each for each in factors)
    return Core(tuple(searchers), prior.copy(), motions, places, visibility, reward)
