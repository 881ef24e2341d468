"""Other papers' instances, generated from their definitions. docs/literature.md cites them."""

import fnmatch
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from ..._errors import InputError
from ..._messages import suggestion
from ...graphs import load_graph

PREFIX = "literature:"
Named = Iterator[tuple[str, dict[str, Any]]]


@cache
def literature_problems() -> dict[str, dict[str, Any]]:
    """The keys of each instance's problem file, by its name."""
    return dict([*_eagle(), *_royset_sato(), *_phung_ha(), *_asfora(), *_lejeune()])


def literature_names(pattern: str) -> list[str]:
    """The instances that an entry such as `literature:royset-sato-*` names."""
    wanted = pattern.removeprefix(PREFIX)
    if not (names := fnmatch.filter(literature_problems(), wanted)):
        hint = suggestion(wanted, literature_problems()) or f"; {PREFIX}* names them all"
        raise InputError(f"no instance of the literature matches {wanted!r}{hint}")
    return names


def _eagle() -> Named:
    for start in range(9):
        place = {"graph": "grid:3x3", "start": start, "prior": {8: 1}}
        yield f"eagle-start{start}", place | {"pod": 1.0, "motion": {"stay": 0.4}, "horizon": 10}


def _royset_sato() -> Named:
    """The team's chance of detection in one step is the same, whatever its size."""
    by_team = [(9, searchers, 10) for searchers in (1, 2, 4, 5, 15)]
    by_horizon = [(9, 3, horizon) for horizon in range(8, 16)]
    for side, searchers, horizon in [*by_team, *by_horizon, (5, 3, 10), (7, 3, 10), (9, 15, 15)]:
        keys = {
            "graph": f"grid:{side}x{side}",
            "searchers": [{"start": 0} for _ in range(searchers)],
            "prior": {side * side // 2: 1},
            "pod": 1 - 0.4 ** (3 / searchers),
            "motion": {"stay": 0.6},
            "horizon": horizon,
        }
        yield f"royset-sato-n{side}-j{searchers}-t{horizon}", keys


def _phung_ha() -> Named:
    """Their first search, on the start, meets almost no mass. So ours begin a step later."""
    rows, columns = np.indices((40, 40))

    def bell(row: int, column: int) -> Any:
        heights = np.exp(-((rows - row) ** 2 + (columns - column) ** 2) / 8)
        return heights / heights.sum()

    scenarios = {1: (bell(9, 9) + bell(4, 4), 0, 1), 5: (1.2 * bell(19, 29) + bell(19, 9), 1, 0)}
    for scenario, (mixture, down, right) in scenarios.items():
        shifted = np.pad(mixture, [(down, 0), (right, 0)])[:40, :40]
        keys = {
            "graph": "king:40x40",
            "start": 820,
            # Rounded, since the last digit of an exponential differs between processors.
            "prior": [[float(f"{mass:.10e}") for mass in row] for row in shifted],
            "pod": 1.0,
            "wait": False,
            "motion": {"steps": [{"stay": 1}, {"drift": [[down, right, 1]]}], "cycle": True},
            "horizon": 19,
        }
        yield f"phung-ha-{scenario}", keys


def _asfora() -> Named:
    """The target steps uniformly over its vertex and the neighbours, once before any search."""
    graph = load_graph("grid:10x10")
    steps = [[v, w, 1 / (len(graph[v]) + 1)] for v in graph for w in sorted([v, *graph[v]])]
    prior: dict[Any, float] = {}
    for tail, head, chance in steps:
        if tail in (14, 31, 33, 49, 68):
            prior[head] = prior.get(head, 0) + chance
    for (searchers, horizon), radius in product([(1, 3), *product(range(1, 6), [10])], (0, 1)):
        discounts = [0.99**step for step in range(1, horizon + 1)]
        keys = {
            "graph": "grid:10x10",
            "searchers": [{"start": 79} for _ in range(searchers)],
            "prior": prior,
            "pod": 1.0,
            "radius": radius,
            "motion": {"transitions": steps},
            "reward": [sum(discounts[step:]) for step in range(horizon)],
            "horizon": horizon,
        }
        yield f"asfora-r{radius}-j{searchers}-t{horizon}", keys


def _lejeune() -> Named:
    """A target that hides, and two classes of searchers who fly one sortie each from a base."""
    grid, base = load_graph("grid:9x9"), 81
    edges = [[v, w] for v in grid for w in sorted(grid[v])] + [[base, 27]]
    modes = {
        "open": {"motion": {"stay": 5 / 9}, "switch": {"hidden": 0.1}},
        "hidden": {"motion": {"stay": 1}, "switch": {"open": 5 / 6}, "seen": 0, "weight": 0},
    }
    for searchers, horizon in product((3, 15), (10, 12, 14, 15, 16, 17, 18, 20)):
        short = 7 * searchers // 10
        endurances = [6 * horizon // 10] * short + [8 * horizon // 10] * (searchers - short)
        keys = {
            "graph": {"vertices": [*grid, base], "edges": edges, "directed": True},
            "start": base,
            "end": 75,
            "open_end": True,
            "searchers": [{"endurance": endurance} for endurance in endurances],
            "prior": {40: 1},
            "modes": modes,
            "pod": 1 - 0.4 ** (3 / searchers),
            "horizon": horizon,
        }
        yield f"lejeune-j{searchers}-t{horizon}", keys
