"""The chance by mode and the expected time, against the keys, in Python and on the command line."""

import json

import numpy as np
import pytest
from general_oracle import finds, plan_misses, variant_mixes
from typer.testing import CliRunner

from copwin import Problem, solve
from copwin.cli import app

KEYS = {"graph": "path:2", "start": 0, "prior": {1: 1}, "pod": 0.5, "motion": {"stay": 1}}


def test_both_follow_from_the_chance_of_a_find_at_each_step_in_each_mode():
    with_modes = 0
    for seed, keys, _, _, values in variant_mixes(80):
        if values.max() < 0:
            continue
        horizon = keys["horizon"]
        reward = np.arange(horizon, 0, -1) * (1, 0.1)[seed % 2]
        result = solve(Problem(**keys | {"reward": reward}), method="greedy")
        (found,) = finds(keys, plan_misses(keys, result.paths))
        time = found.sum(axis=1) @ range(1, horizon + 1) + (1 - found.sum()) * (horizon + 1)
        assert result.expected_time == pytest.approx(time), seed
        if "modes" in keys:
            with_modes += 1
            by_mode = dict(zip(keys["modes"], found.sum(axis=0), strict=True))
            assert result.detection_by_mode == pytest.approx(by_mode), seed
        else:
            assert result.detection_by_mode is None
    assert with_modes > 10


@pytest.mark.parametrize("reward", [None, [1, 1, 1], [4, 3, 2], [2, 1, 0], [3, 2, 1.001]])
def test_another_reward_gives_no_expected_time(reward):
    result = solve(Problem(**KEYS, horizon=3, reward=reward), method="greedy")
    assert result.expected_time is None
    assert "expected" not in result.summary()


def test_the_commands_give_both(tmp_path):
    modes = {"open": {}, "hidden": {"seen": 0}}
    file = tmp_path / "problem.json"
    file.write_text(json.dumps(KEYS | {"horizon": 2, "reward": [2, 1], "modes": modes}))

    def run(*words):
        return CliRunner().invoke(app, [words[0], str(file), *words[1:]]).stdout

    for command in ("solve", "--method", "greedy"), ("score", "1", "1"):
        fields = json.loads(run(*command, "--json"))
        assert fields["expected_time"] == 0.25 * 1 + 0.125 * 2 + 0.625 * 3
        assert fields["detection_by_mode"] == {"open": 0.375, "hidden": 0}
        assert "2.375000" in run(*command)
    assert "open 0.375000, hidden 0.000000" in run("solve", "--method", "greedy")
