import json
from dataclasses import asdict, replace
from pathlib import Path
from pkgutil import resolve_name

import matplotlib.pyplot as plt
import numpy as np
import pytest
import yaml
from snakemake.utils import update_config

from copwin._errors import InputError
from copwin.pathology import Model, measure
from copwin.study import Record, pathology
from copwin.study.pathology._config import PathologyConfig
from copwin.study.pathology._jobs import least_granularity

CONFIGS = Path(__file__).parents[2] / "config"
PLOTS = [
    pathology.plot_independent,
    pathology.plot_dependent,
    pathology.plot_thresholds,
    pathology.plot_puzzles,
]


def configured(preset="smoke", **changes):
    section = {}
    for name in ("config", preset):
        update_config(section, yaml.safe_load((CONFIGS / f"{name}.yaml").read_text())["pathology"])
    update_config(section, changes)
    return PathologyConfig.model_validate(section)


def runs(config):
    return [run for batch in pathology.batches(config) for run in batch.runs]


def solved(config):
    results = {run.key: resolve_name(run.function)(**run.settings) for run in runs(config)}
    stored = json.loads(json.dumps(results))
    return [
        Record(labels=run.labels, settings=run.settings, result=stored[run.key])
        for run in runs(config)
    ]


def verdict(study, claim):
    table = pathology.verdicts(study)
    (row,) = table[table["claim"].str.contains(claim)].itertuples()
    return row


def with_cells(study, ratio, error=0.001):
    cells = study.cells.assign(pathology=ratio, pathology_se=error, reliable=True)
    return replace(study, cells=cells)


def render_all(study):
    for plot in PLOTS:
        figure = plot(study)
        figure.canvas.draw()
        assert figure.axes
        plt.close(figure)


@pytest.fixture(scope="module")
def records():
    return solved(configured())


@pytest.fixture
def study(records):
    return pathology.read_study(configured(), records)


def test_a_cell_is_what_the_library_gives(study):
    cell = study.cells.set_index(["branching", "granularity", "similarity"]).loc[3, 10, 0.8]
    assert cell["pathology"] == measure(Model(3, 10, 0.8), trees=study.config.trees).pathology


def test_verdicts_on_real_runs(study):
    assert verdict(study, "rises with branching, in independent").verdict == "reproduced"
    assert verdict(study, "falls with granularity, in independent").verdict == "reproduced"
    assert verdict(study, "Pathology falls with similarity").verdict == "reproduced"
    assert verdict(study, "threshold rises").verdict == "reproduced"
    assert verdict(study, "exponentially").verdict == "not reproduced"


@pytest.mark.parametrize(
    ("ratios", "error", "expected"),
    [
        ({2: 1, 3: 2, 4: 3, 5: 4}, 0.01, ("reproduced", 24, 0, 0)),
        ({2: 1, 3: 2, 4: 4, 5: 3}, 0.01, ("in part", 20, 0, 4)),
        ({2: 4, 3: 3, 4: 2, 5: 1}, 0.01, ("not reproduced", 0, 0, 24)),
        ({2: 4, 3: 3, 4: 2, 5: 1}, 1.0, ("undecided", 0, 24, 0)),
    ],
)
def test_a_verdict_follows_the_data(study, ratios, error, expected):
    made_up = with_cells(study, study.cells["branching"].map(ratios), error)
    row = verdict(made_up, "rises with branching, in independent")
    assert (row.verdict, row.agree, row.undecided, row.disagree) == expected


def test_exponential_growth_would_be_recognised(study):
    thresholds = study.thresholds.assign(threshold=3 ** study.thresholds["branching"])
    assert verdict(replace(study, thresholds=thresholds), "exponentially").verdict == "reproduced"


def test_a_model_that_tracked_the_puzzle_would_be_recognised(study):
    g, is_model = study.puzzles["granularity"].astype(float), study.puzzles["heuristic"] == "model"
    puzzles = study.puzzles.assign(pathology=(10 + is_model) / g, pathology_se=0.0, reliable=True)
    table = pathology.verdicts(replace(study, puzzles=puzzles))
    assert list(table.loc[table["claim"].str.contains("8-puzzle"), "verdict"]) == ["reproduced"] * 3


def test_a_flagged_ratio_is_neither_drawn_nor_counted(study):
    flagged = ~study.cells["reliable"]
    assert flagged.any()
    wild = study.cells.fillna({"pathology_se": 0})
    wild.loc[flagged, "pathology"] = 1e-3
    changed = replace(study, cells=wild)
    assert pathology.verdicts(changed).equals(pathology.verdicts(study))
    figure = pathology.plot_dependent(changed)
    hidden = sum(np.ma.count_masked(image.get_array()) for ax in figure.axes for image in ax.images)
    assert hidden == flagged.sum()
    plt.close(figure)


@pytest.mark.parametrize(
    ("model", "limit", "expected"),
    [(Model(3, 2), 100, (38, 38, 38)), (Model(3, 2), 20, (None, 21, None))],
)
def test_an_exact_threshold_has_no_range(model, limit, expected):
    found = least_granularity(asdict(model), limit)
    assert (found["threshold"], found["at_least"], found["at_most"]) == expected


def test_a_sampled_threshold_has_a_range_that_holds_the_truth():
    found = least_granularity(asdict(Model(2, 2)), 200, method="sampler", trees=10_000)
    assert 2 < found["at_least"] < 11 < found["at_most"]


@pytest.mark.parametrize("every", [1, 3])
def test_crashed_runs_stay_visible(records, every):
    damaged = [
        replace(record, result=None, error="boom") if position % every == 0 else record
        for position, record in enumerate(records)
    ]
    study = pathology.read_study(configured(), damaged)
    assert f"crashed: {len(records[::every])}." in str(study)
    assert len(pathology.puzzle_summary(study)) == 1
    assert (set(pathology.verdicts(study)["verdict"]) == {"not tested"}) == (every == 1)
    render_all(study)


def test_a_grid_of_single_values():
    config = configured(
        model={"shallow": 2, "deep": 3, "tree_depth": 4, "requantise": True},
        independent={"branching": [4], "granularity": [6]},
        dependent={"branching": [3], "granularity": [4], "similarity": [0.5]},
        threshold={"limit": 2, "sampled_limit": 2},
        puzzle={"granularity": [3]},
    )
    study = pathology.read_study(config, solved(config))
    assert len(study.independent) == len(study.dependent) == 1
    assert verdict(study, "Pathology falls with similarity").verdict == "not tested"
    render_all(study)


def test_only_new_work_gets_new_keys():
    def new(**changes):
        known = {run.key for run in runs(configured())}
        return [run.labels for run in runs(configured(**changes)) if run.key not in known]

    assert new(dependent={"granularity": [10, 5, 2]}, puzzle={"moves": ["nw e s"]}) == []
    assert {labels["granularity"] for labels in new(dependent={"granularity": [5, 6]})} == {6}
    assert {labels.get("similarity") for labels in new(seed=1)} == {0.8, None}


def test_the_full_sweep_has_every_variant_in_short_batches():
    batches = pathology.batches(configured("thesis"))
    assert sum(batch.name.startswith("puzzle") for batch in batches) == 126
    assert max(batch.seconds for batch in batches) < 15 * 60


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": {"noise": 0}}, "pathology.model: noise must"),
        ({"model": {"deep": 6}}, "pathology.model: .*raise tree_depth"),
        ({"independent": {"branching": [500]}}, "pathology.independent, at branching 500"),
        ({"trees": 10**10}, "pathology.dependent, .*too many"),
        ({"puzzle": {"moves": ["N S"]}}, "pathology.puzzle.moves: .*fewer than half"),
        ({"puzzle": {"moves": ["all", "N S W E"]}}, "pathology.puzzle.moves: .*twice"),
    ],
)
def test_mistakes_in_the_config_name_their_key(changes, message):
    with pytest.raises(InputError, match=message):
        pathology.check_config(configured(**changes))
