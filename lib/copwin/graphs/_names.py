"""Vertices are found by their text, so that 60 and "60" are the same one."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from itertools import count
from operator import eq

import networkx as nx

from .._errors import InputError
from .._files import PLAIN_INTEGER, as_place, is_number
from .._messages import suggestion
from .._notes import warn
from ._places import Locator

_FLOAT = re.compile(r"-?\d{1,15}\.00?|-?\d(\.\d+)?[eE]\+0\d")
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
    """The position of each vertex in a sequence, looked up by text, or on a graph by place too."""

    def __init__(self, vertices: Iterable[Hashable]) -> None:
        self._locate = Locator(vertices) if isinstance(vertices, nx.Graph) else None
        listed = list(vertices)
        # The vertices of a lattice are their own positions, and need no table.
        numbered = set(map(type, listed)) == {int} and all(map(eq, listed, count()))
        self._numbers = range(len(listed) if numbered else 0)
        self._by_text: dict[str, int] = {}
        for index, vertex in enumerate(() if numbered else listed):
            if self._by_text.setdefault(vertex_text(vertex), index) != index:
                raise InputError(f"two vertices are both written {str(vertex)!r}; rename one")

    def __contains__(self, vertex: object) -> bool:
        return self._find(vertex) is not None

    def __getitem__(self, vertex: object) -> int:
        if (index := self._find(vertex)) is not None:
            return index
        if self._locate and (place := as_place(vertex)):
            return self._locate(place)
        text, known = vertex_text(vertex), list(self._by_text)
        hint = "" if is_number(text) else suggestion(text, known)
        if isinstance(vertex, bool):
            hint = "; YAML reads yes, no, on and off as true or false, so put the name in quotes"
        elif (names := known or self._numbers) and not hint:
            hint = f"; its {len(names):,} vertices run from {str(names[0])!r} to {str(names[-1])!r}"
        raise InputError(f"the graph has no vertex {text!r}{hint}")

    def _find(self, vertex: object) -> int | None:
        text = vertex_text(vertex)
        if (index := self._by_text.get(text)) is not None:
            return index
        text = _without_zero_decimals(text)
        if self._numbers and PLAIN_INTEGER.match(text) and int(text) in self._numbers:
            return int(text)
        return self._by_text.get(text)


def check_look_alikes(names: Iterable[str], place: object, noun: str = "vertex") -> None:
    """Refuse two names that differ only as pasting or a spreadsheet would make them differ.

    Two that differ only in case, width or a final stop may be meant, and get a warning.
    """
    seen: dict[str, str] = {}
    for name in map(vertex_text, dict.fromkeys(names)):
        plain = _without_zero_decimals(" ".join(name.translate(_PLAIN_PUNCTUATION).split()))
        if seen.setdefault(plain, name) != name:
            raise InputError(_look_alike(seen[plain], name, noun))
    folded: dict[str, str] = {}
    for name in seen.values():
        loose = unicodedata.normalize("NFKC", name).casefold().removesuffix(".")
        if folded.setdefault(loose, name) != name:
            warn(place, _look_alike(folded[loose], name, noun))
            return


def _look_alike(first: str, second: str, noun: str) -> str:
    return f"{first!r} and {second!r} look like one {noun}; spell them alike, or rename one"


def _without_zero_decimals(text: str) -> str:
    """60 for `60.0` or `6.0e+01`, as a column of floats is saved. `60.000` may be thousands."""
    if _FLOAT.fullmatch(text) and float(text).is_integer():
        return str(int(float(text)))
    return text
