"""Warnings about a problem as a whole."""

import pytest

from copwin import InputError
from copwin.problem import build_problem

ONE_WAY = {"edges": [[2, 1], [1, 0]], "directed": True}


@pytest.fixture
def warnings(caplog):
    def warnings(**keys):
        usual = {"graph": "path:9", "start": 0, "prior": {8: 3, 0: 1}, "pod": 0.5, "horizon": 4}
        build_problem(usual | {"motion": {"stay": 1}} | keys)
        return " ".join(caplog.messages)

    return warnings


@pytest.mark.parametrize(
    ("keys", "doubt"),
    [
        ({}, "start: 75% of the mass is out of its reach within 4 steps"),
        ({"horizon": 7, "prior": {8: 1}}, "all of the mass"),
        ({"motion": {"stay": 0.5}}, "75%"),
        ({"graph": ONE_WAY, "prior": "uniform", "motion": {"stay": 0.5}}, "no way leads"),
        ({"graph": "grid:3x3", "start": [1, 2]}, "write {row: 1, col: 2}"),
        (
            {"graph": "grid:3x3", "start": None, "searchers": [{"start": [2, 2]}]},
            "{row: 2, col: 2}",
        ),
    ],
)
def test_a_doubtful_problem(warnings, keys, doubt):
    assert doubt in warnings(**keys)


@pytest.mark.parametrize(
    "keys",
    [
        {"horizon": 8},
        {"horizon": 5, "motion": {"stay": 0.5}},
        {"radius": 4},
        {"start": [0, 5]},
        {"start": None, "searchers": [{"start": 0}, {"start": 5, "wait": False}]},
        {"graph": "grid:3x3", "start": [0, 8]},
    ],
)
def test_no_false_alarm(warnings, keys):
    assert not warnings(**keys)


def test_a_track_that_has_left_before_the_searcher_comes(warnings, tmp_path):
    (tmp_path / "t.csv").write_text("track,step,vertex\na,1,2\na,2,3\n")
    assert "all of the mass" in warnings(prior=None, motion={"tracks": tmp_path / "t.csv"})


def test_a_refusal_is_one_line_that_carries_the_first_warning(warnings, tmp_path, caplog):
    caplog.set_level("INFO", "copwin")
    (tmp_path / "g.csv").write_text("1,7,8\n2,8,9\n3,9,6\n")
    with pytest.raises(InputError, match=r"no vertex '6'.*columns: \[2, 3\]") as refusal:
        warnings(graph=str(tmp_path / "g.csv"), start=6)
    assert "\n" not in str(refusal.value)
    assert not caplog.messages
