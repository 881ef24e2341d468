"""Adjacency matrices and adjacency lists in delimited text."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._files import Row, Table, is_number, parse_numbers, read_table
from .._limits import check_graph_size
from .._notes import warn
from ._listing import NOTHING, Edge, Listing
from ._names import VertexIndex, check_look_alikes, vertex_text
from ._spec import GraphFile


class Square(NamedTuple):
    """The entries of a square table, without the labels above them and beside them."""

    rows: list[Row]
    above: list[str] | None
    beside: list[str] | None


def square(table: Table) -> Square | None:
    """The table as a matrix with labels on either side, on both or on none, if it is square."""
    rows = list(dropwhile(lambda row: row.width == 1 and not is_number(row.cells[0]), table.rows))
    if not rows:
        return None
    width, beside = max(row.width for row in rows), [row.cells[0] for row in rows]
    top = rows[0].cells[: rows[0].width]
    for has_top, has_side in [(True, True), (False, False), (True, False), (False, True)]:
        order = len(rows) - has_top
        if width - has_side != order or not order:
            continue
        if any(len(row.cells) < width for row in rows[has_top:]):
            continue
        if has_top and has_side and not _are_labels(top, beside[1:]):
            continue
        body = [Row(row.line, row.pick(range(has_side, width))) for row in rows[has_top:]]
        if all(is_number(cell) or not cell for row in body for cell in row.cells):
            return Square(
                body, top[-order:] if has_top else None, beside[has_top:] if has_side else None
            )
    return None


def _are_labels(top: Sequence[str], side: Sequence[str]) -> bool:
    """A symmetric matrix too has its first row as its first column, but a number in its corner."""
    corner, above = top[: -len(side)], top[-len(side) :]
    same = list(map(vertex_text, above)) == list(map(vertex_text, side))
    return same and len(set(side)) == len(side) and not any(map(is_number, corner))


def read_adjacency_matrix(path: Path, spec: GraphFile) -> Iterator[Listing]:
    """An edge from row to column for each entry that is neither 0 nor empty."""
    table = read_table(path, lambda _: None)
    if (found := square(table)) is None:
        raise InputError(
            "an adjacency matrix is a square of numbers, with any labels in the same order "
            "above it and beside it"
        )
    order = len(found.rows)
    cells = [(row.line, cell) for row in found.rows for cell in row.cells]
    entries = np.nan_to_num(parse_numbers(cells, table.delimiter, gaps=True))
    names = found.above or found.beside or range(order)
    VertexIndex(names)  # Refuses a name given twice.
    matrix = sparse.coo_array(entries.reshape(order, order))
    yield matrix_listing("an adjacency matrix", matrix, names, path, spec)


def matrix_listing(
    form: str, matrix: Any, names: Sequence[Hashable], path: Path, spec: GraphFile
) -> Listing:
    """The graph of a COO matrix. It is directed unless every entry has its mirror image."""
    matrix.eliminate_zeros()
    present = matrix.astype(bool).tocsr()
    directed = bool((present != present.T).nnz)
    check_graph_size(len(names), matrix.nnz if directed else matrix.nnz // 2)
    is_triangle = (matrix.row <= matrix.col).all() or (matrix.row >= matrix.col).all()
    if directed and is_triangle and spec.directed is None:
        doubt = "the matrix is a triangle, so every edge is one-way"
        warn(path, f"{doubt}; give `directed: false` to use edges both ways, or `directed: true`")
    entries = zip(matrix.row.tolist(), matrix.col.tolist(), matrix.data.tolist(), strict=True)
    edges = [
        Edge(names[tail], names[head], None, {"weight": weight})
        for tail, head, weight in entries
        if directed or spec.directed or tail < head
    ]
    return Listing(form, edges, dict.fromkeys(names, NOTHING), directed)


def read_adjacency_list(path: Path, _: GraphFile) -> Iterator[Listing]:
    """A vertex and its neighbours on each line."""
    rows = [row.cells for row in read_table(path, lambda _: None, ragged=True).rows]
    if [] in (lists := [[cell for cell in cells if cell] if cells[0] else [] for cells in rows]):
        raise InputError("a line of an adjacency list must begin with its vertex")
    # `1: 2 3` is as common as `1 2 3`.
    if all(names[0].endswith(":") for names in lists):
        lists = [[names[0][:-1], *names[1:]] for names in lists]
    # Above numbered vertices, a line of words is a title.
    numbered = list(dropwhile(lambda names: not any(map(is_number, names)), lists))
    if numbered and all(map(is_number, chain.from_iterable(numbered))):
        lists = numbered
    check_look_alikes(dict.fromkeys(chain.from_iterable(lists)))
    edges = [Edge(tail, head) for tail, *heads in lists for head in heads]
    yield Listing("an adjacency list", edges, {names[0]: NOTHING for names in lists})
