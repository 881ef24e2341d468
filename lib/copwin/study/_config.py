"""The workflow's config: the one source of its validation and of its published schema."""

import json
from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from .._files import validated
from ..experiment import Axis, Section
from ..problem import KEYS
from . import games, pathology, proofs, search
from .games import GamesConfig
from .pathology import PathologyConfig
from .proofs import ProofsConfig
from .search import SearchConfig

_STUDIES = {"search": search, "games": games, "pathology": pathology}


class Config(Section):
    """Which studies run, and the grid of each."""

    NAME_KEYS: ClassVar = (
        *(name + "[]" * (key.names == "list") for name, key in KEYS.items() if key.names),
        *("name", "edges[]", "vertices[]", "columns[]"),
        *("command[]", "files[]", "problems[]", "compare[]", "skip[]", "options!"),
    )
    """The keys whose values are read as written, since they hold names."""

    studies: Axis[Literal["search", "games", "pathology", "proofs"]]
    """The studies to run."""
    search: SearchConfig
    games: GamesConfig
    pathology: PathologyConfig
    proofs: ProofsConfig = ProofsConfig()

    def check(self) -> None:
        """Raise `InputError` for mistakes that show only on reading files or building graphs."""
        for study in self.studies:
            if study == "proofs":
                proofs.check_config(self.proofs, self.search)
            else:
                _STUDIES[study].check_config(getattr(self, study))


def parse_config(mapping: Mapping[str, Any]) -> Config:
    """The config in `mapping`, or an `InputError` that names the key at fault."""
    return validated(Config, mapping)


def schema() -> str:
    """The JSON Schema of a config file. No key is required, since files merge over the default."""
    document = Config.model_json_schema()
    for model in [document, *document["$defs"].values()]:
        model.pop("required", None)
    return json.dumps(document, indent=2) + "\n"
