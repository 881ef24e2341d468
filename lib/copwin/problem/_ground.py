"""The graph that a problem's other keys are read against."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from scipy import sparse

from .._errors import InputError
from .._files import StrictModel, TableFile, is_number, validated
from ..graphs import VertexIndex, adjacency, closed_cells, is_path

_RUN_KEYS_STOP_HERE = True  # It builds the problem, whose digest is in a run's key.

_NULLS = ("null", "~")


class Ground(NamedTuple):
    """Row c of `moves` marks c and where a searcher may go from c."""

    graph: nx.Graph
    vertices: tuple[Hashable, ...]
    indices: VertexIndex
    moves: sparse.csr_array

    @property
    def edges(self) -> sparse.csr_array:
        """`moves` with no cell closed, as the target walks and a sensor sees."""
        return self.moves if closed_cells(self.graph) is None else with_loops(adjacency(self.graph))

    def name(self, vertex: int) -> str:
        """A vertex, for a message."""
        return repr(str(self.vertices[vertex]))

    def is_list(self, value: Any) -> bool:
        """Whether `value` is several things, and not one vertex, which may be a tuple."""
        if isinstance(value, str | Mapping | StrictModel) or not isinstance(value, Iterable):
            return False
        return not (isinstance(value, tuple) and value in self.indices)

    def one_or_more(self, value: Any) -> tuple[int, ...]:
        """The indices of a vertex to stand on, or of a list of them, ascending."""
        indices = {self.indices[vertex] for vertex in (value if self.is_list(value) else [value])}
        if not indices:
            raise InputError("the list is empty; give at least one vertex")
        if (closed := closed_cells(self.graph)) is not None and closed[list(indices)].any():
            first = min(index for index in indices if closed[index])
            raise InputError(f"the mask closes the cell {self.name(first)}")
        return tuple(sorted(indices))

    def searched(self, entry: Any) -> int | None:
        """The index of an entry of a path, or None for a step without a search."""
        is_null = isinstance(entry, str) and entry in _NULLS and entry not in self.indices
        return None if entry is None or is_null else self.indices[entry]

    def pairs(self, rows: Any, third: str) -> dict[tuple[int, int], Any]:
        """The last item of each row `[from, to, item]`, by the indices of the other two."""
        form = f"[from, to, {third}]"
        if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
            raise InputError(f"give a list of {form}")
        items: dict[tuple[int, int], Any] = {}
        for row in rows:
            try:
                tail, head, item = row
            except (TypeError, ValueError):
                raise InputError(f"write {row!r} as {form}") from None
            pair = (self.indices[tail], self.indices[head])
            if pair in items:
                raise InputError(f"the step from {str(tail)!r} to {str(head)!r} is a duplicate")
            items[pair] = item
        return items


def searchers_moves(graph: nx.Graph) -> sparse.csr_array:
    """Row c marks c and the heads of its edges. No edge enters or leaves a closed cell.

    Under a strict mask, no diagonal move passes the corner of one either.
    """
    edges = adjacency(graph)
    if (closed := closed_cells(graph)) is not None:
        heads = edges.indices
        tails = np.arange(len(closed), dtype=heads.dtype).repeat(np.diff(edges.indptr))
        blocked = closed[tails] | closed[heads]
        if graph.graph.get("corners_closed"):
            width = graph.graph["raster_shape"][1]
            sideways = heads % width - tails % width
            blocked |= closed[tails + sideways] | closed[heads - sideways]
        edges.data[blocked] = False
        edges.eliminate_zeros()
    return with_loops(edges)


def with_loops(edges: sparse.csr_array) -> sparse.csr_array:
    return edges + sparse.eye_array(edges.shape[0], dtype=np.bool_, format="csr")


def named_file(value: Any) -> Path | None:
    """The path, if `value` is one, is `{transitions: path}`, or has it as its `file`."""
    if isinstance(value, TableFile):
        return value.file
    if isinstance(value, Mapping):
        value = value.get("transitions" if len(value) == 1 else None, value.get("file"))
    is_name = isinstance(value, str) and is_path(value) and not is_number(value)
    return Path(value) if is_name or isinstance(value, Path) else None


def has_options(value: Any) -> bool:
    """Whether `value` names a file and says how to read it."""
    has_more = isinstance(value, TableFile) or (isinstance(value, Mapping) and len(value) > 1)
    return has_more and named_file(value) is not None


def named_table(value: Any) -> TableFile | None:
    """The file that `value` names, with its options."""
    if (path := named_file(value)) is None:
        return None
    return validated(TableFile, value if has_options(value) else {"file": path})


def whole_number(value: Any, least: int | None = 0) -> int:
    """`value` as an integer, if it is one, however it is stored."""
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not is_whole or (least is not None and value < least):
        bound = "" if least is None else f", at least {least}"
        raise InputError(f"must be a whole number{bound}, not {value!r}")
    return int(value)
