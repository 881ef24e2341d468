"""Good plans that differ from each other, and their children: a memetic algorithm.

One plan has the best path over this hill and another over that one, and an anneal seldom finds
both. Crossing takes some paths from each. A plan that joins displaces a poor member, or a poorer
one on the same ground.
"""

from typing import NamedTuple

import numpy as np

from .._kernels._rows import Floats
from ._grounds import grounds_of
from ._team import Places
from ._walk import Walked, Walker, merit

_SIZE = 10
# A copy of a better member counts for this share less. That fades to nothing at this distance.
_CROWDING, _FAR = 0.03, 0.15
_DRAFTS = 4  # of a child
_UNLIKE = -2  # Below any cosine, for paths that cannot stand in for each other.


class _Member(NamedTuple):
    found: Walked
    grounds: Floats  # of each path


class Population:
    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._members: list[_Member] = []
        self._distances = np.zeros((0, 0))
        self.upkeep = 0.0  # the work of comparing plans, so far
        self.crossing_work = _DRAFTS * walker.work

    def __len__(self) -> int:
        return len(self._members)

    def _likeness(self, grounds: Floats, others: Floats) -> Floats:
        """The cosine of each path of one plan with each path of the other."""
        roles = self._walker.team.roles
        return np.where(roles[:, None] == roles, np.einsum("ik,jk", grounds, others), _UNLIKE)

    def _distance(self, grounds: Floats, others: Floats) -> float:
        """The mean, over the paths of both plans, of the distance to the other's nearest."""
        likeness = self._likeness(grounds, others)
        return float(1 - (likeness.max(axis=0) + likeness.max(axis=1)).mean() / 2)

    def add(self, found: Walked) -> None:
        members, team = self._members, self._walker.team
        values = [each.found.value for each in members]
        is_poor = len(members) == _SIZE and found.value < (1 - _CROWDING) * min(values)
        if not found.is_legal or found.value in values or is_poor:
            return
        grounds = grounds_of(team, found.plan)
        self._walker.meter.spend(work := 200_000 + 200 * found.plan.size + 5000 * team.size**2)
        self.upkeep += work
        members.append(_Member(found, grounds))
        self._distances = np.pad(self._distances, (0, 1))
        distances = [self._distance(grounds, each.grounds) for each in members]
        self._distances[-1] = self._distances[:, -1] = distances
        if len(members) > _SIZE:
            self._drop_one()

    def _drop_one(self) -> None:
        values = np.array([each.found.value for each in self._members])
        to_better = np.where(values > values[:, None], self._distances, _FAR).min(axis=1)
        worst = int(np.argmin(values * (1 - _CROWDING * (1 - to_better / _FAR))))
        del self._members[worst]
        self._distances = np.delete(np.delete(self._distances, worst, 0), worst, 1)

    def _any_good(self) -> _Member:
        """The better of two."""
        pair = self._walker.meter.random.integers(len(self), size=2)
        return max((self._members[each] for each in pair), key=lambda each: each.found.value)

    def any_parent(self) -> Walked:
        return self._any_good().found

    def crossed(self) -> Places:
        """The best of a few drafts, and not a member if that can be helped. It takes two."""
        parent = self._any_good()
        others = [each for each in self._members if each is not parent]
        donors = self._walker.meter.random.integers(len(others), size=_DRAFTS)
        drafts = (self._with_paths_of(parent, others[each]) for each in donors)
        known = {each.found.value for each in self._members}
        walks = map(self._walker.finish, drafts)
        return max(walks, key=lambda each: (each.value not in known, merit(each))).plan

    def _with_paths_of(self, parent: _Member, donor: _Member) -> Places:
        """Up to half of the donor's paths each replace the parent's that is most like it."""
        random, plan = self._walker.meter.random, parent.found.plan.copy()
        likeness = self._likeness(donor.grounds, parent.grounds)
        for given in random.permutation(len(plan))[: 1 + random.integers(len(plan) // 2)]:
            replaced = likeness[given].argmax()
            plan[replaced, 1:], likeness[:, replaced] = donor.found.plan[given, 1:], _UNLIKE
        return plan
