"""A problem's core as plain JSON, for solvers in other languages. docs/programs.md describes it."""

import json
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ...problem import Problem

FORMAT_VERSION = 1


def problem_json(problem: Problem) -> dict[str, Any]:
    """All that a solver needs, with vertices as indices."""
    core = problem.core
    kinds = list(dict.fromkeys(searcher.kind for searcher in core.searchers))
    return {
        "format_version": FORMAT_VERSION,
        "vertices": list(map(str, problem.vertices)),
        "horizon": core.horizon,
        "searchers": [
            {
                "kind": kinds.index(each.kind),
                "starts": list(map(int, each.starts)),
                "done": list(map(int, each.done)),
            }
            for each in core.searchers
        ],
        "kinds": [
            {
                "moves": [[state for state, _ in row] for row in _rows(kind.moves)],
                "looks": _rows(kind.looks),
                "ends": np.flatnonzero(kind.ends).tolist(),
            }
            for kind in kinds
        ],
        "prior": core.prior.tolist(),
        "motions": list(map(_rows, core.motions)),
        "places": None if core.places is None else core.places.tolist(),
        "visibility": core.visibility.tolist(),
        "reward": core.reward.tolist(),
    }


def write_json(problem: Problem, file: str | PathLike[str]) -> None:
    """Write the file that a program gets as `{problem}`."""
    Path(file).write_text(json.dumps(problem_json(problem)) + "\n", encoding="ascii")


def _rows(matrix: sparse.csr_array) -> list[list[tuple[int, Any]]]:
    entries = list(zip(matrix.indices.tolist(), matrix.data.tolist(), strict=True))
    return [entries[first:last] for first, last in pairwise(matrix.indptr.tolist())]
