"""Vertices are found by their text, so that 60 and "60" are the same one."""

import unicodedata
from collections.abc import Hashable, Iterable
from itertools import islice

from .._errors import InputError
from .._files import PLAIN_INTEGER
from .._messages import suggestion


def vertex_text(vertex: object) -> str:
    """The text of a vertex. An accent is the same whether it is typed composed or not."""
    return unicodedata.normalize("NFC", str(vertex))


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
        return vertex_text(vertex) in self._by_text

    def __getitem__(self, vertex: object) -> int:
        text = vertex_text(vertex)
        if text in self._by_text:
            return self._by_text[text]
        if isinstance(vertex, bool):
            hint = "; YAML reads yes, no, on and off as true or false, so put the name in quotes"
        else:
            examples = ", ".join(map(repr, islice(self._by_text, 3)))
            hint = suggestion(text, self._by_text) or f"; its vertices begin {examples}"
        raise InputError(f"the graph has no vertex {text!r}{hint}")
