"""Teams, sensors, travel and change over time: what the keys mean, and how they are refused."""

import json
import subprocess
import sys
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from general_oracle import chances, mixes, team_of, value_of

from copwin import InputError, Problem, bounds, read_problem, score, solve
from copwin.problem import referenced_files, steps
from copwin.search import BOUNDS

BASE = {
    "graph": "grid:4x4",
    "start": 0,
    "prior": {10: 1},
    "pod": 0.6,
    "motion": {"stay": 0.6},
    "horizon": 6,
}
TWO = {"start": None, "searchers": [{"start": 0}, {"start": 15}]}


def test_a_score_is_the_value_that_the_keys_define():
    for seed, _, problem, paths, values in mixes(600):
        random = np.random.default_rng(seed)
        choice = tuple(random.integers(values.shape))
        plan = [own[pick] for own, pick in zip(paths, choice, strict=True)]
        assert score(problem, plan) == pytest.approx(values[choice], abs=1e-12), seed
        assert sum(step.gain for step in steps(problem, plan)) == pytest.approx(values[choice])


def test_exactly_the_legal_paths_are_accepted():
    for seed, keys, problem, paths, _ in mixes(300):
        if keys["horizon"] > 3:
            continue
        others = [own[0] for own in paths[1:]]
        for path in product([None, *keys["graph"]], repeat=keys["horizon"]):
            try:
                score(problem, {"paths": [path, *others]})
            except InputError:
                assert path not in paths[0], seed
            else:
                assert path in paths[0], seed


def test_a_score_is_what_a_simulated_target_yields():
    simulated, targets = 0, 20_000
    for seed, keys, problem, paths, _ in mixes(80):
        if "prior" not in keys:
            continue
        random, plan, size = np.random.default_rng(seed), [p[-1] for p in paths], len(keys["graph"])
        motions = keys["motion"]["steps"] if isinstance(keys["motion"], dict) else [keys["motion"]]
        place = random.choice(size, targets, p=keys["prior"] / keys["prior"].sum())
        looks = [chances(keys, *each) for each in zip(team_of(keys), plan, strict=True)]
        rewards, earned = keys.get("reward", np.ones(keys["horizon"])), 0.0
        for step, reward in enumerate(rewards):
            for look in looks:
                found = random.random(len(place)) < look[step, place]
                earned, place = earned + reward * found.sum(), place[~found]
            onward = motions[step % len(motions)].cumsum(axis=1)[place]
            place = (onward <= random.random(len(place))[:, None]).sum(axis=1)
            place = place[place < size]
        margin = 2.5 * rewards[0] / targets**0.5
        assert earned / targets == pytest.approx(score(problem, plan), abs=margin + 1e-12), seed
        simulated += 1
    assert simulated > 30


@pytest.mark.parametrize("method", ["greedy", "random"])
def test_the_baselines_give_legal_plans_on_any_mix(method):
    for seed, keys, problem, paths, _ in mixes(300):
        result = solve(problem, method=method, seed=seed)
        assert all(path in own for path, own in zip(result.paths, paths, strict=True)), seed
        assert result.value == pytest.approx(value_of(keys, result.paths), abs=1e-12)
        plain = {key: value for key, value in keys.items() if key != "reward"}
        assert result.detection == pytest.approx(value_of(plain, result.paths), abs=1e-12)
        assert score(problem, {"paths": result.paths, "starts": result.starts}) >= 0


def test_the_chance_from_now_on_is_conditional_on_failure():
    keys = {"graph": "path:2", "pod": 0.5, "motion": {"stay": 1}, "prior": "uniform", "horizon": 2}
    result = solve(Problem(**keys, start=0, done=[[0]]), method="greedy")
    assert (result.path, result.value) == ((0, 1), 0.5)
    assert result.detection_after_done == pytest.approx(1 / 3)
    assert "from now on  0.333333" in str(result)


def test_drift_loses_what_steps_off_the_map():
    problem = Problem(
        **BASE
        | {"graph": "king:2x3", "prior": "uniform"}
        | {"motion": {"drift": [[0, 0, 0.5], [1, -1, 0.25], [9, 0, 0.1]]}}
    )
    expected = 0.5 * np.eye(6)
    expected[[1, 2], [3, 4]] = 0.25
    assert np.array_equal(problem.motion.toarray(), expected)


def test_travel_by_length_rounds_up_and_never_below_one_step():
    graph = nx.path_graph(5)
    nx.set_edge_attributes(
        graph, dict(zip(graph.edges, [0, 0.1, 0.11, 0.1 * 3], strict=True)), "km"
    )
    travel = {"attribute": "km", "per_step": 0.1}
    problem = Problem(**BASE | {"graph": graph, "prior": {4: 1}, "horizon": 7}, travel=travel)
    assert score(problem, [1, 2, None, 3, None, None, 4]) > 0


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"start": None}, "start: this is missing"),
        (TWO | {"searchers": []}, "searchers: give a list"),
        (TWO | {"searchers": [{"start": 0}] * 65}, "the limit is 64"),
        (TWO | {"searchers": [{"start": 0, "radios": 1}]}, "did you mean 'radius'"),
        (TWO | {"searchers": [{"pod": 1}]}, "searchers.0: start: this is missing"),
        (TWO | {"pod": None}, "pod: this is missing"),
        (TWO | {"end": 15, "horizon": 5}, "searcher 1: .* no legal plan: from '0' .* `end`"),
        ({"end": 0, "wait": False, "horizon": 5}, "no legal plan.*may not wait"),
        ({"wait": "no"}, "wait: must be true or false"),
        ({"radius": -1}, "radius: must be a whole number, at least 0"),
        ({"radius": 1.5}, "radius: must be a whole number"),
        ({"sees": [[0, 1, 2]]}, "sees: from '0' to '1': must be a probability"),
        ({"sees": [[0, 1, 1], [0, 1, 1]]}, "duplicate"),
        ({"travel": [[0, 5, 1]]}, "travel: no edge leads from '0' to '5'"),
        ({"travel": [[0, 1, 0.5]]}, "must be a whole number"),
        ({"travel": [[0, 1, 1], [1, 0, 2]]}, "1 steps one way and 2 the other"),
        ({"travel": {"attribute": "length", "per_step": 1}}, "no attribute 'length'"),
        ({"travel": {"attribute": "length", "per_step": 0}}, "per_step: must be a number above"),
        ({"visibility": [1] * 5}, "visibility: give a number for each of the 6 steps, not 5"),
        ({"visibility": [1, 1, 2, 1, 1, 1]}, "step 3 has 2"),
        ({"reward": [1, 1, 2, 1, 1, 1]}, "reward: step 3 has 2; .* may not rise"),
        ({"reward": [np.nan] * 6}, "reward: step 1 has nan"),
        ({"done": [[1, 3]]}, "done: step 2: no edge leads from '1' to '3'"),
        ({"done": [[0] * 7]}, "7 steps are listed"),
        (TWO | {"done": [[1]]}, "done: .* there are 2, not 1"),
        ({"motion": {"drift": [[0, 0, 0.7], [0, 1, 0.7]]}}, "sum to 1.4"),
        ({"motion": {"drift": [[0.5, 0, 1]]}}, "whole number"),
        ({"graph": "cycle:16", "motion": {"drift": [[0, 0, 1]]}}, "needs a grid"),
        ({"motion": {"steps": [{"stay": 1}]}}, "6 searches need 5"),
        ({"motion": {"steps": [{"stay": 2}], "cycle": True}}, "steps.0: stay: must be"),
        ({"motion": {"tracks": [(1, 1, 0)]}}, "prior: give this or tracks"),
        ({"prior": None, "motion": {"tracks": [(1, 0, 0)]}}, "row 1: step: .* at least 1"),
        ({"prior": None, "motion": {"tracks": [(1, 1, 0), (1, 1, 1)]}}, "step 1 twice"),
        ({"prior": None, "motion": {"tracks": [(1, 1, 0, 1), (1, 2, 1, 2)]}}, "weights 1 and 2"),
        ({"prior": None, "motion": {"tracks": [(1, 1, 0, 1), (2, 2, 1)]}}, "2 has no weight"),
    ],
)
def test_a_bad_value_is_refused_by_its_key(keys, message):
    with pytest.raises(InputError, match=message):
        Problem(**BASE | keys)


@pytest.mark.parametrize(
    ("keys", "plan", "message"),
    [
        ({"travel": [[0, 1, 1]]}, [1] * 6, "step 1: .* needs 1 steps of null before it, not 0"),
        ({"wait": False}, [1] * 6, "step 2: the searcher may not wait on '1'"),
        ({"end": 0}, [1] * 6, "the last search is on '1', which is no `end`"),
        ({"done": [[4]]}, [1] * 6, "step 1: the plan must begin with"),
        ({}, [1] * 5 + [None], "the last entry must be a vertex"),
        ({}, {"path": [1] * 6, "start": 1}, "may not start on '1'"),
        (TWO, [[1] * 6, [1] * 6], "searcher 2: step 1: no edge leads from the start, '15',"),
        (TWO, [1] * 6, "there are 2, not 1"),
    ],
)
def test_an_illegal_plan_is_refused_by_searcher_and_step(keys, plan, message):
    with pytest.raises(InputError, match=message):
        score(Problem(**BASE | keys), plan)


def test_files_give_what_the_keywords_give(tmp_path):
    files = {
        "sees.csv": "from,vertex,factor\n5,10,0.5\n5,5,0\n",
        "slow.csv": "From;To;Steps\n0;1;1\n",
        "pod.csv": "vertex,pod\n" + "".join(f"{v},0.25\n" for v in range(16)),
        "tracks.csv": "track,step,vertex,weight\na,1,5,3\na,2,6,\nb,2,1,1\n",
        "problem.yaml": """
graph: grid:4x4
horizon: 3
pod: 0.6
sees: sees.csv
searchers:
  - {start: 0, travel: slow.csv, pod: pod.csv}
  - {start: 15, wait: false, radius: 1, end: [11, 14]}
motion: {tracks: tracks.csv}
visibility: [1, 0.5, 1]
reward: [2, 1, 1]
done: [[null, 1], []]
""",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    rows = [("a", 1, 5, 3), ("a", 2, 6, 3), ("b", 2, 1, 1)]
    meant = Problem(
        "grid:4x4",
        horizon=3,
        pod=0.6,
        sees=[(5, 10, 0.5), (5, 5, 0)],
        searchers=[
            {"start": 0, "travel": [(0, 1, 1)], "pod": 0.25},
            {"start": 15, "wait": False, "radius": 1, "end": [11, 14]},
        ],
        motion={"tracks": pd.DataFrame(rows, columns=["track", "step", "vertex", "weight"])},
        visibility=[1, 0.5, 1],
        reward=[2, 1, 1],
        done=[[None, 1], []],
    )
    assert read_problem(tmp_path / "problem.yaml").digest == meant.digest
    keys = {"sees": "sees.csv", "searchers": [{"pod": "pod.csv"}], "motion": {"tracks": "t.csv"}}
    assert [path.name for path in referenced_files(keys)] == ["sees.csv", "pod.csv", "t.csv"]


def test_a_motion_for_each_step_may_name_files(tmp_path):
    (tmp_path / "m.csv").write_text("from,to,probability\n10,6,1\n")
    keys = BASE | {"motion": {"steps": ["m.csv", {"drift": [[0, 1, 1]]}]}, "horizon": 3}
    (tmp_path / "p.json").write_text(json.dumps(keys))
    places = [step.mass.argmax() for step in steps(read_problem(tmp_path / "p.json"), [0, 0, 0])]
    assert places == [10, 6, 7]
    assert [path.name for path in referenced_files(keys)] == ["m.csv"]


def test_an_edit_reaches_every_solver_and_bound():
    problem = Problem(**BASE)
    before, stale = problem.digest, BOUNDS["copwin"](problem, problem.prior, 0, 6)
    core = problem.core
    problem.pod[:] = 1
    fresh = Problem(**BASE | {"pod": 1})
    assert before != problem.digest == fresh.digest
    assert core.classic.pod.max() == 0.6
    assert stale < BOUNDS["copwin"](problem, problem.prior, 0, 6) == bounds(fresh)["copwin"]
    problem.horizon = 7
    assert solve(problem).value == solve(Problem(**BASE | {"pod": 1, "horizon": 7})).value


TRACKS = {"prior": None, "motion": {"tracks": [("a", 1, 1), ("b", 1, 4)]}}
BY_STEPS = {"horizon": 3, "motion": {"steps": [{"stay": 1}, {"stay": 0}]}}


@pytest.mark.parametrize(
    ("keys", "name", "edit", "message"),
    [
        (TWO, "prior", lambda prior: 30 * prior, "prior: it sums to 30;"),
        ({}, "prior", lambda prior: -prior, "prior: vertex '10' has the negative value -1"),
        ({}, "pod", lambda pod: 3 * pod, "pod: vertex '0' has 1.8"),
        ({}, "pod", lambda _: 0.5, "pod: it must stay an array of 16 numbers"),
        ({}, "motion", lambda motion: 2 * motion, "motion: the steps from vertex '0' sum to 2"),
        ({}, "starts", lambda _: (-1,), "starts: give indices from 0 to 15"),
        (TWO, "starts", lambda _: (5,), "starts: it has no effect, as each searcher has one"),
        (TRACKS, "prior", np.flip, "prior: it has no effect, as the tracks have one"),
        (TRACKS, "motion", lambda old: old._replace(weights=np.ones(2)), "sum to at most 1"),
        (BY_STEPS, "horizon", lambda _: 9, "motion: it has 2 steps, but the horizon needs 8"),
    ],
)
def test_an_edit_that_would_give_a_wrong_answer_is_refused(keys, name, edit, message):
    problem = Problem(**BASE | keys)
    setattr(problem, name, edit(getattr(problem, name)))
    with pytest.raises(InputError, match=f"the edited problem: .*{message}"):
        solve(problem)


def test_an_edit_may_take_mass_away():
    problem = Problem(**BASE | {"motion": {"stay": 1}})
    problem.prior /= 2
    assert score(problem, [1, 2, 6, 10, 10, 11]) == pytest.approx(0.84 / 2)


@pytest.mark.parametrize("travel", [[], [(0, 1, 2), (5, 6, 1)]])
def test_an_edge_that_an_edit_closes_is_not_taken(travel):
    problem = Problem(**BASE | {"motion": {"stay": 1}, "travel": travel})
    problem.moves[0, 1] = False
    assert problem.core.searchers[0].choices(0, [0]).tolist() == [0, 4]
    assert score(problem, [4, 8, 9, 10, 10, 11]) == pytest.approx(0.84)


def test_large_data_frames_that_differ_in_the_middle_are_different_motions():
    rest, leave = np.eye(100), np.eye(100)
    leave[50, 50:52] = 0, 1
    motion = {"steps": [pd.DataFrame(rest), pd.DataFrame(leave)]}
    problem = Problem("path:100", start=50, prior={50: 1}, pod=0.5, motion=motion, horizon=3)
    assert score(problem, [50, 50, 50]) == 0.75


@pytest.mark.parametrize("heading", ["Weight", "weights", "probability"])
def test_the_weights_of_tracks_are_found_alike_in_a_frame_and_a_file(tmp_path, heading):
    frame = pd.DataFrame({"Track": [1, 2], "step": [1, 1], "vertex": [0, 1], heading: [9, 1]})
    frame.to_csv(tmp_path / "tracks.csv")
    for tracks in frame, tmp_path / "tracks.csv":
        problem = Problem("path:2", start=0, pod=1, motion={"tracks": tracks}, horizon=1)
        assert score(problem, [0]) == pytest.approx(0.9)


def test_a_track_that_is_named_on_its_first_row_only_is_refused(tmp_path):
    (file := tmp_path / "tracks.csv").write_text("track,step,vertex\na,1,0\n,2,1\n")
    for tracks in file, pd.read_csv(file):
        with pytest.raises(InputError, match="the track has no name"):
            Problem("path:2", start=0, pod=1, motion={"tracks": tracks}, horizon=2)


def test_a_row_of_totals_is_no_track(tmp_path):
    (file := tmp_path / "t.csv").write_text("track,step,vertex\na,1,2\na,2,3\nTotal,3,5\n")
    with pytest.raises(InputError, match="line 4 looks like a row of totals"):
        Problem(**BASE | {"prior": None, "motion": {"tracks": file}})


def test_lengths_are_not_taken_for_steps(tmp_path):
    (file := tmp_path / "t.csv").write_text("from,to,length\n0,1,2\n")
    with pytest.raises(InputError, match="head the column 'length' `steps`"):
        Problem(**BASE, travel=file)
    file.write_text("from,to,extra steps\n0,1,2\n")
    assert Problem(**BASE, travel=file).digest == Problem(**BASE, travel=[(0, 1, 2)]).digest


def test_paths_that_are_no_list_are_refused_beside_a_path():
    with pytest.raises(InputError, match="give a list of vertices for each searcher, not 3"):
        score(Problem(**BASE), {"path": [0] * 6, "paths": 3})


def test_a_classic_solver_refuses_other_keys_by_name():
    with pytest.raises(
        InputError, match="the method dfs cannot solve a problem with searchers, end"
    ):
        solve(Problem(**BASE | TWO | {"end": 5}), bound="copwin")


def test_the_model_loads_no_numba():
    program = "import sys, copwin; copwin.Problem; assert 'numba' not in sys.modules; copwin.search"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize("lengths", [(100, 900), (900, "100")])
def test_of_parallel_edges_the_shortest_is_travelled(lengths):
    streets = nx.MultiDiGraph([(0, 1, {"length": length}) for length in lengths])
    keys = BASE | {"graph": streets, "prior": {1: 1}, "horizon": 1}
    assert score(Problem(**keys, travel={"attribute": "length", "per_step": 250}), [1]) == 0.6
