"""A solve's problem as kernels read it, made once for the improver and the quick bound."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from .._meter import Meter
from ._target import Target, cropped, states_that_matter
from ._team import Places, Team


class Setting(NamedTuple):
    team: Team
    states: Places  # those of the target that a search can meet
    target: Target


_SETTINGS: WeakKeyDictionary[Meter, Setting] = WeakKeyDictionary()


def setting_of(meter: Meter) -> Setting:
    if meter not in _SETTINGS:
        team = Team(meter.core)
        states = states_that_matter(meter.core, team)
        _SETTINGS[meter] = Setting(team, states, cropped(meter.core, states))
        meter.work += 500_000 + 60 * (len(states) + len(team.reach))
    return _SETTINGS[meter]
