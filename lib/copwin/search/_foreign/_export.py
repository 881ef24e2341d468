"""A problem's core as plain JSON, for solvers in other languages. docs/programs.md describes it.

Version 1 holds teams, sensors and change. Version 2 adds the variants, and keeps all under the key
`problem`, so that a program written for version 1 fails on it instead of misreading it.
"""

import json
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ..._errors import InputError
from ...problem import EXTENSIONS, STATE_WORDS, Problem

FORMAT_HOLDS = {1: EXTENSIONS, 2: EXTENSIONS | STATE_WORDS | {"modes", "apart"}}
"""The extensions that each version of the format can state."""


def problem_json(problem: Problem, version: int | None = None) -> dict[str, Any]:
    """All that a solver needs, by default in the oldest version that can state the problem."""
    core = problem.core
    fit = [number for number, holds in FORMAT_HOLDS.items() if holds.issuperset(core.extensions)]
    if (version := min(fit, default=2) if version is None else version) not in FORMAT_HOLDS:
        raise InputError(f"the format has the versions 1 and 2, not {version}")
    if version not in fit:
        unknown = ", ".join(word for word in core.extensions if word not in FORMAT_HOLDS[version])
        raise InputError(f"version {version} of the format cannot state a problem with {unknown}")
    content = _content(problem)
    if version == 1:
        return {"format_version": 1} | content
    kinds = dict.fromkeys(searcher.kind for searcher in core.searchers)
    for entry, kind in zip(content["kinds"], kinds, strict=True):
        entry |= {"searches": kind.sites.searches.tolist(), "leaves": kind.sites.leaves.tolist()}
    content |= {"modes": list(core.modes.names) if core.modes else None, "apart": core.apart}
    return {"format_version": version, "problem": content}


def _content(problem: Problem) -> dict[str, Any]:
    core = problem.core
    kinds = list(dict.fromkeys(searcher.kind for searcher in core.searchers))
    return {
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


def write_json(problem: Problem, file: str | PathLike[str], version: int | None = None) -> None:
    """Write the file that a program gets as `{problem}`, or in version 2 as `{problem_v2}`."""
    Path(file).write_text(json.dumps(problem_json(problem, version)) + "\n", encoding="ascii")


def _rows(matrix: sparse.csr_array) -> list[list[tuple[int, Any]]]:
    entries = list(zip(matrix.indices.tolist(), matrix.data.tolist(), strict=True))
    return [entries[first:last] for first, last in pairwise(matrix.indptr.tolist())]
