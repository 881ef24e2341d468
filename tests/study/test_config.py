import re
from pathlib import Path

import pytest

from copwin import InputError
from copwin.study._config import parse_config, schema

ROOT = Path(__file__).parents[2]
RING = {"name": "ring", "graph": "cycle:5", "start": 0, "prior": "uniform"}


def test_the_published_schema_is_current():
    published = (ROOT / "workflow/schemas/config.schema.json").read_text(encoding="utf-8")
    assert published == schema(), "run `make schema`"


@pytest.mark.parametrize("preset", [path.stem for path in (ROOT / "config").glob("*.yaml")])
def test_each_preset_is_valid_and_survives_being_recorded(configure, preset):
    config = configure(preset)
    config.check()
    recorded = config.model_dump(mode="json")
    assert parse_config(recorded).model_dump(mode="json") == recorded


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"solver": ["dmean"]}, "search: unknown key 'solver'; did you mean 'solvers'?"),
        ({"budget": {"dfs": {"work": 1}}}, "search.budget.dfs: unknown key 'work'"),
        ({"budget": {"dfs": {"work_limit": None}}}, "search.budget.dfs: set a limit"),
        ({"budget": {"sweep": {"time_limit": -1}}}, "search.budget.sweep.time_limit"),
        ({"pod": [0.5, 1.5]}, "search.pod.1: expected a probability"),
        ({"pod": ["nan"]}, "search.pod.0: expected a probability"),
        ({"pod": [True]}, "search.pod.0: expected a number"),
        ({"pod": [0.5, "0.50"]}, "search.pod: 0.5 is listed twice"),
        ({"pod": ["absent.csv"]}, "absent.csv"),
        ({"rho": []}, "search.rho"),
        ({"rho": 0.5}, "search.rho: should be a valid list"),
        ({"horizon": [2.5]}, "search.horizon.0"),
        ({"horizon": [5, 10**9]}, "horizon"),
        ({"solvers": ["dmaen"]}, "search.solvers.0: unknown bound 'dmaen'; did you mean 'dmean'?"),
        ({"solvers": ["dmean+dt"]}, "search.solvers.0: unknown order 'dt'"),
        ({"solvers": ["dmean", "dmean"]}, "search.solvers: 'dmean' is listed twice"),
        ({"solvers": [{"name": "mine"}]}, "search.solvers.0: the solver 'mine' needs a bound"),
        ({"solvers": ["absent.py:f"]}, "search.solvers.0: absent.py"),
        ({"cuts": {"bounds": ["copwn"]}}, "search.cuts.bounds: unknown bound 'copwn'"),
        ({"graphs": [RING, RING]}, "search.graphs: 'ring' is listed twice"),
        ({"graphs": [RING | {"start": 9}]}, "search.graphs.0 (ring): start"),
        ({"graphs": [RING | {"graph": "cycel:5"}]}, "search.graphs.0 (ring): graph"),
        ({"graphs": [{"name": "ring", "graph": "cycle:5"}]}, "search.graphs.0 (ring): start"),
    ],
)
def test_a_mistake_is_refused_by_its_key(configure, changes, message):
    with pytest.raises(InputError, match=re.escape(message)):
        configure(**changes).check()


def test_numbers_that_yaml_reads_as_text_are_numbers(configure):
    search = configure(pod=["1e-1", 1], budget={"dfs": {"work_limit": "1.5e8"}}).search
    assert search.pod == [0.1, 1.0]
    assert search.budget.dfs.work_limit == 150_000_000


def test_solvers_in_short(configure):
    solvers = configure(solvers=["sweep", "mean+td", "a/b.py:mine+a/b.py:first"]).search.solvers
    assert [(solver.name, solver.bound, solver.order) for solver in solvers] == [
        ("sweep", None, "index"),
        ("mean+td", "mean", "td"),
        ("mine+first", "a/b.py:mine", "a/b.py:first"),
    ]
