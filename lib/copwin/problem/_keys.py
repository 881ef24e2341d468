"""Every key of a problem, declared once.

A key is a field of one of these models. Its type is its form in a file, and its `Key` says what
else copwin must know of it. Problem files, a searcher's entry, a study's axes, the config's schema
and the list of files that a run depends on all follow from that.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from .._errors import InputError
from .._files import Number, StrictModel, TableFile, WholeNumber
from . import _abilities as read
from ._data_files import read_motion
from ._forms import (
    Delays,
    Drift,
    ModeName,
    Sees,
    Spells,
    StartSpec,
    Transitions,
    ValuesSpec,
    file_or,
    mapping_or,
)
from ._graph import GraphOrArea
from ._ground import Ground
from ._motion import checked_motion


@dataclass(frozen=True)
class Key:
    """What is particular to a key, besides its form."""

    read: Callable[[Any, Ground], Any] | None = None
    """For a searcher's key: checks a value, and puts it in terms of indices."""
    names: Literal["value", "list"] | None = None
    """Whether its value, or only a list as its value, holds names, which YAML must not respell."""
    default: Any = None
    """For a searcher's key: the value that is the same as leaving it out."""
    file: bool = False
    """Whether it may name a file, which is then found relative to the problem file."""
    load: Callable[[TableFile, Any, Any], Any] | None = None
    """Reads that file, given the graph and its index, if `Problem` takes no path for this key."""
    each: str | None = None
    """For a list or a mapping of entries: the key whose rules each entry follows."""
    stop: bool = False
    """Whether it says where a searcher must stand. An area grows to hold such places."""
    instead_of: str | None = None
    """The searcher's key that it is another way to give. `read` returns that key's value."""
    classic: bool = False
    """Whether the thesis's problem has it."""


def _load_motion(file: TableFile, graph: Any, index: Any) -> Any:
    return checked_motion(read_motion(file, len(graph), index), list(graph))


class OneMotion(StrictModel):
    """A lazy walk, the transitions one by one, or a drift."""

    stay: Number | None = None
    transitions: Annotated[Transitions | None, Key(names="list")] = None
    drift: Drift | None = None


FileSpec: Any = file_or(str)
OneMotionSpec: Any = file_or(OneMotion)


class Motion(OneMotion):
    """Besides, a motion for each step, or tracks and the times at which they are searched."""

    steps: Annotated[list[OneMotionSpec] | None, Key(each="motion")] = None
    cycle: bool | None = None
    tracks: Annotated[FileSpec | None, Key(file=True)] = None
    first: Any = Field(None, alias="from")
    step: Number | None = None
    time_zone: Any = None
    epoch: Any = None
    ended: Literal["stay", "vanish"] | None = None


class TravelByLength(StrictModel):
    attribute: Annotated[str, Key(names="value")]
    per_step: Number


MotionSpec: Any = file_or(Motion)
TravelSpec: Any = mapping_or(TravelByLength, Delays)


class SearcherKeys(StrictModel):
    """The keys that a searcher may set for itself."""

    start: Annotated[StartSpec | None, Key(read.stops, "value", stop=True, classic=True)] = None
    pod: Annotated[ValuesSpec | None, Key(read.pod, file=True, classic=True)] = None
    sweep_width: Annotated[Number | None, Key(read.sweep_width, instead_of="pod")] = None
    end: Annotated[StartSpec | None, Key(read.stops, "value", stop=True)] = None
    wait: Annotated[bool | None, Key(read.flag, default=True)] = None
    radius: Annotated[WholeNumber | None, Key(read.radius, default=0)] = None
    sees: Annotated[Sees | None, Key(read.sees, "list", file=True)] = None
    travel: Annotated[TravelSpec | None, Key(read.travel, "list", file=True)] = None
    seen: Annotated[dict[ModeName, Number] | None, Key(read.seen, default={})] = None
    ready: Annotated[WholeNumber | None, Key(read.steps, default=1)] = None
    endurance: Annotated[WholeNumber | None, Key(read.steps)] = None
    open_end: Annotated[bool | None, Key(read.flag, default=False)] = None
    turn: Annotated[Number | None, Key(read.turn, default=180)] = None
    closed: Annotated[Spells | None, Key(read.closed, "list", default=())] = None


PriorKey = Annotated[ValuesSpec | None, Key(file=True, classic=True)]
MotionKey = Annotated[MotionSpec | None, Key(file=True, load=_load_motion, classic=True)]


class ModeKeys(StrictModel):
    """The keys of one of the target's modes."""

    prior: PriorKey = None
    motion: MotionKey = None
    weight: Number | None = None
    switch: dict[ModeName, Number] | None = None
    seen: Number | None = None


class FlownFile(StrictModel):
    """A GPX file, its sensor, and the seconds of the longest leg that counts as searched."""

    file: Annotated[Path, Key(file=True)]
    searcher: Annotated[WholeNumber, Field(ge=1)] | None = None
    pod: Annotated[Number, Field(ge=0, le=1)] | None = None
    sweep_width: Annotated[Number, Field(ge=0, allow_inf_nan=False)] | None = None
    max_gap: Annotated[Number, Field(gt=0)] | None = None


def flown_entries(given: Any) -> list[Any]:
    """One file stands for a list of it, and a file's name for a mapping."""
    entries = given if isinstance(given, list | tuple) else [given]
    return [each if isinstance(each, Mapping | FlownFile) else {"file": each} for each in entries]


FlownSpec = Annotated[list[FlownFile], BeforeValidator(flown_entries)]


def without_problem_keys(entry: Any) -> Any:
    """A searcher's entry, unless it has a key such as `apart` that no one searcher can set."""
    for key in entry if isinstance(entry, Mapping) else ():
        if key in PROBLEM_KEYS and key not in SEARCHER_KEYS:
            raise InputError(f"unknown key {key!r} for one searcher; give it at the top level")
    return entry


SearcherSpec = Annotated[SearcherKeys, BeforeValidator(without_problem_keys)]
# A mode may have nothing after its name, which our YAML reads as empty text.
ModeSpec = Annotated[ModeKeys, BeforeValidator(lambda keys: {} if keys in (None, "") else keys)]


class ProblemFile(SearcherKeys):
    """The keys of a problem file. Only their form is checked here; `Problem` checks the rest."""

    graph: Annotated[GraphOrArea, Key(classic=True)]
    prior: PriorKey = None
    motion: MotionKey = None
    horizon: WholeNumber
    searchers: Annotated[list[SearcherSpec] | None, Key(each="searcher")] = None
    visibility: list[Number] | None = None
    reward: list[Number] | None = None
    done: Annotated[list[Any] | None, Key(names="list")] = None
    modes: Annotated[dict[ModeName, ModeSpec] | None, Key(each="mode")] = None
    apart: bool | None = None
    flown: Annotated[FlownSpec | None, Key(file=True, each="flown")] = None


def keys_of(*models: type[StrictModel]) -> dict[str, Key]:
    """The keys of these models, by the names that users write."""
    return {
        field.alias or name: next((m for m in field.metadata if isinstance(m, Key)), Key())
        for model in models
        for name, field in model.model_fields.items()
    }


KEYS = keys_of(ProblemFile, Motion, TravelByLength) | {"file": keys_of(FlownFile)["file"]}
"""Those of a problem and of its parts."""
PROBLEM_KEYS = keys_of(ProblemFile)
SEARCHER_KEYS = keys_of(SearcherKeys)
MODE_KEYS = keys_of(ModeKeys)
