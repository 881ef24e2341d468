"""Reading a config: names as written, and all else as YAML means it."""

from pathlib import Path

import pytest

from copwin import InputError
from copwin.experiment._config_files import read_config
from copwin.problem import build_problem
from copwin.study._config import Config, parse_config
from copwin.study.search import instances

DEFAULT = Path(__file__).parents[2] / "config/config.yaml"


@pytest.fixture(params=["file", "--config"])
def search_section(request, tmp_path):
    def read(text):
        (tmp_path / "mine.yaml").write_text(f"search: {text}")
        given = (
            ([tmp_path / "mine.yaml"], []) if request.param == "file" else ([], [f"search={text}"])
        )
        return parse_config(
            read_config([DEFAULT, *given[0]], given[1], names=Config.NAME_KEYS)
        ).search

    return read


@pytest.mark.parametrize(
    "name", ["010", "1_1", "1.10", "1.1", "no", "null", "12:30", "1e3", "0x1F", "2020-01-01", "7"]
)
def test_a_vertex_is_read_as_written(search_section, name):
    graph = f"{{edges: [[8, 11], [11, {name} ]], directed: false}}"
    motion = f"{{transitions: [[8, {name} , 0.50], [11, 11, 1], [ {name} , 8, 1e-1]]}}"
    entry = f"name: g, graph: {graph}, start: {name} , prior: {{ {name} : 1}}, motion: {motion}"
    (instance,) = instances(search_section(f"{{graphs: [{{{entry}}}], pod: [1], horizon: [1]}}"))
    problem = build_problem(instance.problem)
    assert list(map(str, problem.vertices)) == ["8", "11", name]
    assert (problem.starts, list(problem.prior)) == ((2,), [0, 0, 1])
    assert (problem.motion[0, 2], problem.motion[2, 0]) == (0.5, 0.1)


def test_nulls_and_numbers_keep_their_meaning(search_section):
    graph = "{name: g, graph: {edges: [[0, 1]], vertices: null}, start: 0, prior: uniform, pod: ~}"
    budget = "{dfs: {work_limit: null, time_limit: 1e1, node_limit: 1_000}}"
    search = search_section(f"{{graphs: [{graph}], pod: [0.50], budget: {budget}}}")
    limits = search.budget.dfs
    assert (limits.work_limit, limits.time_limit, limits.node_limit) == (None, 10, 1000)
    first = instances(search)[0]
    assert first.file_name == "g_pod0.5_rho0.3_T5.yaml"
    assert list(build_problem(first.problem).pod) == [0.5, 0.5]


def test_bad_syntax_is_refused(search_section):
    with pytest.raises(InputError, match=r"mine\.yaml: line|--config search: not readable"):
        search_section("{pod: [")


@pytest.mark.parametrize(("work_limit", "warnings"), [(250_000_000, 1), (None, 0), (10**10, 0)])
def test_a_time_limit_that_the_work_limit_forestalls_is_noted(
    configure, caplog, work_limit, warnings
):
    configure("smoke", budget={"dfs": {"time_limit": 5, "work_limit": work_limit}}).check()
    assert caplog.text.count("roughly 0.25 s, before its time_limit of 5 s") == warnings
