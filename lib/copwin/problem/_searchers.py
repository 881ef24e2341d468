"""The team as the user gave it: each searcher's keys, its start and its past."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .._errors import InputError
from .._files import StrictModel
from .._limits import MAX_SEARCHERS
from .._messages import suggestion, within
from ._ground import Ground
from ._keys import SEARCHER_KEYS, without_problem_keys
from ._kinds import Abilities
from ._modes import Mode, check_names

_RUN_KEYS_STOP_HERE = True  # It builds the problem, whose digest is in a run's key.


class Member(NamedTuple):
    """A searcher as the user gave it. `starts` of None are the problem's own, as is no `pod`."""

    starts: tuple[int, ...] | None
    abilities: Abilities
    done: tuple[int | None, ...] = ()


def stops_of(keys: Mapping[str, Any]) -> list[Any]:
    """Where searchers must stand, as it was given. `Problem` checks it later."""
    team = keys["searchers"] if isinstance(keys["searchers"], list | tuple) else ()
    entries = [keys, *(dict(each) for each in team if isinstance(each, Mapping | StrictModel))]
    return [entry.get(name) for entry in entries for name, key in SEARCHER_KEYS.items() if key.stop]


def read_searcher_keys(
    given: Mapping[str, Any], modes: Sequence[Mode], ground: Ground
) -> dict[str, Any]:
    """Those of a searcher's keys that are set, checked and in terms of indices."""
    read: dict[str, Any] = {}
    for name, key in SEARCHER_KEYS.items():
        if given.get(name) is not None:
            assert key.read, f"{name} needs a reader"
            with within(name):
                if key.instead_of and given.get(key.instead_of) is not None:
                    raise InputError(f"give this or `{key.instead_of}`, not both")
                read[key.instead_of or name] = key.read(given[name], ground)
    with within("seen"):
        check_names(read.get("seen", ()), modes)
    return read


def read_team(
    searchers: Any, shared: Abilities, done: Any, modes: Sequence[Mode], ground: Ground
) -> list[Member]:
    """The searchers, or the one that `start` places, each with the searches that it has made."""
    team = [Member(None, _abilities(shared))]
    if searchers is not None:
        if not isinstance(searchers, Sequence) or isinstance(searchers, str) or not searchers:
            raise InputError("searchers: give a list with an entry such as {start: 0} for each")
        if len(searchers) > MAX_SEARCHERS:
            raise InputError(
                f"searchers: {len(searchers):,} are given; the limit is {MAX_SEARCHERS}"
            )
        team = []
        for position, entry in enumerate(searchers):
            with within(f"searchers.{position}"):
                team.append(_member(entry, shared, modes, ground))
    if done is None:
        return team
    with within("done"):
        lists = paths_in(done, len(team), ground)
        return [
            member._replace(done=tuple(map(ground.searched, past)))
            for member, past in zip(team, lists, strict=True)
        ]


def paths_in(given: Any, searchers: int, ground: Ground) -> list[list[Any]]:
    """A list of entries for each searcher. A lone searcher's may stand by itself."""
    if not ground.is_list(given):
        raise InputError(f"give a list of vertices for each searcher, not {given!r}")
    items = list(given)
    nested = bool(items) and all(map(ground.is_list, items))
    paths = [list(item) for item in items] if nested else [items] * (1 if items else searchers)
    if len(paths) != searchers:
        raise InputError(
            f"give a list of vertices for each searcher: there are {searchers}, not {len(paths)}"
        )
    return paths


def _member(entry: Any, shared: Abilities, modes: Sequence[Mode], ground: Ground) -> Member:
    if not isinstance(entry, Mapping):
        raise InputError(f"give a mapping with its `start`, not {entry!r}")
    for key in without_problem_keys(entry).keys() - SEARCHER_KEYS.keys():
        hint = suggestion(str(key), SEARCHER_KEYS) or f"; the keys are {', '.join(SEARCHER_KEYS)}"
        raise InputError(f"unknown key {key!r}{hint}")
    keys = {**shared, **read_searcher_keys(entry, modes, ground)}
    if "start" not in keys:
        raise InputError("start: this is missing; add it here, or at the top level for all")
    return Member(keys["start"], _abilities(keys))


def _abilities(keys: Mapping[str, Any]) -> Abilities:
    """Without the keys at their defaults, so that searchers who are alike compare equal."""

    def is_set(name: str) -> bool:
        default = SEARCHER_KEYS[name].default
        return name != "start" and (default is None or keys[name] != default)

    return {name: keys[name] for name in SEARCHER_KEYS if name in keys and is_set(name)}
