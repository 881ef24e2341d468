"""The search problem as a mixed-integer program, solved by HiGHS.

Binary x[t, v] lies on a unit flow through the searcher's moves, b[t, v] is the undetected mass,
and s[t, v] is the mass searched. With m the mass if nothing is searched:

    maximise sum pod s   subject to   s <= b,   s <= m x,   b[t + 1] = (b[t] - pod s[t]) M

Only places that the searcher can reach, and mass that exists and can still be found, get a column.
"""

from typing import Any

import highspy
import numpy as np

from ..problem import Classic, score
from ._baselines import offer_greedy_plan
from ._meter import Meter
from ._method import Method, classic_only


def _useful_places(problem: Classic) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By step and vertex: the unsearched mass, where a search can be, and what mass matters."""
    mass, reached = [problem.prior], [problem.moves[list(problem.starts)].sum(axis=0) > 0]
    for _ in range(problem.horizon - 1):
        mass.append(mass[-1] @ problem.motion)
        reached.append(reached[-1] @ problem.moves)
    matters = [reached[-1]]
    for earlier in reached[-2::-1]:
        matters.insert(0, earlier | (problem.motion @ matters[0] > 0))
    return np.array(mass), np.array(reached), np.array(matters) & (np.array(mass) > 0)


def _build(problem: Classic, highs: highspy.Highs) -> dict:
    mass, reached, matters = _useful_places(problem)
    on_path = {(t, v): highs.addBinary() for t, v in np.argwhere(reached).tolist()}
    highs.addConstr(highs.qsum(x for (t, _), x in on_path.items() if t == 0) == 1)
    entering: dict[tuple[int, int], list] = {place: [] for place in on_path}
    for (t, v), x in on_path.items():
        if t > 0:
            highs.addConstr(highs.qsum(entering[t, v]) == x)
        if t + 1 < problem.horizon:
            flows = {head: highs.addVariable(0, 1) for head in problem.neighbours(v).tolist()}
            highs.addConstr(highs.qsum(flows.values()) == x)
            for head, flow in flows.items():
                entering[t + 1, head].append(flow)
    # Masses are shares of m, which keeps every row's coefficients between 0 and 1.
    arrivals = problem.arrivals
    missed: dict[tuple[int, int], Any] = {}
    for t, v in np.argwhere(matters).tolist():
        share = highs.addVariable(0 if t else 1, 1)
        row = slice(*arrivals.indptr[v : v + 2])
        sources = zip(arrivals.indices[row].tolist(), arrivals.data[row], strict=True)
        if t > 0:
            parts = [(r, chance * mass[t - 1, r] / mass[t, v]) for r, chance in sources]
            highs.addConstr(share == highs.qsum(w * missed[t - 1, r] for r, w in parts if w > 1e-9))
        missed[t, v] = share
        if reached[t, v]:
            searched = highs.addVariable(0, 1, problem.pod[v] * mass[t, v])
            highs.addConstr(searched <= share)
            highs.addConstr(searched <= on_path[t, v])
            missed[t, v] = share - problem.pod[v] * searched
    return on_path


def _solve(meter: Meter) -> bool:
    offer_greedy_plan(meter)
    highs, problem = highspy.Highs(), meter.classic
    highs.silent()
    highs.setOptionValue("threads", 1)
    highs.setOptionValue("time_limit", meter.limits.seconds)
    # At its default tolerance HiGHS can call a wrong value optimal.
    highs.setOptionValue("mip_feasibility_tolerance", 1e-9)
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.setOptionValue("mip_abs_gap", 1e-6)
    on_path = _build(problem, highs)
    highs.maximize()
    solution = highs.getSolution().col_value
    if plan := [v for (_, v), x in on_path.items() if solution[x.index] > 0.5]:
        meter.offer(score(meter.problem, [meter.problem.vertices[v] for v in plan]), plan)
    meter.tighten(highs.getInfo().mip_dual_bound + 1e-6)
    meter.must_stop()
    return highs.getModelStatus() == highspy.HighsModelStatus.kOptimal


MILP = Method(
    search=_solve,
    refusal=classic_only,
    code=("search/_milp.py", "search/_baselines.py"),
    libraries=("highspy", "numpy", "scipy"),
    counts_work=False,
)
