"""Tables of every awkward shape, in a real article."""

import re

import numpy as np
import pandas as pd
import pytest
from report_harness import faults_in_an_article

from copwin.experiment._latex import to_latex

ODD = r"[R&D] 5% \x $a_b^c$ #1 {~} <|> Orléans ρ ≤ ∞ --"  # noqa: RUF001


def shapes():
    random = np.random.default_rng(0)
    groups = [f"published measure {n}" for n in range(6)]
    wide = pd.DataFrame(
        random.integers(10**7, size=(60, 12)),
        columns=pd.MultiIndex.from_product([groups, ["DMEAN", "COPWIN"]]),
    )
    wide.insert(0, ("", "graph"), [f"graph {n}" for n in range(60)])
    words = ["Hammersmith", "MMM", "a", "King's Cross St. Pancras,", "x" * 90, "12,"]
    prose = [" ".join(random.choice(words, count)) for count in random.integers(1, 40, 50)]
    yield "small", pd.DataFrame({"name": [ODD[:12]], "value": [0.5]})
    yield "empty", pd.DataFrame(columns=["a", "b"])
    yield "odd", pd.DataFrame({ODD: [ODD, "*"], "y" * 100: ["[1]", ODD * 4]})
    yield "wide", wide
    yield "long", pd.DataFrame({"n": range(200)})
    yield "prose", pd.DataFrame({"a": prose, "n": 1.5, "b": prose[::-1], "c": prose})
    yield "keyless", pd.DataFrame(1e9, range(3), [f"error_of_search_{n}" for n in range(30)])
    for count in range(3, 12):  # Either side of each limit on width.
        yield f"edge{count}", pd.DataFrame("MW-0.5", range(32), list("abcdefghijk")[:count])


@pytest.mark.parametrize("size", ["10pt", "12pt"])
def test_any_table_fits_the_page(tmp_path, size):
    (tmp_path / "tables").mkdir()
    for name, table in shapes():
        for suffix, bold in ("", None), ("-bold", table.notna()):
            source = to_latex(table, {}, bold)
            (tmp_path / f"tables/{name}{suffix}.tex").write_text(source, encoding="utf-8")
    assert faults_in_an_article(list(tmp_path.glob("tables/*")), tmp_path, size) == []


def test_a_table_that_does_not_fit_is_noticed(tmp_path):
    (tmp_path / "tables").mkdir()
    for name, rows in {"wide": "x" * 200, "long": r"x\\" * 80}.items():
        table = tmp_path / f"tables/{name}.tex"
        table.write_text(rf"\begin{{tabular}}{{l}}{rows}\end{{tabular}}")
        assert faults_in_an_article([table], tmp_path)[0].startswith("Overfull")


def test_a_table_in_parts_keeps_every_cell_beside_the_name_of_its_row():
    table = dict(shapes())["wide"]
    source, found = to_latex(table, {}, None), {}
    for name, cells in re.findall(r"^(graph \d+) & (.*) \\\\$", source, re.MULTILINE):
        found.setdefault(name, []).extend(int(c.replace(",", "")) for c in cells.split(" & "))
    assert source.count(r"\toprule") > 2
    assert [[name, *cells] for name, cells in found.items()] == table.to_numpy().tolist()
