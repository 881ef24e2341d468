"""Where the mass will be: longest paths through the gains of a target that nobody searches for."""

import numpy as np

from ..._jit import as_int, kernel
from .._kernels._rows import Floats, Rows
from .._meter import CHUNK_WORK
from ._target import Target, in_sight, move_in_place, worth_at
from ._team import NOWHERE, Moves, Places
from ._walk import Lookahead, Walker


def first_gains(walker: Walker) -> Floats:
    """The mass in sight from each row in reach, at the first step."""
    team, target = walker.team, walker.target
    gains = Lookahead(team.reach, np.empty((1, len(team.reach)), np.float32))
    plain = target._replace(still=True, visibility=np.ones(1), reward=np.ones(1))
    _fill_gains(team.looks, plain, team.reach, gains, target.prior, target.prior, 0, 1)
    walker.meter.spend(len(team.reach) * (walker.look_work + 20))
    return gains.ahead[0].astype(float)


def outlook_cost(walker: Walker) -> tuple[float, float]:
    """The work and the bytes of `outlook_of`."""
    team = walker.team
    cells = team.horizon * len(team.reach)
    return walker.work + cells * (walker.look_work + len(team.moves.to) / team.rows), 4 * cells


def outlook_of(walker: Walker) -> Lookahead | None:
    """None if a limit is reached first."""
    meter, team, target = walker.meter, walker.team, walker.target
    column = np.full(team.rows, NOWHERE, np.int32)
    column[team.reach] = np.arange(len(team.reach))
    lookahead = Lookahead(column, np.empty((team.horizon, len(team.reach)), np.float32))
    mass, spare = target.prior.copy(), np.empty_like(target.prior)
    later = np.full((2, team.rows), -np.inf)
    step_work = outlook_cost(walker)[0] / team.horizon / 2
    stride = max(1, int(CHUNK_WORK / step_work))
    stretches = [(t, min(t + stride, team.horizon)) for t in range(0, team.horizon, stride)]
    for first, last in stretches:
        _fill_gains(team.looks, target, team.reach, lookahead, mass, spare, first, last)
        meter.spend(int(step_work * (last - first)))
        if meter.must_stop():
            return None
    for first, last in reversed(stretches):
        _look_ahead(team.moves, team.reach, lookahead, later, first, last)
        meter.spend(int(step_work * (last - first)))
        if meter.must_stop():
            return None
    return lookahead


@kernel
def _fill_gains(
    looks: Rows,
    target: Target,
    reach: Places,
    lookahead: Lookahead,
    mass: Floats,
    spare: Floats,
    first: int,
    last: int,
) -> None:
    for step in range(first, last):
        worth = worth_at(target, step)
        for column in range(len(reach)):
            gain = in_sight(looks, target.occupants, mass, step, as_int(reach[column]))
            lookahead.ahead[step, column] = worth * gain
        if not target.still:
            move_in_place(target, step, mass, spare)


@kernel
def _look_ahead(
    moves: Moves, reach: Places, lookahead: Lookahead, later: Floats, first: int, last: int
) -> None:
    """Turn gains into longest paths, backwards. `later` is by row, and counts the next gain."""
    for step in range(last - 1, first - 1, -1):
        ahead, final = lookahead.ahead[step], step == len(lookahead.ahead) - 1
        now, following = later[step % 2], later[1 - step % 2]
        for column in range(len(reach)):
            row = reach[column]
            best = 0.0 if final and moves.ends[row] else -np.inf
            for entry in range(moves.start[row], moves.start[row + 1]):
                best = max(best, following[moves.to[entry]])
            ahead[column], now[row] = best, best + ahead[column]
