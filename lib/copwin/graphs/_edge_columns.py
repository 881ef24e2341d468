"""What an edge list's other columns say of each edge: its direction, and its numbers."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._errors import InputError
from .._files import Row, parse_numbers, words
from .._notes import warn
from ._listing import NOTHING

_IS_ONE_WAY = {"directed": True, "undirected": False, "mutual": False}
_DIRECTION_HEADINGS = {"oneway", "directed", "direction", "bidirectional", "twoway"}


def directions(rows: Sequence[Row], headings: Sequence[str]) -> list[bool | None]:
    """Whether each edge is one-way, if a column says Directed for some, as Gephi's Type does."""
    for place, heading in enumerate(headings):
        if "".join(words(heading)) in {"type", "edgetype"}:
            kinds = [_IS_ONE_WAY.get(row.pick([place])[0].lower()) for row in rows]
            if any(kinds):
                for row, kind in zip(rows, kinds, strict=True):
                    if kind is None and (text := row.pick([place])[0]):
                        raise InputError(
                            f"line {row.line}: write Directed or Undirected, not {text!r}"
                        )
                return kinds
    return [None] * len(rows)


def doubt_direction(headings: Sequence[str], ends: Sequence[int], path: Path) -> None:
    """Warn of a column that seems to say which edges are one-way, and is not understood."""
    for place, heading in enumerate(headings):
        if place not in ends and "".join(words(heading)) in _DIRECTION_HEADINGS:
            warn(
                path,
                f"the column {heading!r} is ignored; head it Type and write Directed or "
                "Undirected in it, or give `directed: true` or `false` for all the edges",
            )


def edge_numbers(
    rows: Sequence[Row], headings: Sequence[str], ends: Sequence[int], delimiter: str
) -> list[Mapping[str, Any]]:
    """Each row's cells in the columns of numbers. With no header, the third is its `weight`."""
    names = dict(enumerate(headings)) if headings else {2: "weight"}
    columns = {}
    for place, name in names.items():
        if name and place not in ends and any(row.width > place for row in rows):
            with suppress(InputError):
                cells = [(row.line, row.pick([place])[0]) for row in rows]
                columns[name] = parse_numbers(cells, delimiter, gaps=True)
    if not columns:
        return [NOTHING] * len(rows)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
