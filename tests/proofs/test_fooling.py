"""Tries to make the checker give a bound below the enumerated optimum."""

from collections import Counter
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from functools import cache
from math import inf, nan
from random import Random
from zipfile import ZipFile

import networkx as nx
import numpy as np
import pytest
from general_oracle import enumerated, mixed_keys, variant_keys
from proof_harness import outcome, plain_checker, read_proof, write_proof

import copwin.verify
from copwin import Problem
from copwin.search import _branch, _sweep
from copwin.search._baselines import offer_first_plan
from copwin.search._foreign import problem_json
from copwin.search._kernels._watch import Watch
from copwin.search._meter import Limits, Meter
from copwin.search._proof_file import ProofFile
from copwin.search._sweep import _effort, _pass, _symmetry

PLAIN = plain_checker()
NUMBERS = [0, 1, 2, 3, 4, 5, 63, 64, 127, 128, 255, 256, 2**31, 2**32, 2**35 - 1, 2**35, 2**70]
VALUES = [nan, inf, -inf, -1, -0.5, 0, 1e-300, 0.5, 1, 2, 1e300, 2**63, None, True, "1", [], {}]


def optimum_of(export):
    """By enumeration, for one searcher on the classic problem."""
    (kind,), (searcher,), size = export["kinds"], export["searchers"], len(export["prior"])
    legal, motion, pod = np.zeros((size, size), bool), np.zeros((size, size)), np.zeros(size)
    for vertex in range(size):
        legal[vertex, kind["moves"][vertex]] = True
        pod[vertex] = sum(chance for _, chance in kind["looks"][vertex])
        for other, chance in export["motions"][0][vertex]:
            motion[vertex, other] = chance
    here = np.array(searcher["starts"])
    masses, values = np.tile(export["prior"], (len(here), 1)), np.zeros(len(here))
    for _ in range(export["horizon"]):
        rows, here = np.nonzero(legal[here])
        masses, every = masses[rows], np.arange(len(rows))
        values = values[rows] + pod[here] * masses[every, here]
        masses[every, here] *= 1 - pod[here]
        masses = masses @ motion
    return values.max()


@cache
def lone_case(seed):
    random = Random(seed)
    problem = Problem(
        random.choice(["grid:3x3", "cycle:8", "petersen", "grid:2x4", "path:7"]),
        start=random.randrange(7),
        prior=random.choice([{4: 1}, {0: 1, 4: 2}, {1: 1, 3: 1, 6: 1}]),
        pod=random.choice([0.3, 0.6, 0.9]),
        motion={"stay": random.choice([0.3, 0.6, 0.9])},
        horizon=7,
    )
    return problem, optimum_of(problem_json(problem))


@cache
def team_case(seed):
    """The next mix of keys, from a seed on, on which the greedy plan falls short."""
    for each in range(100 * seed, 100 * seed + 10_000):
        if case := enumerated(each, [mixed_keys, variant_keys][seed % 2]):
            offer_first_plan(meter := Meter(case[1], Limits()))
            if meter.plan is not None and meter.value < case[3].max() - 1e-4:
                return case[1], case[3].max()


def _apart_keys(seed):
    random, team = Random(seed), [{"start": [0]}, {"start": [3]}]
    prior = [random.random() ** 4 for _ in range(6)]
    keys = {"prior": np.divide(prior, sum(prior)), "pod": np.full(6, 0.6), "motion": np.eye(6)}
    return {"graph": nx.cycle_graph(6), "searchers": team, "apart": True, "horizon": 3, **keys}


def apart_case(seed):
    _, problem, _, values = enumerated(seed, _apart_keys)
    return problem, values.max()


def prove(problem, file, method, spoil=lambda solver: None):
    """An exact search from the greedy plan, with no heuristic to find what it cuts off."""
    meter = Meter(problem, Limits())
    meter.proof = ProofFile(problem.core, file)
    offer_first_plan(meter)
    with closing(meter.proof):
        if method == "branch":
            spoil(solver := _branch.Branching(meter))
            solver.run(inf)
        else:
            watch = Watch(meter)
            solver = _sweep._Sweep(watch, _sweep.crop(watch), 1, 1e8)
            solver.polisher.catch_up = lambda scale: None
            solver.add_symmetries()
            if method == "sweep":
                solver.add_cuts()
            spoil(solver)
            solver.new_pass(10**6).run(solver.root)
        return meter.proof.finish(meter.plan, meter.value)


def low_lines(solver, _):
    lines = solver.effort.lines
    solver.effort = replace(solver.effort, lines=lines._replace(constant=0.7 * lines.constant))


def low_dmean(solver, _):
    solver.model.moves.weight[:] *= 0.7


def lenient_dominance(solver, patch):
    rule = _pass.Rule
    patch.setattr(_pass, "Rule", lambda rounds, *_: rule(rounds, -0.05, 0))


def false_symmetry(solver, _):
    images = np.array(
        [np.roll(np.arange(len(solver.model.pod), dtype=np.uint32), k) for k in (0, 1)]
    )
    solver.effort = replace(solver.effort, symmetries=_symmetry._symmetries(images))
    solver.meter.proof.symmetries = [(images[1].tolist(),) * 2]


def forgotten_moves(solver, patch):
    patch.setattr(_effort.Effort, "width_at", lambda *_, **__: 1)
    patch.setattr(_pass.Pass, "_dropped", property(lambda _: -inf, lambda *_: None), raising=False)


def lost_mass(solver, _):
    solver.model.incoming.weight[:] *= 0.9


def low_cuts(solver, _):
    solver._workers.layout = solver._workers.layout._replace(rounding=-0.03)
    solver._workers.choose_cuts(cyclic=False)


def large_discounts(solver, _):
    solver._workers.lines = solver._workers.lines._replace(top_chance=1.0)


def little_findable(solver, _):
    solver.network.outgoing.weight[:] *= -10


def dropped_nodes(solver, _):
    solver._workers.trees[0].alive[0, solver.network.first_node[-2] :: 2] = False


def false_clashes(solver, _):
    if solver.network.claims is not None:
        solver.network.claims[:, 0] //= 2


BREAKS = {
    low_lines: ("sweep", lone_case),
    low_dmean: ("dominance", lone_case),
    lenient_dominance: ("dominance", lone_case),
    false_symmetry: ("dominance", lone_case),
    forgotten_moves: ("dominance", lone_case),
    lost_mass: ("dominance", lone_case),
    low_cuts: ("branch", team_case),
    large_discounts: ("branch", lone_case),
    little_findable: ("branch", lone_case),
    dropped_nodes: ("branch", team_case),
    false_clashes: ("branch", apart_case),
}


def is_refused(checker, export, file, optimum):
    verdict = outcome(checker, export, file)
    assert isinstance(verdict, str) or verdict.value - 1e-12 <= optimum <= verdict.upper_bound
    return isinstance(verdict, str)


@pytest.mark.parametrize("seeds", [12, pytest.param(100, marks=pytest.mark.adversary)])
@pytest.mark.parametrize("spoil", BREAKS)
def test_a_broken_solver_proves_false_optima_and_none_checks(spoil, seeds, tmp_path, monkeypatch):
    (method, make), file, false = BREAKS[spoil], tmp_path / "a.proof", 0
    for seed in range(seeds):
        problem, optimum = make(seed)
        with monkeypatch.context() as patch:
            goal = prove(problem, file, method, lambda solver, patch=patch: spoil(solver, patch))
        is_refused(copwin.verify, problem_json(problem), file, optimum)
        false += goal < optimum - 1e-8
    assert false


def alter_steps(random, states):
    at, other = random.randrange(len(states)), random.randrange(len(states))
    state = states[at]
    part = random.choice(state)
    place = random.randrange(len(part))
    match random.randrange(9):
        case 0:
            del states[at : at + (len(states) > 1)]
        case 1:
            states.insert(other, deepcopy(state))
        case 2:
            states[at], states[other] = states[other], state
        case 3:
            state.insert(random.randint(1, len(state)), list(random.choice(states[other])))
        case 4:
            state[1:] = deepcopy(states[other][1:])
        case 5:
            part[place] = random.choice(NUMBERS)
        case 6:
            part[place] = max(0, part[place] + random.choice([-2, -1, 1, 2]))
        case 7:
            part.insert(place, random.choice(NUMBERS))
        case 8:
            random.shuffle(state)


def alter_claim(random, claim):
    part, key = claim, random.choice(list(claim))
    while isinstance(part[key], list) and part[key] and random.random() < 0.8:
        part, key = part[key], random.randrange(len(part[key]))
    part[key] = random.choice(VALUES)


def alter_problem(random, export):
    """Make it slightly different, mostly so that its optimum rises."""
    (kind,), vertex = export["kinds"], random.randrange(len(export["prior"]))
    match random.randrange(5):
        case 0:
            export["prior"][vertex] += random.choice([1e-7, 1e-4, 0.1])
        case 1:
            kind["looks"][vertex] = [
                (vertex, kind["looks"][vertex][0][1] + random.choice([1e-6, 0.05]))
            ]
        case 2:
            kind["moves"][vertex] = sorted({*kind["moves"][vertex], random.randrange(7)})
        case 3:
            export["motions"][0][vertex] = [(vertex, 1.0)]
        case 4:
            export["searchers"][0]["starts"] = [vertex]


def alter_bytes(random, data):
    data = bytearray(data)
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(data) + 1)
        data[at : at + random.choice([0, 1, 1, 1, 9])] = random.randbytes(
            random.choice([0, 1, 1, 4])
        )
    return bytes(data)


@pytest.mark.parametrize("proofs", [8, pytest.param(200, marks=pytest.mark.adversary)])
def test_no_altered_proof_gives_a_bound_below_the_optimum(proofs, tmp_path):
    """Fifty tries for each proof. Most lower the goal too, since any bound above is just true."""
    file, refusals = tmp_path / "a.proof", Counter()
    for seed in range(proofs):
        problem, optimum = (team_case if seed % 4 == 3 else lone_case)(seed)
        prove(problem, file, ["sweep", "dominance", "branch", "branch"][seed % 4])
        true, random = (problem_json(problem), *read_proof(file)), Random(seed)
        assert not is_refused(copwin.verify, true[0], file, optimum)
        for attempt in range(50):
            (export, claim, states), best, kind = deepcopy(true), optimum, attempt % 10
            if kind == 0 and seed % 4 < 3:
                alter_problem(random, export)
                best = optimum_of(export)
            elif random.random() < 0.8:
                claim["goal"] = optimum * (1 - 10 ** random.uniform(-8, -1))
            if kind == 1:
                alter_claim(random, claim)
            for _ in range(random.randint(1, 3) if kind > 3 else 0):
                alter_steps(random, states)
            write_proof(file, claim, states)
            if kind == 2:  # The steps' bytes, under a checksum that fits them.
                with ZipFile(file) as archive:
                    steps = archive.read("steps")
                write_proof(file, claim, alter_bytes(random, steps))
            if kind == 3:
                file.write_bytes(alter_bytes(random, file.read_bytes()))
            checker = PLAIN if attempt % 11 == 0 else copwin.verify
            refusals[is_refused(checker, export, file, best)] += 1
    assert refusals[True] > 30 * proofs
    assert refusals[False] > proofs
