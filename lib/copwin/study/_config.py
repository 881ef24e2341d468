"""The workflow's config: the one source of its validation and of its published schema."""

import json
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, Literal

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from .._errors import InputError
from ._section import Axis, Section
from .games._config import GamesConfig
from .pathology._config import PathologyConfig
from .search._config import SearchConfig


class Config(Section):
    """Which studies run, and the grid of each."""

    studies: Axis[Literal["search", "games", "pathology"]]
    """The studies to run."""
    search: SearchConfig
    games: GamesConfig
    pathology: PathologyConfig

    def check(self) -> None:
        for study in self.studies:
            getattr(self, study).check()


def parse_config(mapping: Mapping[str, Any]) -> Config:
    """The config in `mapping`, or an `InputError` that names every faulty key."""
    try:
        return Config.model_validate(mapping)
    except ValidationError as error:
        raise InputError("\n".join(map(_describe, error.errors()))) from None


def schema() -> str:
    """The JSON Schema of a config file. No key is required, since files merge over the default."""
    document = Config.model_json_schema()
    for model in [document, *document["$defs"].values()]:
        model.pop("required", None)
    return json.dumps(document, indent=2) + "\n"


def _describe(error: ErrorDetails) -> str:
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"])[1:]
    match error["type"]:
        case "extra_forbidden":
            return f"{key}: unknown key{_suggestion(str(error['loc'][-1]))}"
        case "missing":
            return f"{key}: this key is required"
        case "value_error":
            return f"{key}: {error['ctx']['error']}"
    return f"{key}: {error['msg']}, not {error['input']!r}"


def _suggestion(unknown: str) -> str:
    document = Config.model_json_schema()
    models = [document, *document["$defs"].values()]
    known = {key for model in models for key in model.get("properties", ())}
    if unknown in known:
        return " in this place; see config/README.md for where it belongs"
    near = get_close_matches(unknown, sorted(known), n=1)
    return f"; did you mean {near[0]!r}?" if near else ""
