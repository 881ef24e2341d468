"""Expanding squares, the pattern that searchers fly, as routes for a walk to follow.

On a lattice a move in one direction always adds the same number to the row. Elsewhere these routes
are not legal, and the walk falls back on greed.
"""

import numpy as np

from ._team import NOWHERE, Places, Team


def spirals(team: Team, way: Places, turns: list[int], centres: list[int]) -> Places | None:
    """Each searcher follows `way` to its column in `turns`, and spirals out from its centre.

    Searchers who share a centre take lanes side by side.
    """
    route, moves, looks = way.copy(), team.moves, team.looks
    for who, (centre, turn) in enumerate(zip(centres, turns, strict=True)):
        if turn == team.horizon:
            continue
        offsets = np.abs(moves.to[moves.start[centre] : moves.start[centre + 1]] - np.int64(centre))
        if not (offsets > 1).any():
            return None
        down = int(np.median(offsets[offsets > 1]))
        seen = looks.index[looks.start[centre] : looks.start[centre + 1]]
        lane = 1 + round(int(np.ptp(seen)) / down) if len(seen) else 1
        outward, pitch = lane * centres[:who].count(centre), lane * centres.count(centre)
        steps = team.horizon - turn
        legs = np.arange(2 * int(steps**0.5) + 2)
        lengths = pitch * (1 + legs // 2) + outward * np.where(legs, 2, 1)
        headings = np.array([1, down, -1, -down])[legs % 4]
        walked = np.repeat([-down, *headings], np.minimum([outward, *lengths], steps))[:steps]
        rows = centre + walked.cumsum()
        route[who, turn + 1 :] = np.where((rows >= 0) & (rows < team.rows), rows, NOWHERE)
    return route
