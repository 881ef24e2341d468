"""A benchmark's table goes into its own place in a page, and says where it came from."""

import runpy
import sys
from pathlib import Path

import pytest

PAGES = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/pages.py"))
OTHER = "<!-- table: other -->\nkept\n<!-- end of table -->\n"


def test_a_table_replaces_its_own_place_and_names_the_machine(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["benchmarks/demo.py"])
    page = tmp_path / "page.md"
    page.write_text(f"Before\n<!-- table: demo -->\nstale\n<!-- end of table -->\n{OTHER}")
    PAGES["write_table"](page, "demo", ["graph", "s"], [["`a`", 1.5], ["b", "> 10"]], part="one")
    table, source = page.read_text().split("\n\n")[1:3]
    assert table == "| graph | s |\n| --- | --: |\n| `a` | 1.5 |\n| b | > 10 |"
    assert source.startswith(f"*From `python benchmarks/demo.py one` on {PAGES['cpu_name']()}")
    assert page.read_text().endswith(OTHER)


def test_a_missing_place_is_reported_before_any_row_is_measured(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(OTHER)
    with pytest.raises(SystemExit, match="no place for the table demo"):
        PAGES["write_table"](page, "demo", ["s"], (pytest.fail("measured") for _ in "1"))
