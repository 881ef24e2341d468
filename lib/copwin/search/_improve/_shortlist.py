"""The plans that wait for a longer heat. A plan loses rank if others like it have gone before.

Otherwise all the long heats go to one ground, whose plans happen to look best after a short one.
"""

from collections import deque
from dataclasses import dataclass
from math import log1p
from typing import NamedTuple

import numpy as np

from .._kernels._rows import Floats
from ._grounds import SLOTS, ground_of
from ._team import Team
from ._walk import Walked

_MOST_WAITING, _MOST_GONE = 60, 100
_PENALTY = 0.015  # of the value, times the logarithm of one plus the plans like it
_FRONT_BONUS = 0.007  # A front is rougher than other newcomers, and gains more from a longer heat.
_SHARPNESS = 8  # A plan whose ground has the cosine c with another's counts as c to this power.


class Entrant(NamedTuple):
    found: Walked
    has_front: bool = False  # If so it is never sketched, since a sketch ignores timing.

    @property
    def legal_value(self) -> float:
        return self.found.value if self.found.is_legal else 0


def _likeness(grounds: list[Floats] | deque[Floats], ground: Floats) -> Floats:
    cosines = np.einsum("ij,j", np.array(grounds).reshape(-1, SLOTS), ground)
    return np.asarray(cosines**_SHARPNESS)


@dataclass(eq=False)
class _Entry:
    entrant: Entrant
    ground: Floats
    alike: float  # about how many plans like it have gone

    def rank(self) -> tuple[bool, float]:
        found, bonus = self.entrant.found, _FRONT_BONUS * self.entrant.has_front
        return found.is_legal, found.value * (1 + bonus - _PENALTY * log1p(self.alike))


class Shortlist:
    def __init__(self, team: Team) -> None:
        self._team = team
        self._waiting: list[_Entry] = []
        self._gone: deque[Floats] = deque(maxlen=_MOST_GONE)

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, entrant: Entrant) -> None:
        ground = ground_of(self._team, entrant.found.plan)
        self._waiting.append(_Entry(entrant, ground, _likeness(self._gone, ground).sum()))
        if len(self._waiting) > _MOST_WAITING:
            self._waiting.remove(min(self._waiting, key=_Entry.rank))

    def pop(self) -> Entrant:
        self._waiting.remove(best := max(self._waiting, key=_Entry.rank))
        self._gone.append(best.ground)
        grounds = [each.ground for each in self._waiting]
        for each, likeness in zip(self._waiting, _likeness(grounds, best.ground), strict=True):
            each.alike += likeness
        return best.entrant
