"""The worked example of docs/maps.md."""

import logging
import runpy
import shutil
from pathlib import Path

from copwin.problem import read_problem

ROOT = Path(__file__).parents[2]


def test_the_manual_shows_the_example_and_what_it_reads(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples" / "lake", tmp_path / "lake"))
    runpy.run_path("make_prior.py")
    with caplog.at_level(logging.INFO, "copwin"):
        read_problem("problem.yaml")
    assert [record.levelname for record in caplog.records] == ["INFO"] * 3
    manual = (ROOT / "docs" / "maps.md").read_text(encoding="utf-8")
    for text in (Path("problem.yaml").read_text(encoding="utf-8"), *caplog.messages[:2]):
        assert text in manual
