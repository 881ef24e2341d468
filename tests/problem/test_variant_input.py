"""The variants as users write them: files, mistakes, limits and edits."""

import pickle

import networkx as nx
import numpy as np
import pytest

from copwin import InputError, Problem, read_problem, score
from copwin.graphs import load_graph
from copwin.problem import _kinds, _memory, hold_out, referenced_files

BASE = {"graph": "grid:3x3", "start": 0, "prior": {4: 1}, "pod": 0.5, "horizon": 4}
BASE |= {"motion": {"stay": 0.5}}
TRACKS = {"tracks": [(1, 1, 0), (2, 1, 1)]}
PAIR = {"searchers": [{"start": 0}, {"start": 1}], "apart": True}


def modes(**a):
    return {"modes": {"a": a, "b": {}}}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"modes": {}}, "modes: give a mapping"),
        ({"modes": {str(n): {} for n in range(65)}}, "limits are 64 modes"),
        (modes(wieght=1), "modes.a: unknown key 'wieght'; did you mean 'weight'"),
        (modes(switch={"b": 0.7, "a": 0.6}), "modes.a: switch: the chances sum to 1.3"),
        (modes(switch={"c": 0.5}), "modes.a: switch: no mode is named 'c'"),
        (modes(switch={"b": -1}), "switch: b: must be a probability"),
        (modes(seen=2), "modes.a: seen: must be a probability"),
        (modes(weight=np.inf), "weight: must be a finite number"),
        ({"modes": {"a": {"weight": 0}}}, "every weight is 0"),
        (modes(motion=TRACKS, switch={"b": 0.1}), "modes.a: .* no switch may lead in or out"),
        ({"modes": {"a": {"switch": {"b": 1}}, "b": {"motion": TRACKS}}}, "modes.b: .* no switch"),
        (modes(motion=TRACKS, prior="uniform"), "modes.a: prior: give this or tracks"),
        (modes(prior="uniform") | {"prior": None}, "modes.b: prior: this is missing"),
        (modes() | {"motion": None}, "modes.a: motion: this is missing"),
        ({"motion": None}, "motion: this is missing"),
        ({"seen": {"a": 1}}, "seen: no mode is named 'a'; the problem has no `modes`"),
        (modes() | {"searchers": [{"seen": 0.5}]}, r"searchers.0: seen: give a mapping"),
        ({"ready": 0}, "ready: must be a whole number, at least 1"),
        ({"endurance": 2.5}, "endurance: must be a whole number"),
        ({"open_end": "yes"}, "open_end: must be true or false"),
        ({"apart": 1}, "apart: must be true or false"),
        ({"turn": -1}, "turn: must be a number of degrees"),
        ({"graph": nx.path_graph(5), "turn": 90}, "turn: .* not every vertex has a position"),
        ({"closed": [1, 2, 3]}, r"closed: write 1 as \[vertex, first step, last step\]"),
        ({"closed": [[9, 1, 1]]}, "closed: .*no vertex '9'"),
        ({"closed": [[1, 3, 2]]}, "the first, 3, comes after the last, 2"),
        ({"closed": [[1, 0, 2]]}, "at least 1"),
        ({"closed": [[v, 2, 2] for v in range(9)]}, "no legal plan.*given its `closed`"),
        ({"turn": 0, "wait": False}, "no legal plan.*may not wait, given its `turn`"),
        ({"done": [[1, None]]}, "done: it ends in null"),
        ({"done": [[1]], "ready": 2}, "done: step 1: the searcher is not ready before step 2"),
        (PAIR | {"done": [[1], [0]]}, "no legal plan: step 1: searchers 1 and 2 swap '0' and '1'"),
    ],
)
def test_a_bad_value_is_refused_by_its_key(keys, message):
    with pytest.raises(InputError, match=message):
        Problem(**BASE | keys)


@pytest.mark.parametrize(
    ("keys", "plan", "message"),
    [
        ({"endurance": 2}, [None, 1, 1, 1], "step 4: its sortie began at step 2, .* is 2 steps"),
        ({"endurance": 4}, [1, None, 1, 1], "step 3: .* only one sortie"),
        ({"endurance": 3, "end": 0}, [1, 1, None, None], "step 2: .* '1', which is no `end`"),
        ({"turn": 45}, [1, 1, 4, 4], "step 3: .* turns by 90 degrees, and its `turn` is 45"),
        ({"closed": [[1, 2, 9]]}, [1, 1, 0, 0], "step 2: '1' is closed in steps 2 to 4"),
        (PAIR, [[0, 1, 0, 0], [1] * 4], "step 2: searchers 1 and 2 both search from '1'"),
    ],
)
def test_an_illegal_plan_is_refused_with_the_rule(keys, plan, message):
    with pytest.raises(InputError, match=message):
        score(Problem(**BASE | keys), plan)


def is_legal(graph, turn, start, *path):
    keys = {"start": start, "prior": "uniform", "turn": turn, "horizon": len(path)}
    try:
        score(Problem(**BASE | keys | {"graph": graph}), path)
    except InputError as error:
        return "turns by" not in str(error) and pytest.fail(str(error))
    return True


def test_a_heading_wraps_round_a_torus():
    built = load_graph("torus:4x5")
    assert len(built.edges) == 40
    for torus in "torus:4x5", built:
        assert is_legal(torus, 0, 3, 4, 0, 1)
        assert is_legal(torus, 0, 5, 0, 15, 10)
        assert not is_legal(torus, 89, 3, 4, 19)


def test_on_the_earth_a_heading_is_a_bearing():
    """At 60 degrees north, 0.2 degrees of longitude are as long as 0.1 of latitude."""
    graph = nx.path_graph(3)
    for vertex, (lon, lat) in enumerate([(179.9, 59.9), (179.9, 60), (-179.9, 60.1)]):
        graph.nodes[vertex].update(lon=lon, lat=lat)
    assert is_legal(graph, 45.5, 0, 1, 2)
    assert not is_legal(graph, 44.5, 0, 1, 2)


def test_a_file_gives_what_the_keywords_give(tmp_path):
    (tmp_path / "p.csv").write_text("vertex,probability\n8,1\n")
    (tmp_path / "t.csv").write_text("track,step,vertex\n1,1,0\n2,1,1\n")
    (file := tmp_path / "problem.yaml").write_text("""
graph: grid:3x3
start: 0
pod: 0.5
horizon: 4
apart: true
closed: [[{row: 0, col: 1}, 1, 2]]
modes:
  prior: {prior: p.csv, motion: {stay: 0.5}, switch: {2: 0.5}}
  2: {motion: {stay: 1}, weight: 0, seen: 0.25}
  no: {motion: {tracks: t.csv}}
searchers:
  - {seen: {no: 0.5}, turn: 90, closed: []}
  - {ready: 2, endurance: 2, end: 0, open_end: true}
done: [[0], [null]]
""")
    own = {
        "prior": {"prior": {8: 1}, "motion": {"stay": 0.5}, "switch": {2: 0.5}},
        2: {"motion": {"stay": 1}, "weight": 0, "seen": 0.25},
        "no": {"motion": TRACKS},
    }
    team = [{"seen": {"no": 0.5}, "turn": 90}]
    team += [{"ready": 2, "endurance": 2, "end": 0, "open_end": True, "closed": [(1, 1, 2)]}]
    keys = {"start": 0, "pod": 0.5, "horizon": 4, "apart": True, "done": [[0], [None]]}
    problem = read_problem(file)
    assert problem.digest == Problem("grid:3x3", **keys, modes=own, searchers=team).digest
    assert "prior (50%), 2 (0%), no (50%)" in problem._repr_html_()
    named = {"modes": {"prior": {"prior": "p.csv"}, "b": {"motion": {"tracks": "t.csv"}}}}
    assert [path.name for path in referenced_files(named)] == ["p.csv", "t.csv"]


def test_keys_at_their_defaults_change_nothing():
    idle = {"ready": 1, "open_end": False, "turn": 180, "closed": [], "apart": True}
    assert Problem(**BASE | idle).digest == Problem(**BASE).digest
    assert not Problem(**BASE, end=8, open_end=True).core.extensions


def test_the_digest_is_that_of_the_second_release():
    assert Problem(**BASE, radius=1, done=[[1]]).digest == "0b27f5655fe749c64ad68178cc012b5e"


def test_a_switch_to_the_same_mode_is_doubted(caplog):
    Problem(**BASE | modes(switch={"a": 0.9, "b": 0.1}))
    assert "holds the target still" in caplog.text


def test_tracks_are_not_held_out_under_modes():
    with pytest.raises(InputError, match="`modes`"):
        hold_out(Problem(**BASE | modes() | {"prior": None, "motion": TRACKS}), 0.5)


def test_too_many_states_are_refused(monkeypatch):
    monkeypatch.setattr(_memory, "MAX_STATE_MOVES", 50)
    with pytest.raises(InputError, match=r"endurance and turn: .* more than 50 moves"):
        Problem(**BASE, endurance=3, turn=90)


def test_a_vertex_that_is_closed_throughout_needs_no_clock():
    problem = Problem(**BASE | {"horizon": 1000}, closed=[(4, 1, 5000)])
    assert len(problem.core.searchers[0].kind.ends) < 20


@pytest.mark.parametrize("seed", range(12))
def test_a_radius_reaches_what_networkx_does(seed, monkeypatch):
    graph = nx.gnp_random_graph(60, 0.03, seed=seed, directed=bool(seed % 2))
    nx.add_path(graph, range(40))
    keys = BASE | {"graph": graph, "radius": 1 + 3 * seed}
    near = [sorted(nx.ego_graph(graph, vertex, keys["radius"])) for vertex in graph]
    monkeypatch.setattr(_kinds, "MAX_LOOKS", sum(map(len, near)))
    looks = Problem(**keys).core.searchers[0].kind.looks
    assert [row.nonzero()[0].tolist() for row in looks.toarray()] == near
    monkeypatch.setattr(_kinds, "MAX_LOOKS", sum(map(len, near)) - 1)
    with pytest.raises(InputError, match="radius: more than"):
        Problem(**keys)


def test_input_at_the_limits_needs_little_work():
    with pytest.raises(InputError, match="radius: more than 50,000,000"):
        Problem(**BASE | {"graph": "grid:100x100", "radius": 200})
    slow = [(vertex, vertex + 1, 9990) for vertex in range(499)]
    kind = (
        Problem(**BASE | {"graph": "path:500", "horizon": 10_000}, travel=slow)
        .core.searchers[0]
        .kind
    )
    assert kind.endings[0].nbytes <= 10_001 * 63


def streets():
    graph = nx.path_graph(5)
    nx.set_edge_attributes(graph, 1, "length")
    nx.set_node_attributes(graph, {v: (v, 0) for v in graph}, "pos")
    return graph


READ = {"travel": {"attribute": "length", "per_step": 1}, "turn": 90}


@pytest.mark.parametrize(
    ("keys", "edit"),
    [
        ({}, lambda graph: graph.add_edge(0, 4)),
        ({}, lambda graph: graph.remove_edge(0, 1)),
        ({}, lambda graph: graph.add_node(99)),
        ({}, lambda graph: nx.relabel_nodes(graph, {2: "two"}, copy=False)),
        ({}, lambda graph: graph.graph.update(closed=np.ones(9, bool))),
        ({"graph": streets()}, lambda graph: graph.add_edges_from([(0, 3)])),
        (READ | {"graph": streets()}, lambda graph: graph[0][1].update(length=3)),
        (READ | {"graph": streets()}, lambda graph: graph.nodes[1].update(pos=(0, 1))),
    ],
)
def test_an_edit_of_the_graph_is_refused(keys, edit):
    problem = pickle.loads(pickle.dumps(Problem(**BASE | keys)))
    edit(problem.graph)
    for _ in range(2):
        with pytest.raises(InputError, match=r"the edited problem: graph: .* make a new Problem"):
            score(problem, [0] * 4)


def test_other_edits_of_graphs_are_harmless():
    problem = Problem(**BASE | READ | {"graph": (own := streets())})
    before = problem.digest
    own.add_edge(0, 4, length=1)
    problem.graph.add_edge(0, 1, colour="red")
    problem.graph.nodes[0]["label"] = "home"
    assert problem.digest == before
    assert not problem.graph.has_edge(0, 4)


def test_an_edit_reaches_the_modes_that_inherit_it():
    keys = BASE | modes(prior={0: 1}, motion={"stay": 1})
    problem = Problem(**keys)
    problem.prior = np.eye(9)[8]
    assert problem.digest == Problem(**keys | {"prior": {8: 1}}).digest
    problem = Problem(**keys | {"modes": {"a": keys["modes"]["a"]}})
    problem.prior = np.eye(9)[8]
    with pytest.raises(InputError, match="prior: it has no effect, as each mode has one"):
        _ = problem.core
