"""What a problem's attributes must still satisfy once a program has edited them.

Every bound counts on a mass of at most 1, and on chances from 0 to 1.
"""

from typing import Any

import numpy as np

from .._errors import InputError
from .._messages import within
from ._ground import Ground
from ._motion import ROUNDING, checked_motion
from ._tracks import Tracks, checked_tracks
from ._values import check_chances, check_weights, shape_text


def check_edited_values(starts: Any, prior: Any, pod: Any, ground: Ground) -> None:
    size = len(ground.vertices)
    if not len(starts) or not all(0 <= start < size for start in starts):
        raise InputError(f"starts: give indices from 0 to {size - 1}, not {starts!r}")
    for key, values, check in (("prior", prior, check_weights), ("pod", pod, check_chances)):
        with within(key):
            if not isinstance(values, np.ndarray) or values.shape != (size,):
                given = shape_text(values.shape) if hasattr(values, "shape") else type(values)
                raise InputError(f"it must stay an array of {size:,} numbers, not {given}")
            check(values, ground.graph)
    if prior.sum() > 1 + ROUNDING:
        raise InputError(f"prior: it sums to {prior.sum():.8g}; divide it by its sum")


def check_edited_motion(motion: Any, ground: Ground, horizon: int, *, cycles: bool) -> None:
    with within("motion"):
        if isinstance(motion, Tracks):
            checked_tracks(motion, ground, horizon)
            if motion.weights is None or np.sum(motion.weights) > 1 + ROUNDING:
                raise InputError("the tracks need weights that sum to at most 1")
            return
        if isinstance(motion, tuple) and not cycles and len(motion) < horizon - 1:
            raise InputError(f"it has {len(motion)} steps, but the horizon needs {horizon - 1}")
        matrices = motion if isinstance(motion, tuple) else (motion,)
        for matrix in {id(matrix): matrix for matrix in matrices}.values():
            checked_motion(matrix, ground.vertices)
