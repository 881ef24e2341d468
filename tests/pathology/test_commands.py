import json
from dataclasses import asdict

import pytest

from copwin.cli import main
from copwin.pathology import Model, measure


@pytest.fixture
def run(capsys):
    def run(command, status=0):
        with pytest.raises(SystemExit) as stop:
            main(command.split())
        assert stop.value.code == status
        return capsys.readouterr()

    return run


def test_the_exact_method_by_default(run):
    found = json.loads(run("pathology --branching 3 --granularity 10 --json").out)
    values = [found[key] for key in ("error_shallow", "error_deep", "pathology")]
    assert values == pytest.approx([0.17980804, 0.27056156, 1.504724], abs=1e-5)


def test_every_option_reaches_the_library(run):
    printed = run(
        "pathology -b 3 -g 4 -s 0.3 --trees 500 --seed 9 --method simulation --noise 0.2 "
        "--shallow 2 --deep 3 --tree-depth 4 --top-share 0.4 --requantise --json"
    )
    options = {"noise": 0.2, "shallow": 2, "deep": 3, "tree_depth": 4, "top_share": 0.4}
    model = Model(3, 4, 0.3, **options, requantise=True)
    assert json.loads(printed.out) == asdict(measure(model, method="simulation", trees=500, seed=9))


def test_an_undefined_ratio_is_null(run):
    found = json.loads(run("pathology -b 2 -g 2 -s 0.5 --trees 1 --json").out)
    assert (found["pathology"], found["reliable"]) == (None, False)


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("pathology -b 3 -g 10", "deeper search is worse"),
        ("pathology -b 3 -g 10 -s 0.9", "deeper search is better"),
        ("pathology -b 3 -g 10 -s 0.9 --trees 100", "unreliable"),
        ("pathology-threshold -b 3", "38"),
        ("pathology-threshold -b 3 --limit 20", "not found up to granularity 20"),
        ("pathology-puzzle", "181,440 solvable"),
        ("pathology-puzzle --list", "N S W E NW NE SW SE"),
    ],
)
def test_text_output(run, command, text):
    assert text in run(command).out


def test_the_puzzle_as_json(run):
    found = json.loads(run("pathology-puzzle S E NW -g 5 --json").out)
    assert (found["moves"], found["max_distance"]) == (["S", "E", "NW"], 44)
    assert found["error_deep"] == pytest.approx(0.123610, abs=1e-6)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("pathology -b 1 -g 5", "branching"),
        ("pathology -b 2 -g 5 -s nan", "similarity"),
        ("pathology -b 50 -g 5 --method simulation", "too large"),
        ("pathology-puzzle N S", "fewer than half"),
    ],
)
def test_bad_input_gets_one_line(run, command, cause):
    printed = run(f"{command} --json", status=2)
    assert printed.out == ""
    assert cause in printed.err
    assert printed.err.count("\n") == 1
