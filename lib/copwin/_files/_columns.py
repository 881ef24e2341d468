"""Finding a table's columns by their headings."""

from collections.abc import Iterable, Sequence

from .._errors import InputError
from ._delimited_text import words

VERTEX_HEADINGS = (
    "vertex",
    "node",
    "vertex id",
    "node id",
    "id",
    "osmid",
    "cell",
    "name",
    "station",
)

_TAIL_WORDS = {"source", "src", "from", "start", "origin", "tail"}
_HEAD_WORDS = {"target", "dst", "dest", "destination", "to", "end", "head"}


def column(cells: Sequence[str], headings: Iterable[str]) -> int | None:
    """The column under the first of `headings` that is there, whatever its case or punctuation."""
    names = [" ".join(words(cell)) for cell in cells]
    for heading in headings:
        if names.count(heading) > 1:
            raise InputError(f"two columns are headed {heading!r}; keep one")
        if heading in names:
            return names.index(heading)
    return None


def end_columns(cells: Sequence[str]) -> tuple[int, int] | None:
    """The columns headed like `from` and `to`, or `source_id` and `target_id`."""
    names = [words(cell) or [""] for cell in cells]
    pairs = [
        (len(tail), i, j)
        for i, tail in enumerate(names)
        if tail[0] in _TAIL_WORDS
        for j, head in enumerate(names)
        if head[0] in _HEAD_WORDS and head[1:] == tail[1:]
    ]
    if not pairs:
        return None
    (length, i, j), *others = sorted(pairs)
    if others and others[0][0] == length:
        rivals = ", ".join(repr(cells[k]) for k in sorted({i, j, *others[0][1:]}))
        raise InputError(f"any of the columns {rivals} may hold the vertices; keep two of them")
    return i, j
