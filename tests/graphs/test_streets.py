"""Street graphs as OSMnx saves them: every attribute as text, and x and y in the graph's crs."""

import networkx as nx
import numpy as np
import pytest
from pyproj import CRS, Transformer

from copwin.graphs import coordinates, edge_line, load_graph, positions
from copwin.problem import build_problem

PLACES = {1: (5.32, 60.39), 2: (5.33, 60.39), 3: (5.33, 60.40)}
BENDS = [(5.323, 60.391), (5.327, 60.392)]
DETOUR = [(5.325, 60.37)]


def streets(crs):
    project = Transformer.from_crs(4326, crs, always_xy=True).transform

    def line(bends):
        points = [project(*point) for point in [PLACES[1], *bends, PLACES[2]]]
        return f"LINESTRING ({', '.join(f'{x} {y}' for x, y in points)})"

    graph = nx.MultiDiGraph(crs=crs)
    for vertex, place in PLACES.items():
        graph.add_node(vertex, **dict(zip("xy", map(str, project(*place)), strict=True)))
    for length, bends in [("4500", DETOUR), ("700", BENDS), ("4600", DETOUR)]:
        graph.add_edge(1, 2, length=length, geometry=line(bends))
    graph.add_edge(2, 3, length="9000", geometry=line(DETOUR))
    graph.add_edge(2, 3, length="1100")
    return graph


@pytest.mark.parametrize(
    "crs", ["epsg:4326", "EPSG:32632", "+proj=utm +zone=31 +datum=WGS84", CRS(3035).to_wkt()]
)
def test_places_and_bends_are_the_same_in_any_system(tmp_path, crs):
    nx.write_graphml(streets(crs), file := tmp_path / "streets.graphml")
    for graph in load_graph(file), load_graph(streets(crs)):
        found = coordinates(graph)
        assert np.array([found[v] for v in PLACES]) == pytest.approx(np.array([*PLACES.values()]))
        assert edge_line(graph, 1, 2) == pytest.approx(np.array(BENDS))
        assert [len(edge_line(graph, *ends)) for ends in [(2, 3), (2, 1), (1, 1)]] == [0, 0, 0]
    both_ways = load_graph({"file": file, "directed": False})
    assert edge_line(both_ways, 2, 1) == pytest.approx(np.array(BENDS[::-1]))
    keys = {"prior": "uniform", "pod": 1, "motion": {"stay": 1}, "horizon": 2}
    problem = build_problem(keys | {"graph": str(file), "start": {"lon": 5.3301, "lat": 60.39}})
    assert problem.starts == (1,)


def test_an_unknown_system_is_named_and_the_graph_can_still_be_drawn(caplog):
    graph = streets("EPSG:32632")
    graph.graph["crs"] = "site grid"
    assert len(positions(graph)) == 3
    assert coordinates(graph) is None
    assert "'site grid'" in caplog.text


@pytest.mark.parametrize(("crs", "bends"), [("EPSG:4326", BENDS), ("EPSG:32632", [])])
def test_an_edge_list_keeps_a_geometry_that_lies_at_its_vertices(tmp_path, caplog, crs, bends):
    line = streets(crs)[1][2][1]["geometry"]
    (tmp_path / "edges.csv").write_text(f'u,v,geometry\n1,2,"{line}"\n2,3,\n')
    rows = "".join(f"{vertex},{lon},{lat}\n" for vertex, (lon, lat) in PLACES.items())
    (tmp_path / "nodes.csv").write_text(f"id,lon,lat\n{rows}")
    graph = load_graph({"file": "edges.csv", "positions": "nodes.csv"}, base=tmp_path)
    assert edge_line(graph, 2, 1) == pytest.approx(np.reshape(bends[::-1], (-1, 2)))
    assert ("is not followed" in caplog.text) == (not bends)
