"""Problem files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from ._problem import Problem


def build_problem(data: Mapping[str, Any], *, base: str | Path | None = None) -> Problem:
    """The problem that the keys of a problem file describe."""
    return Problem(**data)


def read_problem(path: str | Path) -> Problem:
    """The problem in a YAML or JSON file."""
    return build_problem(yaml.safe_load(Path(path).read_bytes()), base=Path(path).parent)
