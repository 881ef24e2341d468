"""A solve's problem as kernels read it, made once for the improver and the quick bound."""

from typing import NamedTuple

from .._meter import Meter
from ._target import Target, cropped, states_that_matter
from ._team import Places, Team


class Setting(NamedTuple):
    team: Team
    states: Places  # those of the target that a search can meet
    target: Target


def setting_of(meter: Meter) -> Setting:
    return meter.shared(_new_setting)


def _new_setting(meter: Meter) -> Setting:
    team = Team(meter.core)
    states = states_that_matter(meter.core, team)
    meter.spend(500_000 + 60 * (len(states) + len(team.reach)))
    return Setting(team, states, cropped(meter.core, states))
