"""The games study, from its config to its tables and figures."""

import json
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import pytest
import yaml

from copwin import InputError, games
from copwin.experiment import Record
from copwin.study import games as study
from copwin.study.games import _jobs
from copwin.study.games._config import GamesConfig
from copwin.study.games._grid import batches
from copwin.study.games._results import tabulate

CONFIGS = Path(__file__).parents[2] / "config"
FIGURES = [
    study.capture_figure,
    study.cop_number_figure,
    study.randomness_figure,
    study.seeing_figure,
]
AWKWARD = r"_costs $\nonsense$"
SMALL = {
    "curves": {
        "graphs": [{"name": AWKWARD, "graph": "cycle:5"}],
        "variants": ["drunk"],
        "rounds": 2,
    },
    "cop_numbers": {
        "graphs": ["cycle:8"],
        "variants": ["drunk", {"name": AWKWARD, "game": "evasive"}],
        "probability": [1, 0.5],
        "rounds": [None, 1],
        "max_cops": 2,
    },
    "randomness": {
        "families": [{"name": AWKWARD, "graphs": ["path:5", "path:1"]}],
        "walk": "simple",
    },
    "census_order": 4,
    "seeing": {
        "problems": [
            {
                "name": AWKWARD,
                "graph": "path:3",
                "start": 1,
                "prior": "uniform",
                "pod": 0.6,
                "rho": 1,
            }
        ],
        "horizon": [1],
        "work_limit": 10**8,
    },
    "play": {"graph": "path:3", "variant": "classic", "seed": 0},
    "memory_limit": 1,
}


@pytest.fixture(scope="module")
def records():
    def record(run):
        settings = json.loads(json.dumps(run.settings))
        result = getattr(_jobs, run.function.partition(":")[2])(**run.read()[0])
        return Record(labels=run.labels, settings=settings, result=json.loads(json.dumps(result)))

    return [record(run) for batch in batches(GamesConfig(**SMALL)) for run in batch.runs]


def test_tables(records):
    data = tabulate(records)
    assert data.curves["curve"][0] == pytest.approx([0, 1 / 3, 7 / 9])
    assert data.table("cop_numbers")[["p", "n = 1", "n = ∞"]].to_numpy().tolist() == [
        *([1, ">2", "1"], [0.5, "2", "1"], [1, ">1", "1"], [0.5, ">1", "1"])
    ]
    assert data.randomness["cost"][0] == pytest.approx(2.5)
    assert "undefined" in data.table("randomness")["note"][1]
    assert data.table("census")["cop-win"].tolist() == [1, 1, 2, 5]
    assert data.seeing[["hidden", "visible"]].iloc[0].tolist() == pytest.approx([0.2, 0.6])


@pytest.mark.parametrize("crashed", [False, True])
def test_figures_show_users_names_and_crashes(records, crashed):
    if crashed:
        records = [replace(record, result=None, error="Boom") for record in records]
    for draw in FIGURES:
        figure = draw(tabulate(records))
        figure.canvas.draw()
        texts = [text.get_text() for text in figure.findobj(plt.Text)]
        plt.close(figure)
        assert any("nonsense" in text for text in texts)
        if crashed:
            assert any("missing" in text or text == "error" for text in texts)


def test_the_default_config_passes_its_checks():
    config = GamesConfig(**yaml.safe_load((CONFIGS / "config.yaml").read_text())["games"])
    study.check_config(config)
    keys = [run.key for batch in batches(config) for run in batch.runs]
    assert len(set(keys)) == len(keys)


@pytest.mark.parametrize(
    ("part", "change", "message"),
    [
        ("curves", {"variants": ["sober"]}, r"games.curves.variants\[0\].*classic, drunk"),
        ("curves", {"graphs": ["king:99x99"]}, r"games.curves.variants\[0\] on king:99x99.* GB"),
        (
            "cop_numbers",
            {"graphs": [{"name": "apart", "graph": {"edges": [[0, 1], [2, 3]]}}]},
            r"games.cop_numbers.graphs\[0\].*not connected",
        ),
        (
            "cop_numbers",
            {"variants": [{"name": "x", "game": "fast", "options": {"sped": 2}}]},
            r"games.cop_numbers.variants\[0\].*no option sped",
        ),
        ("play", {"graph": "pth:3"}, "games.play"),
    ],
)
def test_mistakes_are_refused_by_key(part, change, message):
    with pytest.raises(InputError, match=message):
        study.check_config(GamesConfig(**SMALL | {part: SMALL[part] | change}))


def test_a_long_play_is_drawn_by_its_first_rounds_and_its_last():
    graph = nx.path_graph(9)
    play = games.solve(games.evasive(graph, capture_probability=1, walk="adversarial")).play(
        state=(0, 8)
    )
    titles = [ax.get_title() for ax in study.draw_play(graph, play, panels=3).axes]
    assert titles == ["start", "round 1", "round 8: captured"]


def test_a_play_off_the_graph_is_not_drawn():
    with pytest.raises(InputError, match="Position"):
        study.draw_play(nx.path_graph(2), games.Play(("s", "F"), captured=True))
