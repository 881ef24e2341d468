import csv

import numpy as np
import pandas as pd
import pytest
import rasterio
from general_oracle import mixes, value_of
from plan_cases import AREA_PLAN, NAMES, NOON, on_an_area, on_grid, with_odd_names

from copwin import InputError, solve
from copwin.plans import ScoredPlan, plan_table, printed_columns, write_csv, write_remaining
from copwin.problem import steps


def rows_of(problem, plan, folder):
    write_csv(problem, plan, folder / "plan.csv")
    return list(csv.DictReader((folder / "plan.csv").read_text("utf-8").splitlines()))


def test_a_classic_table_has_three_columns_and_adds_up():
    table = plan_table(with_odd_names(), NAMES)
    assert (table.index.name, list(table)) == ("step", ["vertex", "gain", "total"])
    assert table.total.to_dict() == {1: 0.125, 2: 0.25, 3: 0.375, 4: 0.5}


def test_on_any_mix_a_total_is_the_value_of_the_searches_so_far():
    for seed, keys, problem, paths, _ in mixes(120):
        plan = [own[len(own) // 2] for own in paths]
        table, so_far = plan_table(problem, plan), [[None] * problem.horizon for _ in plan]
        for place, row in enumerate(table.itertuples()):
            step, searcher = divmod(place, len(plan))
            assert row.vertex == plan[searcher][step], seed
            so_far[searcher][step] = row.vertex
            assert row.total == pytest.approx(value_of(keys, so_far)), seed
        if "detection" in table:
            unrewarded = {key: keys[key] for key in keys if key != "reward"}
            assert table.detection.iloc[-1] == pytest.approx(value_of(unrewarded, plan)), seed
        printed = printed_columns(ScoredPlan(problem, plan))
        assert list(map(float, printed["gain"])) == pytest.approx(
            [step.gain for step in steps(problem, plan)], abs=1e-6
        )


def test_every_form_of_a_plan_gives_the_same_table():
    problem = on_grid("2x3", 3)
    result = solve(problem, method="greedy")
    for form in (result, result.paths, iter(result.path), {"path": list(result.path), "start": 0}):
        pd.testing.assert_frame_equal(plan_table(problem, form), plan_table(problem, result.path))


def test_csv_keeps_names_but_disarms_formulas(tmp_path):
    rows = rows_of(with_odd_names(), NAMES, tmp_path)
    assert [row["vertex"] for row in rows] == ["'=1+1", *NAMES[1:]]
    assert list(rows[3]) == ["step", "vertex", "gain", "total", "lon", "lat"]
    assert list(rows[3].values()) == ["4", NAMES[3], "0.125", "0.5", "5.0", "55.0"]


def test_csv_on_an_area_has_the_time_and_the_centre_of_each_cell(tmp_path):
    problem = on_an_area(tmp_path, crs="EPSG:4326", corner=(-10, 60), cell=0.5)
    rows = rows_of(problem, AREA_PLAN, tmp_path)
    assert ",".join(rows[0]) == "step,searcher,vertex,gain,total,done,time,row,column,lon,lat"
    assert [",".join(rows[place].values()) for place in (0, 1, 5)] == [
        "1,1,1,0.125,0.125,True,2025-03-01T12:00:00Z,0,1,-9.25,59.75",
        "1,2,,0.0,0.125,False,2025-03-01T12:00:00Z,,,,",
        "3,2,6,0.0625,0.5,False,2025-03-01T12:20:00Z,1,2,-8.75,59.25",
    ]
    table = plan_table(problem, AREA_PLAN)
    assert table.time[1, 1] == NOON
    assert (str(table.vertex[3, 2]), str(table.column[3, 2])) == ("6", "2")
    assert printed_columns(ScoredPlan(problem, AREA_PLAN))["searcher 2"][:2] == [
        "(under way)",
        "7 (-8.2500, 59.2500)",
    ]


def test_a_large_team_is_printed_in_rows():
    problem = on_grid("2x3", 2, searchers=[{"start": 0}] * 7)
    printed = printed_columns(ScoredPlan(problem, [[1, 2]] * 7))
    assert list(printed) == ["step", "searcher", "vertex", "gain", "total"]
    assert printed["searcher"] == list("1234567") * 2


def test_the_remaining_mass_lies_where_the_tracks_end(tmp_path):
    write_remaining(on_an_area(tmp_path), AREA_PLAN, tmp_path / "left.tif")
    with rasterio.open(tmp_path / "left.tif") as left, rasterio.open(tmp_path / "area.tif") as area:
        assert (left.crs, left.transform) == (area.crs, area.transform)
        expected = [[0, 0, 1 / 16, 0], [0, 1 / 8, 1 / 16, 0], [0, 0, 0, 0]]
        assert left.read(1).tolist() == expected


def test_the_remaining_mass_is_that_before_the_target_moves_again(tmp_path):
    problem = on_grid("1x3", 2, prior={0: 1}, motion={"drift": [[0, 1, 1]]})
    write_remaining(problem, [0, 1], tmp_path / "left.TIFF")
    with rasterio.open(tmp_path / "left.TIFF") as left:
        np.testing.assert_array_equal(left.read(1), [[0, 0.25, 0]])
    with pytest.raises(InputError, match="needs an `area`"):
        write_remaining(with_odd_names(), NAMES, tmp_path / "left.tif")
