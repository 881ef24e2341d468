import json
from pathlib import Path

import pandas as pd
import pytest

from copwin import Problem, load_graph, score

TABLE = Path(__file__).parents[2] / "benchmarks" / "optima.csv"


@pytest.fixture(scope="module")
def table():
    return pd.read_csv(TABLE)


def test_every_plan_scores_its_value(table):
    graphs = {name: load_graph(name) for name in set(table.graph)}
    for row in table.itertuples():
        search = {"start": row.start, "prior": {row.target: 1}, "pod": row.pod}
        problem = Problem(
            graphs[row.graph], **search, motion={"stay": row.rho}, horizon=row.horizon
        )
        assert score(problem, json.loads(row.path)) == pytest.approx(row.value, abs=1e-12)


def test_bounds_are_consistent(table):
    assert len(table.drop_duplicates(["graph", "pod", "rho", "horizon"])) == len(table) == 594
    slack = table.upper_bound - table.value
    assert slack[table.status == "optimal"].between(0, 1e-6).all()
    assert (slack[table.status != "optimal"] > 0).all()
    # One more search, or a better sensor, never hurts.
    for axis, others in [("horizon", ["pod"]), ("pod", ["horizon"])]:
        rising = table.sort_values(axis).groupby(["graph", "rho", *others]).value.cummax()
        assert (rising <= table.upper_bound.loc[rising.index] + 1e-9).all()
