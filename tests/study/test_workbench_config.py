"""Any axis, whole problem files, and any solver, from the config to the rows."""

import json
import logging
import re
import shutil
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
import yaml

from copwin import InputError, read_problem, score
from copwin.experiment._batch import run_batch
from copwin.experiment._config_files import read_config
from copwin.experiment._runs import FORMAT_VERSION
from copwin.experiment._writing import write_json
from copwin.problem import build_problem
from copwin.search import METHODS, Method
from copwin.study import Config, Results, search
from copwin.study.search._solve import solve_instance

BASE = {"name": "g", "graph": "grid:4x4", "start": 0, "prior": {10: 1}}
SMALL = {"graphs": [BASE], "pod": [0.6], "rho": [0.6], "horizon": [4], "solvers": ["greedy"]}
KEYS = {"graph": "grid:4x4", "start": 0, "prior": {10: 1}, "pod": 0.6, "horizon": 4}
KEYS |= {"motion": {"stay": 0.6}}
PLUG_INS = """
def stay(problem, *, seed, time_limit, claim=None):
    return {"path": [0] * problem.horizon, "upper_bound": claim}

def bound(problem, mass, vertex, searches_left):
    return 1.0

def loose(problem, seed, time_limit, cooling=0.9):
    return [0] * problem.horizon
"""
VALUES = {
    "graph": "king:4x4",
    "start": [0, 5],
    "prior": "uniform",
    "pod": [0.5] * 15 + [0.1],
    "motion": {"steps": [{"stay": 1}, {"stay": 0.2}], "cycle": True},
    "horizon": 6,
    "end": 0,
    "wait": False,
    "radius": 1,
    "sees": [[5, 10, 0.5]],
    "travel": [[0, 1, 1], [0, 4, 2]],
    "visibility": [1, 0.2, 0.5, 1],
    "reward": [4, 3, 2, 1],
    "done": [[1, 2]],
    "searchers": [{"start": 0}, {"start": 15, "pod": 0.3}],
    "modes": {"open": {"switch": {"hid": 0.5}}, "hid": {"seen": 0.2, "motion": {"stay": 1}}},
    "seen": {"hid": 0.5},
    "ready": 2,
    "endurance": 2,
    "open_end": True,
    "turn": 45,
    "closed": [[5, 2, 3]],
    "apart": True,
}
# What a key needs beside it to have any effect.
BESIDE = {
    "seen": {"modes": VALUES["modes"]},
    "open_end": {"end": 0, "endurance": 3},
}


@pytest.fixture
def small(configure, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(PLUG_INS)
    return lambda **changes: configure(**SMALL | changes)


def made(config):
    """The results folder, as the workflow would fill it."""
    config.check()
    results, version = Results(), {"format_version": FORMAT_VERSION}
    runs = [run for batch in search.batches(config.search) for run in batch.runs]
    store = results.store("search")
    run_batch({run.key: run for run in runs}, store)
    records = [asdict(store.load(run.key)) | {"labels": run.labels} for run in runs]
    write_json(results.records_file("search"), version | {"records": records})
    write_json(results.provenance_file, version | {"config": config.model_dump(mode="json")})
    search.write_instances(
        results, {i.file_name: i.problem for i in search.instances(config.search)}
    )
    return results


def table(config):
    search.write_tables(results := made(config))
    return pd.read_csv(results.folder / "runs.csv")


@pytest.mark.parametrize("key", VALUES)
def test_a_key_means_the_same_as_an_axis_in_an_entry_and_in_a_file(small, tmp_path, key):
    beside = BESIDE.get(key, {})
    keys = KEYS | beside | {key: VALUES[key]}
    if key == "searchers":
        del keys["start"]
    (tmp_path / "whole.yaml").write_text(yaml.safe_dump(keys, sort_keys=False))
    entry = {"name": "g"} | {name: keys[name] for name in keys if name in (*BASE, *beside, key)}
    for changes in (
        {"axes": {key: [VALUES[key]]}, "graphs": [BASE | beside]},
        {"graphs": [entry]},
        {"graphs": [], "problems": ["*.yaml"]},
    ):
        (row,) = search.load_search(made(small(**changes))).runs.itertuples()
        problem = read_problem(row.instance)
        assert problem.digest == build_problem(keys).digest
        assert score(problem, {"paths": row.paths, "starts": row.starts}) == row.value


def test_a_sweep_width_is_an_axis_in_place_of_the_pod(small, tmp_path):
    np.save(tmp_path / "map.npy", np.ones((4, 4)))
    area = {"file": "map.npy", "bounds": [5e5, 0, 500_400, 400], "crs": 32631}
    entry = BASE | {"name": "g", "graph": {"area": area}}
    config = small(graphs=[entry], axes={"sweep_width": [50, 200]})
    runs = search.load_search(made(config)).runs
    assert runs.sweep_width.tolist() == [50, 200]
    pods = [read_problem(instance).pod[0] for instance in runs.instance]
    assert pods == pytest.approx(1 - np.exp([-0.5, -2]))


def test_a_row_for_each_instance_solver_and_seed_with_readable_axes(small):
    axes = {"start": [0, 5], "end": [None, [0, 1]], "wait": [False]}
    runs = table(small(axes=axes, solvers=["greedy", {"name": "random", "seeds": [7, 3]}]))
    assert runs[["axis_start", "end", "wait"]].drop_duplicates().to_numpy().tolist() == [
        [start, end, False] for start in (0, 5) for end in ("none", "[0, 1]")
    ]
    assert [*zip(runs.solver, runs.seed, strict=True)] == 4 * [
        ("greedy", 0),
        ("random", 7),
        ("random", 3),
    ]
    assert (runs.start == runs.axis_start).all()
    assert runs[runs.solver == "random"].groupby("instance").path.nunique().max() == 2
    assert (
        len(pd.read_csv("results/traces.csv").drop_duplicates(["instance", "solver", "seed"])) == 12
    )


def test_a_named_axis_sets_several_keys_and_a_team_inherits_the_start(small):
    team = {1: {"searchers": [{}], "pod": 0.9}, 2: {"searchers": [{}, {}], "pod": 0.5}}
    runs = table(small(pod=[0.1, 0.2], axes={"team": team}))
    assert runs[["team", "pod", "starts"]].to_numpy().tolist() == [
        [1, 0.9, "[0]"],
        [2, 0.5, "[0, 0]"],
    ]
    assert runs.path.isna().tolist() == [False, True]


def test_values_with_one_label_are_told_apart(small):
    teams = [[{"start": 0}, {"start": start}] for start in (1, 2)]
    runs = table(small(axes={"searchers": teams}))
    assert runs.searchers.tolist() == ["2 searchers #1", "2 searchers #2"]


def test_files_at_any_depth_move_with_their_problem_and_results_outlive_them(small, tmp_path):
    files = {
        "data/edges.csv": "from,to\na,sees.csv\nsees.csv,c\n",
        "data/pod.csv": "vertex,pod\na,0.1\nsees.csv,0.2\nc,0.3\n",
        "sees.csv": "from,vertex,factor\na,c,0.5\n",
        "data/tracks.csv": "track,step,vertex\n1,1,c\n1,2,a\n",
    }
    member = {"start": "sees.csv", "pod": "data/pod.csv", "sees": "sees.csv"}
    keys = {"graph": {"file": "data/edges.csv"}, "searchers": [member, member], "horizon": 2}
    keys["motion"] = {"tracks": "data/tracks.csv"}
    files |= dict.fromkeys(["p10.yaml", "p9.yaml"], yaml.safe_dump(keys))
    for name, text in files.items():
        (tmp_path / "mine" / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "mine" / name).write_text(text)
    results = made(small(problems=["mine/p*.yaml", "./mine/p9.yaml"], axes={"radius": [1]}))
    assert read_problem("results/instances/p9.yaml").digest == read_problem("mine/p9.yaml").digest
    shutil.rmtree(tmp_path / "mine")
    runs = search.load_search(results).runs
    assert runs[["name", "horizon", "radius"]].to_numpy().tolist() == [
        ["g", 4, 1],
        ["p9", 2, "none"],
        ["p10", 2, "none"],
    ]


def test_budgets_are_inherited_by_kind_or_replaced_whole(small):
    own = {"name": "x", "method": "sweep", "budget": {"time_limit": 2}, "options": {"threads": 2}}
    solvers = ["dmean", "greedy", "milp", own, {"name": "f", "python": "mine.py:stay"}]
    (batch,) = search.batches(small(solvers=solvers).search)
    limits = [run.settings["limits"] for run in batch.runs]
    assert [(each["work_limit"], each["time_limit"]) for each in limits] == [
        (80_000_000, None),
        (3_000_000_000, None),
        (None, 10),
        (None, 2),
        (None, 10),
    ]
    assert batch.threads == 2


@pytest.mark.parametrize(
    ("changes", "extras"),
    [
        ({"solvers": ["copwin", "milp"]}, True),
        ({"solvers": ["dmean", "mean", "sweep"]}, True),
        ({"solvers": ["sweep"], "thesis": True}, True),
        ({"solvers": ["dmean", "milp"]}, False),
        ({"solvers": ["sweep"]}, False),
        ({"solvers": ["copwin"], "axes": {"start": [0]}}, False),
        ({"solvers": ["copwin"], "graphs": [BASE | {"radius": 1}]}, False),
    ],
)
def test_only_a_grid_like_the_thesis_gets_its_extra_runs(small, changes, extras):
    tables = {r.labels["table"] for b in search.batches(small(**changes).search) for r in b.runs}
    assert tables == ({"runs", "cuts", "unbounded"} if extras else {"runs"})


def test_a_solver_that_takes_only_some_instances_has_a_row_that_says_so(small, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("copwin"), "propagate", True)
    runs = table(small(axes={"radius": [0, 1]}, solvers=["mean"]))
    assert runs.status.tolist() == ["optimal", "refused"]
    assert "cannot solve a problem with radius" in runs.error[1]
    assert "1 of 2 instances" in caplog.text


def test_a_claim_is_no_proof_and_is_checked_against_other_runs(small):
    claims = [
        {"name": f"c{claim}", "python": "mine.py:stay", "options": {"claim": claim}}
        for claim in (0.0, 0.9)
    ]
    runs = table(small(graphs=[BASE | {"prior": {5: 1}}], solvers=[*claims, "greedy"]))[:2]
    assert runs.status.tolist() == ["limit", "limit"]
    assert runs.claimed_bound.tolist() == [0.0, 0.9]
    assert runs[["upper_bound", "work"]].isna().all(axis=None)
    assert runs.error.notna().tolist() == [True, False]
    search.refuse_contradictions(Results())
    with pytest.raises(InputError, match=r"wrong: 1\."):
        search.refuse_false_claims(Results())


@pytest.mark.parametrize(
    ("plan", "message"),
    [([0, 0, 0, 0], r"says that its plan is worth 0\.9"), ([1, 2, 3, 15], "step 4")],
)
def test_our_own_methods_do_not_mark_their_own_work(monkeypatch, plan, message):
    monkeypatch.setitem(METHODS, "vain", Method(search=lambda meter: meter.offer(0.9, plan)))
    with pytest.raises(InputError, match=message):
        solve_instance(build_problem(KEYS), "vain", {}, {})


def test_editing_a_listed_file_or_a_script_changes_only_that_solvers_keys(small, tmp_path):
    (tmp_path / "data.txt").write_text("1")
    (tmp_path / "run.sh").write_text("echo")
    solver = {"name": "p", "command": ["sh", "run.sh", "{problem}"], "files": ["data.txt"]}

    def keys():
        return [run.key for run in search.batches(small(solvers=[solver, "greedy"]).search)[0].runs]

    seen = [keys()]
    for name in "data.txt", "run.sh":
        (tmp_path / name).write_text("2")
        seen.append(keys())
    assert [len(set(column)) for column in zip(*seen, strict=True)] == [3, 1]


def test_options_are_numbers_whatever_their_names(tmp_path):
    (tmp_path / "c.yaml").write_text("options: {start: 0.10, end: 1e-3}\ncommand: [x, 010]")
    config = read_config([tmp_path / "c.yaml"], names=Config.NAME_KEYS)
    assert config == {"options": {"start": 0.1, "end": 0.001}, "command": ["x", "010"]}


def mine(**keys):
    return {"solvers": [{"name": "mine", **keys}]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"solvers": ["mine.py:stay"]}, "mine.py:stay is no bound"),
        ({"solvers": ["mine.py:loose"]}, "mine.py:loose is no bound"),
        (mine(python="mine.py:bound"), "a bound or an order goes under `bound`"),
        (mine(python="mine.py:stay", options={"clam": 1}), "unexpected keyword argument 'clam'"),
        (mine(python="mine.py:stay", options={"seed": 1}), "seed cannot be an option"),
        (mine(python="mine.py:stay", method="sweep"), "give method or python, not both"),
        (mine(python="mine.py:stay", budget={"work_limit": 5}), "set a time_limit"),
        (mine(python="mine.py:stay", files=["absent.txt"]), "absent.txt: No such file"),
        (mine(method="mine.py:stay"), "goes under `python`"),
        (mine(method="swep"), "did you mean 'sweep'"),
        (mine(method="sweep", options={"thread": 2}), "no option 'thread'"),
        (mine(method="sweep", options={"threads": 0}), "threads must be"),
        (mine(method="sweep", bound="dmean"), "only the method dfs"),
        (mine(method="random", seeds=[1, 1]), "1 is listed twice"),
        (mine(command=["./absent"]), "no program './absent'"),
        (mine(command=["sh", "{problme}"]), "did you mean {problem}"),
        (mine(command=["sh"], options={"heat": 1}), "put {heat} in the command"),
        ({"compare": [["greedy", "gredy"]]}, "no solver is named 'gredy'"),
        ({"axes": {"strat": [0]}}, "did you mean 'start'"),
        ({"axes": {"start": 0}}, "start: give a list"),
        ({"axes": {"start": [0, 99]}}, "search.graphs.0 (g, start 99): start"),
        ({"axes": {"rho": [1], "motion": [{"stay": 1}]}}, "both set `motion`"),
        (
            {"axes": {"radius": [1]}, "solvers": ["dmean"]},
            "dmean cannot solve a problem with radius",
        ),
        ({"graphs": []}, "there are no instances"),
        ({"problems": ["none/*.yaml"]}, "search.problems.0: no file matches"),
        ({"problems": ["mine.py"]}, "search.problems (mine.py)"),
    ],
)
def test_a_mistake_is_refused_before_any_job(small, changes, message):
    with pytest.raises(InputError, match=re.escape(message)):
        small(**changes).check()


def test_a_warning_names_its_instance_and_is_said_once(small, caplog):
    far = BASE | {"name": "far", "graph": "path:30", "prior": {29: 1}}
    small(graphs=[BASE, far], horizon=[1, 4], pod=[0.3, 0.6]).check()
    assert caplog.messages == [
        "the instance far_pod0.3_rho0.6_T4 and 1 more: start: all of the mass is out of its reach "
        "within 4 steps; lengthen the horizon, or start nearer to the target"
    ]


def test_the_default_config_gets_no_warning(configure, caplog):
    search.check_config(configure(pod=[0.6], rho=[0.6]).search)
    assert not caplog.messages


def test_no_axis_is_kept_that_every_mode_overrides(small):
    entry = BASE | {"modes": {"a": {"motion": {"stay": 1}}}}
    inherits = BASE | {"name": "h", "modes": {"a": {}}}
    config = small(graphs=[entry, inherits], rho=[0.3, 0.6]).search
    assert [instance.name for instance in search.instances(config)] == ["g", "h", "h"]


def test_the_baselines_run_on_variants_and_a_pattern_only_on_a_lattice(small):
    keys = {key: VALUES[key] for key in ("modes", "reward", "apart")} | {"searchers": [{}, {}]}
    graphs = [BASE | keys, BASE | {"name": "ring", "graph": "cycle:12"}]
    solvers = [{"name": "beam", "options": {"width": 5}}, "parallel-sweep", "expanding-square"]
    runs = table(small(graphs=graphs, solvers=solvers))
    assert runs.status.tolist() == ["limit"] * 4 + ["refused"] * 2
    lattice = runs[:3]
    assert lattice.expected_time.tolist() == pytest.approx((5 - lattice.value).tolist())
    by_mode = [sum(json.loads(text).values()) for text in lattice.detection_by_mode]
    assert by_mode == pytest.approx(lattice.detection.tolist())
