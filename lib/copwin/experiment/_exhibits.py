"""What notebooks give the report: figures, tables, findings and the terms that these use.

The call that saves one is its only declaration. While the workflow executes a notebook, each such
call adds a line to a list, from which the report is made.
"""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

LIST_VARIABLE = "COPWIN_EXHIBITS"
"""The environment variable with the path of the list."""
_DATA = "copwin_data"


class Exhibit(NamedTuple):
    """A figure or a table, with its caption and its title in the report's contents."""

    kind: Literal["figure", "table"]
    name: str
    caption: str
    title: str = ""
    has_data: bool = False
    """Whether a figure has a CSV file."""


class Finding(NamedTuple):
    """A plain sentence or two for the report's first screen.

    Args:
        text: What was found, computed from the runs.
        evidence: The names of the saved figures and tables that show it.

    Example:
        >>> Finding("The sweep proves every optimum.", ["optima-solvers"]).evidence
        ['optima-solvers']
    """

    text: str
    evidence: Sequence[str] = ()


class Contribution(NamedTuple):
    """All that one notebook gives the report."""

    exhibits: list[Exhibit]
    findings: list[Finding]
    terms: dict[str, str]

    @classmethod
    def gather(cls, parts: Sequence[Mapping[str, Any]]) -> "Contribution":
        """From mappings with any of the three keys. Of what was saved twice, the last counts."""
        exhibits = [Exhibit(**each) for part in parts for each in part.get("exhibits", ())]
        findings = [Finding(**each) for part in parts for each in part.get("findings", ())]
        return cls(
            list({exhibit[:2]: exhibit for exhibit in exhibits}.values()),
            list({finding.text: finding for finding in findings}.values()),
            {term: text for part in parts for term, text in part.get("terms", {}).items()},
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "exhibits": [exhibit._asdict() for exhibit in self.exhibits],
            "findings": [finding._asdict() for finding in self.findings],
            "terms": self.terms,
        }


def with_data(figure: "Figure", data: "pd.DataFrame") -> "Figure":
    """Have a figure carry the exact data that it shows. Saving it then writes them as CSV.

    Args:
        figure: Any figure. It is returned.
        data: What was drawn. Named levels of its index become columns.

    Example:
        >>> import pandas as pd
        >>> from matplotlib.figure import Figure
        >>> data_of(with_data(Figure(), pd.DataFrame({"x": [1, 2]})))["x"].tolist()
        [1, 2]
    """
    named = [level for level in data.index.names if level is not None and level not in data]
    setattr(figure, _DATA, (data.reset_index(named) if named else data).reset_index(drop=True))
    return figure


def data_of(figure: "Figure") -> "pd.DataFrame | None":
    """The data that a figure shows, or None if it carries none.

    Args:
        figure: One of copwin's figures, or one that has been through `with_data`.

    Example:
        >>> from matplotlib.figure import Figure
        >>> data_of(Figure()) is None
        True
    """
    return getattr(figure, _DATA, None)


def declare(
    exhibits: Sequence[Exhibit] = (),
    findings: Sequence[Finding] = (),
    terms: Mapping[str, str] | None = None,
) -> None:
    """Add to the list, if the workflow keeps one."""
    if path := os.environ.get(LIST_VARIABLE):
        part = Contribution(list(exhibits), list(findings), dict(terms or {}))
        with Path(path).open("a", encoding="utf-8") as stream:
            print(json.dumps(part.as_json()), file=stream)


def declared(path: Path) -> Contribution:
    """What a list holds."""
    return Contribution.gather([json.loads(line) for line in path.read_bytes().splitlines()])
