import json
import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

from copwin import InputError
from copwin.graphs import load_graph, positions
from copwin.graphs._families import FAMILIES
from copwin.graphs._named import underground

RANDOM = [
    "random:20:35",
    "random-tree:20",
    "random-regular:20:3",
    "random-geometric:20:5",
    "random-scale-free:20:2",
]


@pytest.mark.parametrize(
    ("name", "vertices", "edges"),
    [
        ("king:11x11", 121, 420),
        ("grid:11x11", 121, 220),
        ("hex:7x7", 126, 174),
        ("hex-spokes:7x7", 175, 468),
        ("tube", 68, 99),
        ("tunnels", 25, 25),
        ("torus:3x5", 15, 30),
        ("path:1", 1, 0),
        ("cycle:7", 7, 7),
        ("complete:5", 5, 10),
        ("hypercube:4", 16, 32),
        ("dodecahedron", 20, 30),
        ("random:10:45:0", 10, 45),
        ("random-regular:12:10:0", 12, 60),
    ],
)
def test_sizes_and_distinct_positions(name, vertices, edges):
    graph = load_graph(name)
    assert (len(graph), graph.number_of_edges()) == (vertices, edges)
    assert len(set(positions(graph).values())) == vertices
    if name != "tube":
        assert list(graph) == list(range(vertices))


@pytest.mark.parametrize("family", ["grid", "king", "torus", "hex", "hex-spokes"])
def test_the_size_is_known_before_building(family):
    graph = load_graph(f"{family}:3x4")
    assert FAMILIES[family].size(3, 4) == (len(graph), graph.number_of_edges())


def test_cells_are_numbered_row_by_row():
    assert sorted(load_graph("grid:2x3")[1]) == [0, 2, 4]
    assert sorted(load_graph("king:2x3")[2]) == [1, 4, 5]
    assert sorted(load_graph("torus:3x4")[0]) == [1, 3, 4, 8]


def test_each_spoke_vertex_joins_one_hexagon_in_order():
    plain, spoked = load_graph("hex:3x4"), load_graph("hex-spokes:3x4")
    hexagons = sorted(sorted(cycle) for cycle in nx.simple_cycles(plain, length_bound=6))
    assert [sorted(spoked[centre]) for centre in range(len(plain), len(spoked))] == hexagons


@pytest.mark.parametrize(
    ("name", "order", "degree", "girth"),
    [("petersen", 10, 3, 5), ("heawood", 14, 3, 6), ("robertson", 19, 4, 5)],
)
def test_cages(name, order, degree, girth):
    graph = load_graph(name)
    assert [d for _, d in graph.degree] == [degree] * order
    assert nx.girth(graph) == girth


def test_the_tube():
    assert (len(underground()), underground().number_of_edges()) == (268, 308)
    tube = load_graph("tube")
    assert list(tube) == sorted(tube)
    assert nx.diameter(tube) == 12
    assert 2 not in dict(tube.degree).values()


@pytest.mark.parametrize("name", RANDOM)
def test_a_random_graph_depends_on_its_seed_alone(name):
    first, again, other = (load_graph(f"{name}:{seed}") for seed in (1, 1, 2))
    assert list(first) == list(range(20))
    assert list(first.edges) == list(again.edges) != list(other.edges)


def test_random_is_connected():
    assert all(nx.is_connected(load_graph(f"random:15:16:{seed}")) for seed in range(20))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gird:3x3", "did you mean 'grid'"),
        ("zzz", "the built-ins are grid:RxC"),
        ("grid:3", "write it as grid:RxC"),
        ("grid:0x3", "R in grid:RxC must be at least 1"),
        ("tube:3", "nothing after it"),
        ("random:5:3:0", "4 to 10 edges"),
        ("random-regular:5:3:0", "product even"),
        ("grid:100000x100000", r"10,000,000,000 vertices.* GB.*limit is 4,000,000 cells"),
        ("complete:100000", "4,999,950,000 edges"),
        ("hypercube:999999999999", "past the limit"),
    ],
)
def test_bad_names(name, message):
    with pytest.raises(InputError, match=message):
        load_graph(name)


def test_a_networkx_graph_is_simplified_but_not_changed():
    given = nx.MultiDiGraph([(0, 1), (0, 1), (1, 1)])
    assert list(load_graph(given).edges) == [(0, 1)]
    assert given.number_of_edges() == 3


@pytest.mark.parametrize("graph", [nx.empty_graph(1), nx.empty_graph(4), nx.star_graph(400)])
def test_a_layout_parts_all_vertices_and_repeats(graph):
    places = positions(graph)
    assert np.isfinite(list(places.values())).all()
    assert len(set(places.values())) == len(graph)
    assert positions(graph) == places


def test_a_layout_is_the_same_with_another_processors_arithmetic():
    names = ["dodecahedron", "hypercube:4", "hypercube:9", "random:40:60:1"]
    code = (
        "from copwin.graphs import load_graph, positions\n"
        f"print([x for n in {names} for xy in positions(load_graph(n)).values() for x in xy])"
    )
    older = os.environ | {"OPENBLAS_CORETYPE": "Nehalem"}  # Other libraries ignore it.
    there = json.loads(subprocess.check_output([sys.executable, "-c", code], env=older))
    here = [x for name in names for xy in positions(load_graph(name)).values() for x in xy]
    assert there == pytest.approx(here, abs=1e-6)
