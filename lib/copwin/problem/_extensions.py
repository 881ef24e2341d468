"""What sets a core apart from the classic problem, in the words of the keys that ask for it.

A solver names the words that it takes, and is never run on a core that has another. So that none
can be forgotten, every field of the core counts: one that is not explained here is an extension
under its own name, unless it is at its default.
"""

from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from ._core import Core

# Each word, the field of a `Core`, a `Searcher` or a `Kind` that it explains, and whether it holds.
_WORDS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "searchers": ("Core.searchers", lambda core: len(core.searchers) > 1),
    "end": ("Kind.ends", lambda kind: not kind.ends[: kind.looks.shape[1]].all()),
    "wait": ("Kind.moves", lambda kind: not kind.moves.diagonal()[: kind.looks.shape[1]].all()),
    "radius or sees": (
        "Kind.looks",
        lambda kind: kind.looks.nnz > np.count_nonzero(kind.looks.diagonal()),
    ),
    "travel": ("Kind.under_way", lambda kind: len(kind.under_way)),
    "visibility": ("Core.visibility", lambda core: (core.visibility != 1).any()),
    "reward": ("Core.reward", lambda core: (core.reward != 1).any()),
    "motion by steps": ("Core.motions", lambda core: len(core.motions) > 1),
    "tracks": ("Core.places", lambda core: core.places is not None),
    "done": ("Searcher.done", lambda searcher: searcher.done),
}
_ANY_VALUE_IS_CLASSIC = {"Core.prior", "Searcher.kind", "Searcher.starts", "Kind.horizon"}
_EXPLAINED = _ANY_VALUE_IS_CLASSIC | {field for field, _ in _WORDS.values()}

EXTENSIONS = frozenset(_WORDS)
"""The words for teams, sensors and change, which every general solver takes."""


def extensions_of(core: "Core") -> tuple[str, ...]:
    kinds = dict.fromkeys(searcher.kind for searcher in core.searchers)
    parts: dict[str, Any] = {"Core": [core], "Searcher": core.searchers, "Kind": kinds}
    words = [
        word
        for word, (field, holds) in _WORDS.items()
        if any(map(holds, parts[field.partition(".")[0]]))
    ]
    words += [
        field.name
        for owner, members in parts.items()
        for part in members
        for field in fields(part)
        if f"{owner}.{field.name}" not in _EXPLAINED
        and getattr(part, field.name) is not field.default
    ]
    return tuple(dict.fromkeys(words))
