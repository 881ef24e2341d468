"""Version 2 of the exported file, read as docs/programs.md says and by nothing else."""

import json
import sys
from itertools import combinations, product

import numpy as np
import pytest
from general_oracle import variant_mixes

from copwin import InputError, Problem, solve
from copwin.search import program_method, write_json
from copwin.study.search._solve import solve_instance

KEYS = {"start": 0, "prior": {1: 1}, "pod": 0.5, "motion": {"stay": 1}, "horizon": 2}
LATE = Problem("path:3", **KEYS, ready=2)
FIRST_PATH = """
import json, sys
problem = json.load(open(sys.argv[1]))["problem"]
kind, path = problem["kinds"][0], [0]
for _ in range(problem["horizon"]):
    path.append(kind["moves"][path[-1]][-1])
print(json.dumps({"path": path[1:]}))
"""


def walks(data, searcher):
    """Each legal path, after its start."""
    kind, found = data["kinds"][searcher["kind"]], [[start] for start in searcher["starts"]]
    for _ in range(data["horizon"]):
        found = [[*walk, state] for walk in found for state in kind["moves"][walk[-1]]]
    done = searcher["done"]
    return [walk for walk in found if walk[-1] in kind["ends"] and walk[1 : len(done) + 1] == done]


def value(data, plan):
    kinds = [data["kinds"][searcher["kind"]] for searcher in data["searchers"]]
    mass, total = np.array(data["prior"]), 0
    for t in range(data["horizon"]):
        team = list(zip(kinds, plan, strict=True))
        moves = [(kind["leaves"][walk[t]], kind["searches"][walk[t + 1]]) for kind, walk in team]
        for (a, b), (c, d) in combinations(moves, 2) if data["apart"] else ():
            if b == d != -1 or ((a, b) == (d, c) and -1 not in (a, b)):
                return -np.inf
        spots = np.array(data["places"][t] if data["places"] else range(len(mass)))
        for spot, chance in (pair for kind, walk in team for pair in kind["looks"][walk[t + 1]]):
            found = mass * (spots == spot) * chance * data["visibility"][t]
            mass, total = mass - found, total + data["reward"][t] * found.sum()
        moved = np.zeros(len(mass))
        for r, row in enumerate(data["motions"][t % len(data["motions"])]):
            for s, chance in row:
                moved[s] += mass[r] * chance
        mass = moved
    return total


def test_the_file_has_the_same_optimum_as_the_keys(tmp_path):
    for seed, _, problem, _, values in variant_mixes(150):
        if values.size <= 60:
            write_json(problem, file := tmp_path / "p.json", 2)
            data = json.loads(file.read_text("ascii"))["problem"]
            plans = product(*(walks(data, searcher) for searcher in data["searchers"]))
            assert max(value(data, plan) for plan in plans) == pytest.approx(values.max()), seed


def test_the_version_is_the_oldest_that_fits(tmp_path):
    write_json(Problem("path:3", **KEYS, radius=1), file := tmp_path / "p.json")
    assert json.loads(file.read_text("ascii"))["format_version"] == 1
    write_json(LATE, file)
    assert list(json.loads(file.read_text("ascii"))) == ["format_version", "problem"]
    with pytest.raises(
        InputError, match="version 1 of the format cannot state a problem with ready"
    ):
        write_json(LATE, file, 1)


def program(code, placeholder):
    return program_method([sys.executable, "-S", "-c", code, placeholder], {})


def test_only_a_program_that_asks_for_version_2_gets_a_variant():
    assert solve(LATE, method=program(FIRST_PATH, "{problem_v2}")).path == (None, 1)
    row = solve_instance(LATE, program(FIRST_PATH, "{problem}"), {}, {"time_limit": 60})
    assert (row["status"], "with ready" in row["error"]) == ("refused", True)


def test_vertices_do_not_pass_for_states():
    free = Problem("path:3", **KEYS, endurance=1)
    with pytest.raises(InputError, match="step 2: no move leads to the state 1"):
        solve(free, method=program("""print('{"path": [null, 1]}')""", "{problem_v2}"))
