"""Tracks that are held out, to judge a plan that was made on the rest."""

import json

import numpy as np
import pytest

from copwin import InputError, Problem, score
from copwin.cli import main
from copwin.problem import Tracks, hold_out

PLAN = [1, 2, 2]


def on_tracks(places, weights=None, **keys):
    motion = {"tracks": Tracks(places, weights)}
    return Problem("path:4", start=0, pod=0.6, motion=motion, horizon=3, **keys)


def sample(seed, tracks):
    random = np.random.default_rng(seed)
    return random.integers(-1, 4, (tracks, 3)), random.random(tracks) + 0.1


def test_the_parts_share_no_track_and_lose_none():
    problem = on_tracks(np.indices((4, 4, 4)).reshape(3, -1).T)
    parts = hold_out(problem, 0.25)
    training, held = (set(map(tuple, p.motion.places)) for p in (parts.training, parts.held_out))
    assert (len(training), len(held), len(training | held)) == (48, 16, 64)
    assert len(problem.core.prior) == 64
    assert hold_out(problem, 0.25).training.digest == parts.training.digest
    assert hold_out(problem, 0.25, seed=1).training.digest != parts.training.digest


def test_the_estimate_is_the_score_on_the_tracks_held_out():
    parts = hold_out(on_tracks(*sample(0, 200), reward=[5, 3, 1], done=[1]), 0.3)
    places, weights, _ = parts.held_out.motion
    alone = on_tracks(places, weights, reward=[5, 3, 1])
    assert parts.estimate(PLAN).value == pytest.approx(score(alone, PLAN))
    missed = 0.4 ** (places == PLAN).cumsum(axis=1)
    from_now_on = 1 - weights @ missed[:, -1] / (weights @ missed[:, 0])
    assert parts.estimate(PLAN, after_done=True).value == pytest.approx(from_now_on)


def test_the_interval_holds_the_true_value_about_19_times_in_20():
    truth = 1 - (1 - 0.6 / 5) ** 3
    estimates = [hold_out(on_tracks(*sample(seed, 160)), 0.5).estimate(PLAN) for seed in range(200)]
    assert 0.91 <= np.mean([low <= truth <= high for _, low, high in estimates]) <= 0.99


def test_the_interval_is_no_point_when_all_tracks_agree():
    value, low, high = hold_out(on_tracks([[3, 3, 3]] * 200), 0.5).estimate(PLAN)
    assert (value, low, high) == (0, 0, pytest.approx(0.0456, abs=1e-4))


@pytest.mark.parametrize(
    ("share", "message"),
    [
        (20, "between 0 and 1"),
        (np.nan, "between"),
        (0.01, "none to hold out"),
        (0.99, "to plan on"),
    ],
)
def test_a_share_must_leave_tracks_on_both_sides(share, message):
    with pytest.raises(InputError, match=message):
        hold_out(on_tracks(*sample(0, 10)), share)


def test_only_tracks_can_be_held_out():
    problem = Problem("path:2", start=0, prior="uniform", pod=1, motion={"stay": 1}, horizon=1)
    with pytest.raises(InputError, match="only sampled tracks"):
        hold_out(problem, 0.2)


def test_the_commands_plan_on_the_rest_and_agree(tmp_path, monkeypatch, capsys):
    def run(command):
        with pytest.raises(SystemExit, match=r"^0$"):
            main(f"{command} --holdout 0.2".split())
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    places = np.abs(sample(0, 50)[0])
    rows = [f"{track},{step + 1},{v}" for (track, step), v in np.ndenumerate(places)]
    (tmp_path / "tracks.csv").write_text("\n".join(["track,step,vertex", *rows]))
    keys = {"graph": "path:4", "start": 0, "pod": 0.6, "horizon": 3}
    (tmp_path / "p.json").write_text(json.dumps(keys | {"motion": {"tracks": "tracks.csv"}}))
    solved, parts = (
        json.loads(run("solve p.json --method greedy --json")),
        hold_out(on_tracks(places), 0.2),
    )
    value, *interval = estimate = parts.estimate(solved["path"])
    assert solved["value"] == pytest.approx(score(parts.training, solved["path"]))
    assert solved["holdout"] == {"tracks": 10, "value": value, "value_interval": interval}
    assert str(estimate) in run("score p.json {} {} {}".format(*solved["path"]))
