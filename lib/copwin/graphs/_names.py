"""Vertices are found by their text, so that 60 and "60" are the same one."""

import re
import unicodedata
from collections.abc import Hashable, Iterable

from .._errors import InputError
from .._files import PLAIN_INTEGER, is_number
from .._messages import suggestion

_FLOAT = re.compile(r"-?\d{1,15}\.00?|-?\d\.\d+e\+0\d")
_PLAIN_PUNCTUATION = str.maketrans(
    "\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--", "\u200b\ufeff"
)


def vertex_text(vertex: object) -> str:
    """The text of a vertex, without the differences that nobody can see."""
    return unicodedata.normalize("NFC", str(vertex)).replace("\N{NO-BREAK SPACE}", " ")


def labels(names: Iterable[Hashable]) -> dict[Hashable, Hashable]:
    """The label for each name in a file: integers if all are plain integers, else their text."""
    texts = {name: vertex_text(name) for name in names}
    numbered = all(map(PLAIN_INTEGER.match, texts.values()))
    return {name: int(text) if numbered else text for name, text in texts.items()}


class VertexIndex:
    """The position of each vertex in a sequence, looked up by text."""

    def __init__(self, vertices: Iterable[Hashable]) -> None:
        self._by_text: dict[str, int] = {}
        for index, vertex in enumerate(vertices):
            if self._by_text.setdefault(vertex_text(vertex), index) != index:
                raise InputError(f"two vertices are both written {str(vertex)!r}; rename one")

    def __contains__(self, vertex: object) -> bool:
        return self._find(vertex) is not None

    def __getitem__(self, vertex: object) -> int:
        if (index := self._find(vertex)) is not None:
            return index
        text, known = vertex_text(vertex), list(self._by_text)
        hint = "" if is_number(text) else suggestion(text, known)
        if isinstance(vertex, bool):
            hint = "; YAML reads yes, no, on and off as true or false, so put the name in quotes"
        elif known and not hint:
            hint = f"; its {len(known):,} vertices run from {known[0]!r} to {known[-1]!r}"
        raise InputError(f"the graph has no vertex {text!r}{hint}")

    def _find(self, vertex: object) -> int | None:
        text = vertex_text(vertex)
        index = self._by_text.get(text)
        return self._by_text.get(_without_zero_decimals(text)) if index is None else index


def check_look_alikes(names: Iterable[str]) -> None:
    """Refuse two names that differ only as pasting or a spreadsheet would make them differ."""
    seen: dict[str, str] = {}
    for name in map(vertex_text, names):
        plain = _without_zero_decimals(" ".join(name.translate(_PLAIN_PUNCTUATION).split()))
        if seen.setdefault(plain, name) != name:
            raise InputError(
                f"{seen[plain]!r} and {name!r} look like one vertex; spell them alike, "
                "or rename one"
            )


def _without_zero_decimals(text: str) -> str:
    """60 for `60.0` or `6.0e+01`, as a column of floats is saved. `60.000` may be thousands."""
    if _FLOAT.fullmatch(text) and float(text).is_integer():
        return str(int(float(text)))
    return text
