"""The study behind `make proofs`, and the tables that it fills."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from workflow_harness import TINY_GRID, Project

from copwin import InputError, Problem, load_results
from copwin.experiment._config_files import read_config
from copwin.search._proof_file import ProofFile
from copwin.study import proofs
from copwin.study._config import Config, parse_config
from copwin.study.proofs._jobs import prove
from copwin.verify import ProofError

ROOT = Path(__file__).parents[2]
PROBLEM = Problem("grid:5x5", start=0, prior={12: 1}, pod=0.4, motion={"stay": 0.9}, horizon=14)


def shipped_config(*changes):
    files = [ROOT / "config/config.yaml", ROOT / "config/proofs.yaml"]
    return parse_config(read_config(files, changes, names=Config.NAME_KEYS))


def test_the_shipped_config_has_the_thesis_and_every_instance_that_is_called_checked():
    config = shipped_config()
    runs = [run for batch in proofs.batches(config.proofs, config.search) for run in batch.runs]
    names = [run.labels["name"] for run in runs if run.labels["family"] == "literature:*"]
    assert len(runs) - len(names) == 594
    table = pd.read_csv(ROOT / "benchmarks/literature.csv")
    assert set(table.name[table.checked == "yes"]) <= set(names)


@pytest.mark.parametrize(("skip", "fault"), [("kong", "no instance matches"), ("'*'", "leaves no")])
def test_a_mistake_in_skip_is_named(skip, fault):
    with pytest.raises(InputError, match=fault):
        shipped_config(f"proofs={{skip: [{skip}]}}").check()


@pytest.mark.parametrize(
    ("name", "keys"),
    [("optima", ["graph", "pod", "rho", "horizon"]), ("literature", ["name"])],
)
def test_a_row_that_is_called_checked_has_a_proof_of_its_value(name, keys):
    table = pd.read_csv(ROOT / f"benchmarks/{name}.csv").query("checked == 'yes'")
    runs = pd.read_csv(ROOT / "benchmarks/proofs.csv").query("status == 'optimal'")
    runs = runs[runs.family.eq("literature:*") == (name == "literature")]
    both = table.merge(runs, on=keys, suffixes=("", "_checked"))
    assert len(both) == len(table) > 40
    assert both.value.between(both.value_checked - 1e-8, both.upper_bound_checked).all()


def test_a_run_gives_the_checkers_verdict_and_fails_with_its_proof(monkeypatch):
    assert prove(PROBLEM, 10**9, 1)["status"] == "optimal"
    assert prove(PROBLEM, 10**6, 1)["status"] == "limit"
    monkeypatch.setattr(ProofFile, "write", lambda *_: None)
    with pytest.raises(ProofError, match="neither closed nor continued"):
        prove(PROBLEM, 10**9, 1)


@pytest.mark.adversary
def test_the_workflow_reports_the_proofs_and_makes_none_twice(tmp_path):
    project = Project.create(tmp_path)
    shutil.copy(ROOT / "notebooks/proofs.ipynb", tmp_path / "notebooks")
    search = TINY_GRID | {"pod": [0.5], "horizon": [4, 6]}
    (tmp_path / "grid.yaml").write_text(yaml.safe_dump({"studies": ["proofs"], "search": search}))
    project.run("--cores", "1")
    assert "confirms the optimum of 2 of 2 instances" in project.report()
    assert proofs.load_proofs(load_results(project.results)).horizon.tolist() == [4, 6]
    assert "Nothing to be done" in project.run("--cores", "1")
