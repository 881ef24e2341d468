"""Results folders as the workflow leaves them, from real runs or from made-up ones."""

import json
from dataclasses import asdict
from functools import cache
from pathlib import Path

import matplotlib as mpl
import pytest
import yaml

from copwin.experiment._runs import FORMAT_VERSION
from copwin.experiment._writing import write_json
from copwin.study import Record, Results, Run
from copwin.study._config import parse_config
from copwin.study.search._grid import batches
from copwin.study.search._instances import instances
from copwin.study.search._problem_files import write_instances
from copwin.study.search._solve import solve_instance
from copwin.study.thesis import read_study

ROOT = Path(__file__).parents[2]
SMALL = {
    "graphs": [{"name": "ring", "graph": "cycle:7", "start": 0, "prior": {3: 1}}],
    "pod": [0.5],
    "rho": [0.5],
    "horizon": [5],
    "solvers": ["copwin", "dmean"],
}

mpl.use("Agg")


def _default_config():
    return yaml.safe_load((ROOT / "config/config.yaml").read_text(encoding="utf-8"))


@cache
def _solved(orders):
    arguments, _ = Run(**json.loads(orders)).read()
    return json.loads(json.dumps(solve_instance(**arguments)))


def _record(run, outcome):
    result = outcome(run) if outcome else None
    if result == "crash":
        return Record(labels=run.labels, settings=run.settings, error="RuntimeError: crashed")
    result = result or _solved(json.dumps(run.orders | {"labels": {}}))
    return Record(labels=run.labels, settings=run.settings, result=result)


@pytest.fixture
def make_results(tmp_path, monkeypatch):
    """Run a grid. `outcome(run)` may give a run's result, or "crash", in the solver's place."""
    monkeypatch.chdir(tmp_path)

    def make(outcome=None, limits=None, **search):
        mapping = _default_config()
        mapping["search"] |= SMALL | search
        mapping["search"]["budget"]["dfs"] |= limits or {}
        config, results = parse_config(mapping), Results(tmp_path / "results")
        runs = [run for batch in batches(config.search) for run in batch.runs]
        records = [asdict(_record(run, outcome)) for run in runs]
        version = {"format_version": FORMAT_VERSION}
        write_json(results.provenance_file, version | {"config": config.model_dump(mode="json")})
        write_json(results.records_file("search"), version | {"records": records})
        write_instances(results, {i.file_name: i.problem for i in instances(config.search)})
        return results

    return make


@pytest.fixture
def make_study(make_results):
    return lambda *args, **options: read_study(make_results(*args, **options))


@pytest.fixture
def invent(make_study):
    """A study with an instance for each given mapping from solver to run.

    A run is "crash", or its status and then points (value, work, backtracks): its improvements,
    and last the point at which it stopped. It makes 10 nodes, and takes a second per 1,000 work.
    """

    def point(value, work, backtracks):
        return {"value": value, "nodes": 10, "backtracks": backtracks, "work": work} | {
            "seconds": work / 1000
        }

    def make(*cases, **options):
        def outcome(run):
            given = cases[run.settings["problem"]["horizon"] - 1].get(run.labels["solver"], "crash")
            if given == "crash" or isinstance(given, dict):
                return given if given == "crash" else result("limit", (0, 1, 1)) | {"cuts": given}
            return result(*given)

        def result(status, *points):
            *trace, end = (point(*each) for each in points)
            bound = end["value"] if status == "optimal" else 1.0
            trace = [list(each.values()) for each in trace]
            return end | {"status": status, "upper_bound": bound, "trace": trace, "cuts": {}}

        horizons = list(range(1, len(cases) + 1))
        return make_study(outcome, horizon=horizons, unbounded_horizons=[], **options)

    return make


@pytest.fixture
def default_graphs():
    return _default_config()["search"]["graphs"]
