"""Each of the checker's checks refuses a proof made to need it, and none can be taken out."""

import ast
import json
import shutil
import subprocess
import sys
from copy import deepcopy
from itertools import pairwise
from math import inf, nan
from os import environ
from pathlib import Path
from zipfile import ZIP_BZIP2

import pytest
from proof_harness import (
    COVER,
    CUT,
    END,
    FOLDER,
    PATCH,
    SIGNED,
    SOURCES,
    outcome,
    plain_checker,
    read_proof,
    write_proof,
)

import copwin.verify
from copwin import Problem, read_problem
from copwin.search._foreign import problem_json

FIXTURES = Path(__file__).with_name("fixtures")
KEYS = {"prior": {0: 0.2, 2: 0.8}, "pod": 0.5, "motion": {"stay": 1}, "horizon": 2}
PAIR = [{"start": 1}, {"start": 1}]
# Alone, [2, 2] is best with 0.6. The claim is false, and only the root's move to 2 is open.
ALONE = problem_json(Problem("path:3", start=1, **KEYS))
TEAM = problem_json(Problem("path:3", searchers=PAIR, **KEYS))
APART = problem_json(Problem("path:3", searchers=PAIR, apart=True, **KEYS))
FROM_EITHER_END = deepcopy(APART)
FROM_EITHER_END["problem"]["searchers"][0]["starts"] = [0, 2]
CLAIM = {
    "format_version": 1,
    "goal": 0.5,
    "plan": [[1, 2]],
    "lines": [[[0], [1]]],
    "symmetries": [],
}
ROOT, BY_THE_GOAL, MIRROR = [0, END], [COVER, 1, 0], [2, 1, 0]
OF_TWO = {"plan": [[0, 0], [1, 2]], "goal": 0.56}


def changed(*path, to):
    export = part = deepcopy(ALONE)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = to
    return export


def case(fault, steps=(ROOT,), export=ALONE, options=None, **claim):
    steps = steps if isinstance(steps, bytes) else [steps]
    return fault, export, CLAIM | claim, steps, options or {}


# Without its check, each of these would prove the false claim.
FALSE_CLAIMS = [
    case("state 0: a move is neither closed nor continued"),
    case("state 1: a move is neither closed", [ROOT, [1, 0, 0, 2, END], [1, 0, 0, 0, END]]),
    case("there is no root", bytes(4)),
    case("state 2: a plan beats the goal", [ROOT, [1, 0, 0, 2, END], [2, 1, 0, 2, END]]),
    case("state 1: the state is not dominated", [ROOT, [1, 0, 0, 2, *BY_THE_GOAL]], goal=0.59),
    case(
        "a symmetry changes the problem",
        [ROOT, [1, 0, 1, 2, END]],
        symmetries=[[[0, 1, 2], MIRROR]],
    ),
    # The second copy is dominated by the first, and the first's child by the second's.
    case(
        "state 3: its move is dominated",
        [
            *(ROOT, [1, 0, 0, 2, END], [2, 0, 0, 2, SIGNED, 0, 1, 1, 1, 0, 1, 2, END]),
            *([3, 2, 0, 2, END], [4, 1, 0, 2, END]),
        ],
    ),
]
CASES = [
    *FALSE_CLAIMS,
    case("state 0: the state is not dominated", [[0, SIGNED, 1, 0, 1, 2, END]]),
    case("state 2: its move is dominated", [ROOT, [1, 0, 0, 0, *BY_THE_GOAL], [2, 1, 0, 0, END]]),
    case(
        "changes the problem",
        export=changed("kinds", 0, "looks", 0, to=[]),
        symmetries=[[MIRROR] * 2],
    ),
    case("no permutation", symmetries=[[[0, 1, 2], [0, 1]]]),
    case("exceed 1", export=changed("kinds", 0, "looks", 0, to=[[0, 1 + 1e-10]])),
    case("no permutation", symmetries=[[[0, 1, 2], [[0], [1], [2]]]]),
    case("too many rules", [[0, *[PATCH, 0, 0] * 1100, END]], goal=1),
    case("a whole plan has a rule", [ROOT, [1, 0, 0, 0, END], [2, 1, 0, 0, CUT]]),
    case("two starts lead to one state", export=FROM_EITHER_END),
    case("a mixture has no weight", [ROOT, [1, 0, 0, 2, COVER, 0, 0]]),
    case("a rival is not known", [ROOT, [1, 0, 0, 2, COVER, 0, 1, 1, 1, 0]]),
    case(
        "a rival is on other places", [ROOT, [1, 0, 0, 1, END], [2, 0, 0, 2, COVER, 0, 1, 1, 1, 0]]
    ),
    case("COVER comes after another rule", [[0, PATCH, 0, 0, *BY_THE_GOAL]]),
    case("its parent is not known", [ROOT, [1, 7, 0, 2, END]]),
    case(
        "state 3: its parent is not",
        [ROOT, [1, 0, 0, 0, END], [2, 1, 0, 0, END], [3, 2, 0, 0, END]],
    ),
    case("state 2: a move is not legal", [ROOT, [1, 0, 0, 0, END], [2, 1, 0, 2, END]]),
    case("the claim: a move is not legal", plan=[[0, 2]]),
    case("out of range", [ROOT, [1, 0, 0, 3, END]]),
    case("out of range", [ROOT, [1, 0, 1, 2, END]]),
    case("out of range", [[0, CUT, 1, 0, 0, END]]),
    case("out of range", [[0, CUT, 0, 1, 2, 2**14, 0, END]]),
    case("out of range", [[0, PATCH, 0, 1, 3, END]]),
    case("out of range", [[0, COVER, 1, 64, *[0, 0, 0] * 64]]),
    case("out of range", [[0, 5]]),
    case("or cut off", [[0, CUT, 0, 9]]),
    case("memory limit", options={"memory_limit": 1e-7}),
    case("a cut needs more", [[0, CUT, 0, 0, 0, END]], options={"memory_limit": 1e-8}),
    case("another team or horizon", plan=[[2, 2, 2]]),
    case("no permutation", symmetries=[[[0, 0, 2], [0, 1, 2]]]),
    case("a symmetry changes the problem", symmetries=[[[1, 0, 2], [1, 0, 2]]]),
    case(
        "changes the problem",
        export=changed("motions", 0, 0, to=[[1, 1]]),
        symmetries=[[MIRROR] * 2],
    ),
    case("in the middle of a step", [ROOT, [1, 0, 0, 2, *BY_THE_GOAL]], TEAM, **OF_TWO),
    case("SIGNED does not fit", [[0, SIGNED, 1, 0, 0, END]], TEAM, **OF_TWO),
    case(
        "SIGNED does not fit",
        [[0, SIGNED, 1, 0, 0, END]],
        changed("kinds", 0, "looks", 0, to=[[0, 0.5], [1, 0.5]]),
    ),
    case("is out of order", [ROOT, [1, 0, 0, 2, END], [2, 1, 0, 0, END]], TEAM, **OF_TWO),
    case("clashes", [ROOT, [1, 0, 0, 2, END], [2, 1, 0, 2, END]], APART, **OF_TWO),
    case("two searchers clash", export=APART, plan=[[2, 2], [1, 2]]),
    case("two searchers clash", export=APART, plan=[[2, 1], [1, 2]]),
    case("can have no symmetry", export=APART, symmetries=[[MIRROR] * 2], **OF_TWO),
    case("its format version is 2, not 1", format_version=2),
    *(case("goals must be numbers from 0", goal=goal) for goal in (nan, inf, -inf, -0.1)),
    *(case("lines must be whole numbers", lines=[[[0], [m]]]) for m in (nan, inf, 0.5, -2)),
    *(case("must begin with m = 0", lines=[table]) for table in ([[0, 1]], [0, 1], [[]])),
    *(case("must be whole numbers", plan=[[1, each]]) for each in (nan, -1, 1.5, 2**40)),
    case("a block is cut off", b"\x09\0\0\0\0\0"),
    case("absurd size", bytes(2**25)),
    case("not packed by deflate", method=ZIP_BZIP2),
    case("neither 1 nor 2", export=changed("format_version", to=3)),
    case("wrong length", export=changed("horizon", to=3)),
    case("the reward rises", export=changed("reward", to=[1, 2])),
    case("prior must be numbers", export=changed("prior", 0, to=-0.2)),
    case("exceed 1", export=changed("motions", 0, 0, to=[[0, 0.7], [1, 0.7]])),
    case("index twice", export=changed("kinds", 0, "looks", 0, to=[[0, 0.7], [0, 0.7]])),
    case("it lacks 'searchers'", export={k: v for k, v in ALONE.items() if k != "searchers"}),
    case(
        "over 50 million entries",
        export=changed("kinds", 0, "moves", 0, to=[0] * 10**4)
        | {"horizon": 10**4, "reward": [1] * 10**4, "visibility": [1] * 10**4, "places": []},
    ),
]


def result_of(checker, folder, fault, export, claim, steps, options):
    file = write_proof(folder / "case.proof", claim, steps, claim.get("method", 8))
    return outcome(checker, export, file, **options)


@pytest.fixture(scope="module", params=["compiled", "plain"])
def checker(request):
    return copwin.verify if request.param == "compiled" else plain_checker()


def test_each_fault_is_named(checker, tmp_path):
    for each in CASES:
        assert each[0] in result_of(checker, tmp_path, *each)


def test_a_true_claim_needs_no_rules_and_a_worse_plan_is_not_optimal(checker, tmp_path):
    verdict = result_of(checker, tmp_path, *case("", goal=0.6, plan=[[2, 2]]))
    assert verdict == (pytest.approx(0.6), pytest.approx(0.6), "optimal", 1)
    verdict = result_of(checker, tmp_path, *case("", goal=0.6))
    assert verdict == (pytest.approx(0.4), pytest.approx(0.6), "limit", 1)


def test_a_plan_is_not_optimal_just_because_all_are_worth_next_to_nothing(checker, tmp_path):
    faint = changed("visibility", to=[1e-8, 1e-8])
    assert result_of(checker, tmp_path, *case("", export=faint, goal=8e-9)).status == "limit"


def test_a_chain_of_ties_raises_the_bound_link_by_link(tmp_path):
    export = problem_json(read_problem(FIXTURES / "sweep.yaml"))
    claim, states = read_proof(FIXTURES / "sweep.proof")
    at = next(at for at, state in enumerate(states) if at and state[0][3] == 1)
    slot, *move = states[at][0]

    def bound(links):
        """With so many copies of a state, each dominated by the one before."""
        slots = pairwise([slot, *range(10**6, 10**6 + links)])
        ties = [[[own, *move, COVER, 0, 1, 1, rival, 0]] for rival, own in slots]
        file = write_proof(tmp_path / "a.proof", claim, states[: at + 1] + ties + states[at + 1 :])
        return copwin.verify.check(export, file).upper_bound

    rounding = plain_checker().unroll(export).rounding
    assert (bound(60) - bound(10)) / rounding == pytest.approx(50, rel=0.01)


def test_a_state_keeps_no_more_memory_than_it_is_charged(tmp_path, monkeypatch):
    checker, kept = plain_checker(), {}
    monkeypatch.setattr(checker.rules, "states_with", lambda root: kept.update({-1: root}) or kept)
    root = [0, *[CUT, 0, 0, 0] * 100, END]
    steps = [root, [1, 0, 0, 0, *BY_THE_GOAL], [2, 0, 0, 2, END], [3, 2, 0, 2, END]]
    assert "beats the goal" in result_of(checker, tmp_path, *case("", steps))
    for slot in range(3):
        arrays = [each for each in kept[slot] if hasattr(each, "nbytes") and each.ndim]
        assert sum((a if a.base is None else a.base).nbytes for a in arrays) <= kept[slot].size


def test_python_gets_to_see_ctrl_c_within_a_long_block(tmp_path):
    def interrupt(share):
        raise KeyboardInterrupt

    steps = [ROOT, *[[1, 0, 0, 0, END]] * 5000, [1, 0, 0, 3, END]]
    with pytest.raises(KeyboardInterrupt):
        result_of(copwin.verify, tmp_path, *case("", steps, options={"progress": interrupt}))


def _sites(tree):
    """The statements that refuse something, other than those that only pass a refusal on."""
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef) and function.name not in ("require", "expect"):
            for node in ast.walk(function):
                called = getattr(getattr(getattr(node, "value", None), "func", None), "id", None)
                if called in ("require", "expect") or (
                    isinstance(node, ast.Raise) and not node.cause
                ):
                    yield node


SITES = [(name, node.lineno) for name in SOURCES for node in _sites(ast.parse(SOURCES[name]))]


def without_check(name, line):
    lines = SOURCES[name].splitlines()
    (node,) = (each for each in _sites(ast.parse(SOURCES[name])) if each.lineno == line)
    is_refusal = isinstance(node, ast.Raise) and "MemoryError" not in ast.unparse(node)
    stand_in = "return 0" if is_refusal else "pass"
    lines[line - 1 : node.end_lineno] = [" " * node.col_offset + stand_in]
    return plain_checker(**{name: "\n".join(lines)})


def fails(checker, folder, each):
    try:
        return each[0] not in str(result_of(checker, folder, *each))
    except ValueError:
        return True


# Checks that are only a part of a statement, or that refuse nothing by themselves.
PARTS = {
    " and number < end": "",
    "swap or ": "",
    " or net.reached[other] == reached": "",
    "state.moves[:] = BARRED": "pass",
    "int(net.arcs.start[place])] = BARRED": "int(net.arcs.start[place])] += 0",
    "len(state.places) == 1 and ": "",
    " and net.single_looks": "",
    "(state.turn > 0 and arc < earlier[-1]) or ": "",
    " or clashes(net, np.int64(arc), earlier)": "",
    " and states[slot].step < net.horizon": "",
    "slot in states and ": "",
    "_release(proof, states[slot])\n        states": "pass\n        states",
    "for slot in states:": "for slot in []:",
    "(arcs, at, at), ": "",
    "(net.looks, at, on), ": "",
    ", (net.flows, on, on)": "",
    "(nodes, net.width), (cells, net.size)": "[(nodes, net.width)]",
    "in (nodes, net.width), ": "in (cells, net.size), ",
    "(least <= array) & ": "",
    "(array <= most) & ": "",
    "array == np.floor(array)": "True",
    "surplus <= 1e-9 and ": "",
    " and sights.max() <= 1": "",
}


@pytest.mark.adversary
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("part", PARTS)
def test_no_part_of_a_check_can_be_taken_out(part, tmp_path):
    (name,) = (name for name in SOURCES if part in SOURCES[name])
    checker = plain_checker(**{name: SOURCES[name].replace(part, PARTS[part])})
    assert any(fails(checker, tmp_path, each) for each in CASES)


@pytest.mark.adversary
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("name", "line"), SITES)
def test_no_check_can_be_taken_out(name, line, tmp_path):
    checker = without_check(name, line)
    assert any(fails(checker, tmp_path, each) for each in CASES)


@pytest.mark.parametrize(
    "fault", ["neither closed", "no root", "beats the goal", "symmetry changes"]
)
def test_without_its_check_a_false_claim_passes(fault, tmp_path):
    (site,) = (s for s in SITES if fault in SOURCES[s[0]].splitlines()[s[1] - 1])
    each = next(each for each in FALSE_CLAIMS if fault in each[0])
    assert result_of(without_check(*site), tmp_path, *each).upper_bound < 0.51


@pytest.mark.parametrize(
    ("name", "rules"), [("sweep", {SIGNED, PATCH, CUT}), ("branch", {COVER, CUT})]
)
def test_a_stored_proof_still_checks_and_both_ways_agree(name, rules):
    export, file = problem_json(read_problem(FIXTURES / f"{name}.yaml")), FIXTURES / f"{name}.proof"
    claim, states = read_proof(file)
    assert {rule[0] for state in states for rule in state[1:]} == {END, *rules}
    verdict = copwin.verify.check(export, file)
    assert verdict.status == "optimal"
    assert (verdict.upper_bound, verdict.states) == (pytest.approx(claim["goal"]), len(states))
    assert plain_checker().check(export, file) == tuple(map(pytest.approx, verdict))


def test_a_copy_of_the_checker_runs_alone(tmp_path):
    shutil.copytree(FOLDER, tmp_path / "verify", ignore=shutil.ignore_patterns("__pycache__"))
    write_proof(tmp_path / "a.proof", CLAIM | {"goal": 0.6, "plan": [[2, 2]]}, [[ROOT]])
    script = (
        "import json, sys; sys.modules['copwin'] = None; import verify; "
        "print(verify.check(json.loads(sys.argv[1]), 'a.proof').status)"
    )
    command, variables = (
        [sys.executable, "-c", script, json.dumps(ALONE)],
        {"NUMBA_DISABLE_JIT": "1"},
    )
    printed = subprocess.check_output(command, cwd=tmp_path, env=environ | variables, text=True)
    assert printed.strip() == "optimal"


def test_the_checker_stays_short_and_plain():
    texts = [file.read_text("utf-8") for file in FOLDER.glob("*.py")]
    assert sum(len(text.splitlines()) for text in texts) <= 700
    assert not any(word in text for text in texts for word in ("fastmath", "intrinsic"))
