"""Lattices that are built on first use, and the vertex at a place."""

import copy
import pickle

import networkx as nx
import pytest

from copwin import InputError
from copwin.graphs import VertexIndex, adjacency, coordinates, load_graph, positions


def by_definition(family, rows, columns):
    graph = nx.grid_2d_graph(rows, columns, periodic=family == "torus")
    if family == "king":
        graph = nx.strong_product(nx.path_graph(rows), nx.path_graph(columns))
    return nx.convert_node_labels_to_integers(graph, ordering="sorted")


@pytest.mark.parametrize("family", ["grid", "king", "torus"])
@pytest.mark.parametrize(("rows", "columns"), [(2, 2), (2, 5), (4, 3)])
def test_a_lattice_is_the_same_before_and_after_it_is_built(family, rows, columns):
    graph, expected = load_graph(f"{family}:{rows}x{columns}"), by_definition(family, rows, columns)
    matrix = nx.to_numpy_array(expected, nodelist=range(rows * columns), dtype=bool)
    drawn = positions(graph)
    for is_built in (False, True):
        assert (adjacency(graph).toarray() == matrix).all()
        assert adjacency(graph).has_sorted_indices
        assert (graph.number_of_edges(), positions(graph)) == (expected.size(), drawn)
        assert (0 in graph, len(graph) in graph, coordinates(graph)) == (True, False, None)
        assert (graph.unbuilt is None) == is_built
        assert graph.edges == expected.edges


@pytest.mark.parametrize(
    "use",
    [
        nx.Graph,
        copy.deepcopy,
        lambda graph: graph.copy(),
        lambda graph: pickle.loads(pickle.dumps(graph)),
        lambda graph: graph.subgraph(range(6)),
        lambda graph: graph.to_directed().to_undirected(),
    ],
)
def test_networkx_takes_an_unbuilt_lattice(use):
    assert use(load_graph("king:2x3")).edges == by_definition("king", 2, 3).edges


def test_edits_to_a_lattice_count():
    graph = load_graph("grid:2x2")
    graph.remove_edge(0, 1)
    assert adjacency(load_graph(graph))[[0]].indices.tolist() == [2]
    graph.remove_node(3)
    assert list(graph) == [0, 1, 2]


def test_numbered_vertices_are_found_by_their_text():
    index = VertexIndex(range(12))
    assert [index[name] for name in (7, "7", "7.0", 7.0)] == [7] * 4
    assert not any(name in index for name in ("07", -1, 12, True, "7.5", "1_0"))
    with pytest.raises(InputError, match="12 vertices run from '0' to '11'"):
        index[12]


def test_a_cell_by_its_row_and_column():
    index = VertexIndex(load_graph("king:3x4"))
    assert index[{"row": 2, "col": 1}] == 9
    for place, message in [
        ({"row": 0, "col": 4}, "columns from 0 to 3"),
        ({"row": -1, "col": 0}, "off the map"),
        ({"row": 0, "column": 1}, "unknown key 'column'"),
        ({"lon": 5, "lat": 60}, "no longitudes and latitudes"),
    ]:
        with pytest.raises(InputError, match=message):
            index[place]


def test_the_nearest_street_corner_even_across_the_antimeridian():
    streets = nx.Graph([("west", "east")])
    streets.nodes["west"].update(lon=179.99, lat=0)
    streets.nodes["east"].update(lon=-179.999, lat=0)
    index = VertexIndex(streets)
    assert index[{"lon": 179.999, "lat": 0.001}] == 1
    with pytest.raises(InputError, match=r"is 111\.2 km off the map"):
        index[{"lon": 179.99, "lat": 1}]
    with pytest.raises(InputError, match="needs a grid"):
        index[{"row": 0, "col": 0}]
