"""Adjacency matrices and adjacency lists in delimited text."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, dropwhile
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._files import Row, Table, is_number, read_table
from .._limits import check_graph_size
from .._notes import warn
from ._listing import NOTHING, Edge, Listing
from ._names import VertexIndex, check_look_alikes, vertex_text
from ._spec import GraphFile

ONE_WAY = (
    r"(?<!un)directed|digraph|direction|\basym|(one|two).?way",
    "give `directed: true` or `false` for all the edges, or a column Type that says Directed or "
    "Undirected for each",
)


class _Square(NamedTuple):
    """The entries of a square table, and the labels of its rows or else of its columns."""

    rows: list[Row]
    names: list[str] | None
    is_labelled_alike: bool


def _square(table: Table) -> _Square | None:
    """The table as a matrix with labels on either side, on both or on none, if it is square."""
    rows = list(dropwhile(lambda row: row.width == 1 and not is_number(row.cells[0]), table.rows))
    width = max((row.width for row in rows), default=0)
    for has_top, has_side in [(True, True), (False, False), (True, False), (False, True)]:
        order, body = len(rows) - has_top, rows[has_top:]
        if width - has_side != order or order < 1 or any(len(row.cells) < width for row in body):
            continue
        top = list(map(vertex_text, rows[0].cells[: rows[0].width]))
        corner, above, side = top[:-order], top[-order:], [vertex_text(r.cells[0]) for r in body]
        if has_top and has_side:
            # Headings may be a tool's own, as R's V1 is, but never the labels in another order.
            # A symmetric matrix too has its first row as its first column, but has no corner.
            others = {name for name, own in zip(above, side, strict=False) if name != own}
            if others & set(side) or (others and any(corner)) or any(map(is_number, corner)):
                continue
            if len(set(side)) < order:
                continue
        body = [Row(row.line, row.pick(range(has_side, width))) for row in body]
        if all(is_number(cell) or not cell for row in body for cell in row.cells):
            names = side if has_side else above if has_top else None
            return _Square(body, names, has_top and has_side and above == side)
    return None


def matrix_evidence(table: Table) -> str | None:
    """Refuse a table that can only be an adjacency matrix. Give advice if it may be one."""
    found = _square(table)
    if found is None or (order := len(found.rows)) < 3 - found.is_labelled_alike:
        return None
    is_zero = re.compile(r"[-+0.,]*([eE].*)?").fullmatch
    entries = [["" if is_zero(cell) else cell for cell in row.cells] for row in found.rows]
    symmetric = entries == [list(column) for column in zip(*entries, strict=True)]
    no_loops = not any(entries[i][i] for i in range(order))
    is_binary = no_loops and len(set(chain(*entries))) == 2
    advice = f"it looks like a {order} x {order} adjacency matrix; give `format: adjacency-matrix`"
    if found.is_labelled_alike or is_binary or (symmetric and (order > 3 or no_loops)):
        raise InputError(f"{advice} beside `file:`")
    return f"{advice}, or `format: edges`" if no_loops or symmetric or order > 4 else None


def read_adjacency_matrix(file: GraphFile) -> Iterator[Listing]:
    """An edge from row to column for each entry that is neither 0 nor empty."""
    if (found := _square(table := read_table(file))) is None:
        raise InputError(
            "an adjacency matrix is a square of numbers, with any labels in the same order "
            "above it and beside it"
        )
    order = len(found.rows)
    cells = [(row.line, cell) for row in found.rows for cell in row.cells]
    matrix = sparse.coo_array(np.nan_to_num(table.parse(cells, gaps=True)).reshape(order, order))
    VertexIndex(names := found.names or range(order))  # Refuses a name given twice.
    yield matrix_listing("an adjacency matrix", matrix, names, file, str(table))


def matrix_listing(
    form: str, matrix: Any, names: Sequence[Hashable], file: GraphFile, remark: str
) -> Listing:
    """The graph of a COO matrix. It is directed unless every entry has its mirror image."""
    matrix.eliminate_zeros()
    present = matrix.astype(bool).tocsr()
    directed = bool((present != present.T).nnz)
    check_graph_size(len(names), matrix.nnz if directed else matrix.nnz // 2)
    is_triangle = (matrix.row <= matrix.col).all() or (matrix.row >= matrix.col).all()
    if directed and is_triangle and file.directed is None:
        doubt = "the matrix is a triangle, so every edge is one-way"
        warn(
            file.file,
            f"{doubt}; give `directed: false` to use edges both ways, or `directed: true`",
        )
    entries = zip(matrix.row.tolist(), matrix.col.tolist(), matrix.data.tolist(), strict=True)
    edges = [
        Edge(names[tail], names[head], None, {"weight": weight})
        for tail, head, weight in entries
        if directed or file.directed or tail < head
    ]
    return Listing(form, edges, dict.fromkeys(names, NOTHING), directed, remark=remark)


def read_adjacency_list(file: GraphFile) -> Iterator[Listing]:
    """A vertex and its neighbours on each line."""
    table = read_table(file, ragged=True)
    rows = [row.cells for row in table.rows]
    if [] in (lists := [[cell for cell in cells if cell] if cells[0] else [] for cells in rows]):
        raise InputError("a line of an adjacency list must begin with its vertex")
    # `1: 2 3` is as common as `1 2 3`.
    if all(names[0].endswith(":") for names in lists):
        lists = [[names[0][:-1], *names[1:]] for names in lists]
    # Above numbered vertices, a line of words is a title.
    numbered = list(dropwhile(lambda names: not any(map(is_number, names)), lists))
    if numbered and all(map(is_number, chain.from_iterable(numbered))):
        table, lists = table.from_row(len(lists) - len(numbered), {}), numbered
    table.doubt("directed", *ONE_WAY)
    check_look_alikes(chain.from_iterable(lists), file.file)
    edges = [Edge(tail, head) for tail, *heads in lists for head in heads]
    yield Listing(
        "an adjacency list", edges, {names[0]: NOTHING for names in lists}, remark=str(table)
    )
