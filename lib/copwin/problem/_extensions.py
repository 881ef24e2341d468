"""What sets a core apart from the classic problem, in the words of the keys that ask for it.

A solver names the words that it takes, and is never run on a core that has another. So that none
can be forgotten, every field of the core counts: one that is not explained here is an extension
under its own name, unless it is at its default.
"""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import numpy as np


def _vertices(kind: Any) -> int:
    return len(kind.ends) - len(kind.under_way)


def _sees_afar(kind: Any) -> Any:
    states = np.arange(len(kind.ends), dtype=np.int32).repeat(np.diff(kind.looks.indptr))
    return (kind.looks.indices % _vertices(kind) != states).any()


# Each word, the field of a `Core`, a `Searcher` or a `Kind` that it explains, and whether it holds.
_WORDS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "searchers": ("Core.searchers", lambda core: len(core.searchers) > 1),
    "end": ("Kind.ends", lambda kind: not kind.ends[: _vertices(kind)].all()),
    "wait": ("Kind.moves", lambda kind: not kind.moves.diagonal()[: _vertices(kind)].all()),
    "radius or sees": ("Kind.looks", _sees_afar),
    "travel": ("Kind.under_way", lambda kind: len(kind.under_way)),
    "visibility": ("Core.visibility", lambda core: (core.visibility != 1).any()),
    "reward": ("Core.reward", lambda core: (core.reward != 1).any()),
    "motion by steps": ("Core.motions", lambda core: len(core.motions) > 1),
    "tracks": ("Core.places", lambda core: core.places is not None),
    "done": ("Searcher.done", lambda searcher: searcher.done or searcher.past),
}
_ANY_VALUE_IS_CLASSIC = {"Core.prior", "Core.flown", "Searcher.kind", "Searcher.starts"}
_EXPLAINED = _ANY_VALUE_IS_CLASSIC | {"Kind.horizon", "Kind.memory", "Searcher.past"}
_EXPLAINED |= {field for field, _ in _WORDS.values()}

EXTENSIONS = frozenset(_WORDS)
"""The words for teams, sensors and change, which every general solver takes."""
STATE_WORDS = frozenset({"ready", "endurance", "open_end", "turn", "closed", "memory"})
"""The words of kinds with a `memory`. A solver that takes any graph of states takes them all."""


def words_of(kind: Any) -> tuple[str, ...]:
    """The extensions that one kind has. One with a memory was told them as it was built."""
    if kind.memory:
        is_explained = STATE_WORDS.intersection(kind.memory.words)
        return kind.memory.words + (() if is_explained else ("memory",))
    return tuple(word for word, (of, holds) in _WORDS.items() if "Kind." in of and holds(kind))


def extensions_of(core: Any) -> tuple[str, ...]:
    kinds = dict.fromkeys(searcher.kind for searcher in core.searchers)
    parts: dict[str, Any] = {"Core": [core], "Searcher": core.searchers, "Kind": kinds}
    of_kinds = [word for kind in kinds for word in words_of(kind)]
    words = [
        word
        for word, (field, holds) in _WORDS.items()
        if (word in of_kinds if "Kind." in field else any(map(holds, parts[field.split(".")[0]])))
    ]
    words += of_kinds
    words += [
        field.name
        for owner, members in parts.items()
        for part in members
        for field in fields(part)
        if f"{owner}.{field.name}" not in _EXPLAINED
        and getattr(part, field.name) is not field.default
    ]
    return tuple(dict.fromkeys(words))
