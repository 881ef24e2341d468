"""The search problem as a mixed-integer program, on its network.

Searchers who are alike make one flow along the arcs, and the integer y counts them on each node.
The mass on a cell is a share b of its unsearched mass m, which keeps every row's coefficients
between 0 and 1: raw masses can be so small that an engine takes them for 0, and proves a false
optimum. The looks at a cell are taken one after another. For each look with the chance p,

    s <= b,    s <= z,    b' = b - p s,    and the plan gains p m s,

where the binaries z of one cell and chance sum to at most the y of the nodes that look so.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from math import inf
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import maximum_bipartite_matching

from ...problem import Plan
from .._kernels._rows import Floats, Rows
from .._network import Network

Terms = Iterable[tuple[int, float]]


def _row(rows: Rows, row: int) -> Terms:
    entries = slice(*rows.start[row : row + 2])
    return zip(rows.index[entries].tolist(), rows.weight[entries].tolist(), strict=True)


class Program:
    """The first columns are y, by node. The objective is the value times `scale`."""

    def __init__(self, network: Network, scale: float) -> None:
        self.network = network
        self._columns: list[tuple[str, float, float, bool]] = []
        self._bounds: list[tuple[float, float]] = []
        self._entries: list[tuple[int, int, float]] = []
        self._team = np.bincount(network.groups).tolist()
        self._add_flows()
        self._add_looks(scale)

    def _column(self, name: str, most: float, gain: float = 0.0, *, whole: bool = False) -> int:
        self._columns.append((name, most, gain, whole))
        return len(self._columns) - 1

    def _constrain(self, low: float, terms: Terms, high: float) -> None:
        self._entries += [(len(self._bounds), *term) for term in terms]
        self._bounds.append((low, high))

    def _add_flows(self) -> None:
        network, nodes = self.network, len(self.network.states)
        for step, (first, last) in enumerate(pairwise(network.first_node.tolist()), start=1):
            for group, state in zip(
                network.owners[first:last], network.states[first:last], strict=True
            ):
                self._column(f"y_{group}_{step}_{state}", self._team[group], whole=True)
        entering: list[list[tuple[int, float]]] = [[(node, -1.0)] for node in range(nodes)]
        for tail in range(len(network.arcs.start) - 1):
            leaving = []
            for head, _ in _row(network.arcs, tail):
                leaving.append((self._column(f"f_{tail}_{head}", inf), 1.0))
                entering[head].append(leaving[-1])
            if tail >= nodes:
                supply = int((network.origins == tail).sum())
                self._constrain(supply, leaving, supply)
            elif leaving:
                self._constrain(0, [*leaving, (tail, -1.0)], 0)
        for terms in entering:
            self._constrain(0, terms, 0)

    def _add_looks(self, scale: float) -> None:
        network, mass = self.network, self.network.mass.tolist()
        lookers: list[dict[float, list[int]]] = [defaultdict(list) for _ in mass]
        for node in range(len(network.states)):
            for cell, chance in _row(network.looks, node):
                lookers[cell][chance].append(node)
        left: list[list[tuple[int, float]]] = []  # each cell's share after its looks
        for cell, unsearched in enumerate(mass):
            share = [(self._column(f"b_{cell}", 1), 1.0)]
            arriving = [
                (column, -weight * chance * mass[source] / unsearched)
                for source, chance in _row(network.incoming, cell)
                for column, weight in left[source]
            ]
            # Losing mass never pays. As an equation, rounding can make the program infeasible.
            self._constrain(-inf, share + arriving, float(not arriving))
            most = 1.0
            for chance, nodes in lookers[cell].items():
                for taken in self._looks_taken(nodes, f"{cell}_{len(share)}"):
                    seen = self._column(f"s_{cell}_{len(share)}", 1, scale * chance * unsearched)
                    self._constrain(0, [*share, (seen, -1.0)], inf)
                    self._constrain(0, [*((z, most) for z in taken), (seen, -1.0)], inf)
                    share, most = [*share, (seen, -chance)], most * (1 - chance)
                most = 1.0
            left.append(share)

    def _looks_taken(self, nodes: list[int], name: str) -> list[list[int]]:
        """For the first look from these nodes, the second and so on: columns that sum to its z."""
        most = sum(self._team[group] for group in set(self.network.owners[nodes].tolist()))
        if most == 1:
            return [nodes]
        taken = [self._column(f"z_{name}_{k}", 1, whole=True) for k in range(most)]
        self._constrain(0, [*((y, 1.0) for y in nodes), *((z, -1.0) for z in taken)], inf)
        for earlier, later in pairwise(taken):
            self._constrain(0, [(earlier, 1.0), (later, -1.0)], inf)
        return [[z] for z in taken]

    def in_highs(self) -> Any:
        """A silent HiGHS instance that holds the program."""
        import highspy

        rows, columns, weights = zip(*self._entries, strict=True)
        shape = len(self._bounds), len(self._columns)
        matrix = sparse.csc_array((weights, (rows, columns)), shape=shape)
        names, most, gains, whole = zip(*self._columns, strict=True)
        kinds = highspy.HighsVarType.kContinuous, highspy.HighsVarType.kInteger
        lp: Any = highspy.HighsLp()
        lp.num_row_, lp.num_col_ = shape
        lp.sense_, lp.col_names_, lp.col_cost_ = highspy.ObjSense.kMaximize, names, gains
        lp.col_lower_, lp.col_upper_ = np.zeros(len(names)), most
        lp.row_lower_, lp.row_upper_ = np.transpose(self._bounds)
        lp.integrality_ = [kinds[each] for each in whole]
        entries = lp.a_matrix_
        entries.start_, entries.index_, entries.value_ = matrix.indptr, matrix.indices, matrix.data
        highs = highspy.Highs()
        highs.silent()
        highs.passModel(lp)
        return highs

    def plan(self, solution: Floats) -> Plan:
        """The states along paths that give a solution's y."""
        network, places, steps = self.network, self.network.origins, []
        for first, last in pairwise(network.first_node.tolist()):
            nodes = np.arange(first, last).repeat(np.rint(solution[first:last]).astype(int))
            legal = [np.isin(nodes, [head for head, _ in _row(network.arcs, at)]) for at in places]
            places = nodes[maximum_bipartite_matching(sparse.csr_array(np.array(legal)), "column")]
            steps.append(places)
        return network.states[np.transpose(steps)]
