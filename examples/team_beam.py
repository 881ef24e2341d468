"""A heuristic for teams: a narrow beam search that judges each move by random ways to finish.

copwin solve examples/variants/apart.yaml --method examples/team_beam.py:solve
"""

import numpy as np

from copwin.problem import PartialPlan, plan_paths, score_many


def children(plan):
    who = plan.waiting[0]
    return [plan.after(who, move) for move in plan.moves(who)]


def finished(plan, random):
    """The states of a plan whose other moves are drawn at random, and mostly by their gains."""
    while plan.waiting and len(moves := plan.moves(who := plan.waiting[0])):
        luck = random.random(len(moves))
        plan = plan.after(who, moves[((plan.gains(who) + 1e-9) * luck).argmax()])
    return plan.states  # At a dead end some are still -1, which makes the plan illegal.


def solve(problem, *, seed=0, width=3, tries=4):
    random, beam, best = np.random.default_rng(seed), [PartialPlan(problem)], -1
    while beam[0].waiting and (beam := [child for plan in beam for child in children(plan)]):
        plans = [finished(plan, random) for plan in beam for _ in range(tries)]
        values = score_many(problem, plans, illegal=-1)
        if values.max() > best:
            best = values.max()
            yield plan_paths(problem, plans[values.argmax()])
        promise = values.reshape(len(beam), tries).max(axis=1)
        beam = [beam[index] for index in np.argsort(-promise)[:width]]
