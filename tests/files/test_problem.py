"""`Problem` from Python objects, and the value of a plan."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from copwin import InputError
from copwin.search import Problem, score, steps


def make(graph="path:3", **changes):
    usual = {"start": 0, "prior": "uniform", "pod": 0.5, "motion": {"stay": 0.6}, "horizon": 2}
    return Problem(graph, **usual | changes)


def test_the_lazy_walk_follows_edges_out_and_rests_where_there_are_none():
    problem = make(nx.DiGraph([(0, 2), (0, 1), (1, 2), (1, 1)]))
    assert problem.vertices == (0, 2, 1)
    assert problem.motion.toarray() == pytest.approx(
        np.array([[0.6, 0.2, 0.2], [0, 1, 0], [0, 0.4, 0.6]])
    )
    assert [problem.neighbours(i).tolist() for i in range(3)] == [[0, 1, 2], [1], [1, 2]]


def test_a_walk_that_never_rests_stores_no_zeros_and_leaves_the_moves_whole():
    problem = make(motion={"stay": 0})
    assert problem.motion.nnz == 4
    assert problem.neighbours(1).tolist() == [0, 1, 2]


def test_every_form_of_motion_agrees_and_is_copied():
    matrix = np.array([[0, 0.5, 0.25], [0, 0, 0], [1, 0, 0]])
    transitions = [(0, 1, 0.5), ("0", "2", 0.25), (2, 0, 1)]
    for motion in [matrix, sparse.coo_matrix(matrix), {"transitions": transitions}]:
        assert np.array_equal(make(motion=motion).motion.toarray(), matrix)
    given = sparse.csr_array(matrix)
    assert not np.shares_memory(make(motion=given).motion.data, given.data)


def test_a_row_rounded_above_one_is_rescaled():
    assert make(motion=np.full((3, 3), 0.3333334)).motion.sum(axis=1) == pytest.approx(1, abs=1e-15)


def test_tuples_may_be_vertices():
    graph = nx.grid_2d_graph(2, 2)
    assert make(graph, start=(0, 1), prior={(1, 1): 3}).starts == (1,)
    assert make(graph, start=[(1, 0), (0, 0)]).starts == (0, 2)


@pytest.mark.parametrize("scale", [1e-320, 1, 5e307])
def test_a_prior_is_normalised_at_any_scale(scale):
    assert make(prior=[scale, 0, 3 * scale]).prior == pytest.approx([0.25, 0, 0.75])


@pytest.mark.parametrize("shape", [(3, 4), (6, 8), (7, 5), (2, 2), (1, 1)])
def test_pooling_equals_cutting_the_raster_into_equal_pieces(shape):
    raster = np.random.default_rng(1).random(shape)
    raster.flat[1::5] = np.nan
    pieces = np.kron(np.nan_to_num(raster), np.ones((3, 4)))
    pooled = pieces.reshape(3, shape[0], 4, shape[1]).sum(axis=(1, 3))
    assert make("king:3x4", prior=raster).prior == pytest.approx(pooled.ravel() / pooled.sum())
    assert np.isnan(raster.flat[1::5]).all()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"graph": "tube", "start": "baker streat"}, "start: .*did you mean 'Baker Street'"),
        ({"graph": nx.Graph([(1, "1")])}, "both written '1'"),
        ({"start": []}, "start: the list is empty"),
        ({"prior": {1: -2}}, "prior: vertex '1' has the negative value -2"),
        ({"prior": {1: 0}}, "prior: it is empty"),
        ({"prior": {1: 1, "1": 2}}, "'1' is a duplicate"),
        ({"prior": [1, np.inf, 1]}, "vertex '1' has inf"),
        ({"prior": [1, 1]}, "each of the 3 vertices"),
        ({"prior": np.ones((2, 2))}, "a raster needs a grid"),
        ({"pod": 60}, "pod: must be a probability"),
        ({"pod": np.nan}, "pod: must be a probability"),
        ({"pod": {0: 1, 2: 1}}, "pod: no value for vertex '1'"),
        ({"graph": "grid:2x3", "pod": np.ones((3, 2))}, "3 x 2 but the grid is 2 x 3"),
        ({"motion": {"stay": 1.5}}, "motion: stay: must be a probability"),
        ({"motion": np.full((3, 3), 0.4)}, "from vertex '0' sum to 1.2"),
        ({"motion": -np.eye(3)[::-1]}, "from '0' to '2' has probability -1"),
        ({"motion": np.eye(2)}, "3 x 3 matrix"),
        ({"motion": {"transitions": [(0, 1, 0.1), (0, 1, 0.1)]}}, "'0' to '1' is a duplicate"),
        ({"horizon": 0}, "horizon: must be"),
        ({"horizon": 2.5}, "horizon: must be"),
        ({"graph": "king:2000x2000", "horizon": 9000}, r"288.0 GB.*this graph is 5,000 steps"),
    ],
)
def test_refusals(changes, message):
    with pytest.raises(InputError, match=message):
        make(**changes)


def test_the_first_search_sees_the_unmoved_prior():
    first, second = steps(make(prior={1: 1}), [1, 2])
    assert (first.gain, second.gain) == pytest.approx((0.5, 0.05))
    assert second.mass == pytest.approx([0.1, 0.3, 0.1])


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ([2, 2], "step 1: no edge leads from the start, '0', to '2'"),
        ([0, 2], "step 2: no edge leads from '0' to '2'"),
        ([0, 9], "step 2: the graph has no vertex '9'"),
        ([0, 1, 2], "3 steps but the horizon is 2"),
    ],
)
def test_an_illegal_plan_is_refused_by_step(path, message):
    with pytest.raises(InputError, match=message):
        score(make(), path)
