"""Exhibits: the figures and tables that notebooks save.

The call that saves an exhibit is its only declaration. While the workflow executes a notebook, each
such call adds a line to a list, from which the report is made.
"""

import json
import os
from pathlib import Path
from typing import Literal, NamedTuple

LIST_VARIABLE = "COPWIN_EXHIBITS"
"""The environment variable with the path of the list."""


class Exhibit(NamedTuple):
    """A figure or a table, and its caption in the report."""

    kind: Literal["figure", "table"]
    name: str
    caption: str


def declare(exhibit: Exhibit) -> None:
    """Add an exhibit to the list, if the workflow keeps one."""
    if path := os.environ.get(LIST_VARIABLE):
        with Path(path).open("a") as stream:
            print(json.dumps(exhibit), file=stream)


def declared(path: Path) -> list[Exhibit]:
    """The exhibits in a list. Of one that was saved twice, the last caption counts."""
    listed = (Exhibit(*json.loads(line)) for line in path.read_text().splitlines())
    return list({exhibit[:2]: exhibit for exhibit in listed}.values())
