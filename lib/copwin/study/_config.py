"""The workflow's config: the one source of its validation and of its published schema."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from .._files import validated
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
    """The config in `mapping`, or an `InputError` that names the key at fault."""
    return validated(Config, mapping)


def schema() -> str:
    """The JSON Schema of a config file. No key is required, since files merge over the default."""
    document = Config.model_json_schema()
    for model in [document, *document["$defs"].values()]:
        model.pop("required", None)
    return json.dumps(document, indent=2) + "\n"
