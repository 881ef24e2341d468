"""The search problem as a mixed-integer program, on its network.

Searchers who are alike make one flow along the arcs, and the integer y counts them on each node.
The mass on a cell is a share b of its unsearched mass m, which keeps every row's coefficients
between 0 and 1: raw masses can be so small that an engine takes them for 0, and proves a false
optimum. The looks at a cell are taken one after another. For each look with the chance p,

    s <= b,    s <= z,    b' = b - p s,    and the plan gains p m s,

where the binaries z of one cell and chance sum to at most the y of the nodes that look so.

If the team keeps apart, the y on one vertex at one step sum to at most 1. So do the flows f that
cross one edge in one step, and these are whole, since half a swap and half a wait is no plan.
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
    """The columns begin with y by node, then f by arc. The objective is `scale` times the value."""

    def __init__(self, network: Network, scale: float) -> None:
        self.network = network
        self._columns: list[tuple[str, float, float, bool]] = []
        self._bounds: list[tuple[float, float]] = []
        self._entries: list[tuple[int, int, float]] = []
        self._team = np.bincount(network.groups).tolist()
        self._crossings = self._opposed_arcs()
        self._add_flows()
        self._keep_apart()
        self._add_looks(scale)

    def _column(self, name: str, most: float, gain: float = 0.0, *, whole: bool = False) -> int:
        self._columns.append((name, most, gain, whole))
        return len(self._columns) - 1

    def _constrain(self, low: float, terms: Terms, high: float) -> None:
        self._entries += [(len(self._bounds), *term) for term in terms]
        self._bounds.append((low, high))

    def _claimants(self, which: int) -> Iterable[list[int]]:
        """The arcs that make one claim in one step: on a vertex if `which` is 0, else an edge."""
        network, arcs = self.network, defaultdict(list)
        if network.claims is not None:
            steps = network.first_node.searchsorted(network.arcs.index, "right").tolist()
            for arc, claim in enumerate(network.claims[:, which].tolist()):
                if claim >= 0:
                    arcs[steps[arc], claim].append(arc)
        return arcs.values()

    def _opposed_arcs(self) -> list[list[int]]:
        claims: Any = self.network.claims
        return [arcs for arcs in self._claimants(1) if np.ptp(claims[arcs, 0])]

    def _keep_apart(self) -> None:
        network = self.network
        for arcs in self._claimants(0):
            self._constrain(0, [(y, 1.0) for y in np.unique(network.arcs.index[arcs]).tolist()], 1)
        for arcs in self._crossings:
            self._constrain(0, [(len(network.states) + arc, 1.0) for arc in arcs], 1)

    def _add_flows(self) -> None:
        network, nodes = self.network, len(self.network.states)
        whole = {nodes + arc for arcs in self._crossings for arc in arcs}
        for step, (first, last) in enumerate(pairwise(network.first_node.tolist()), start=1):
            for group, state in zip(
                network.owners[first:last], network.states[first:last], strict=True
            ):
                self._column(f"y_{group}_{step}_{state}", self._team[group], whole=True)
        entering: list[list[tuple[int, float]]] = [[(node, -1.0)] for node in range(nodes)]
        for tail in range(len(network.arcs.start) - 1):
            leaving = []
            for head, _ in _row(network.arcs, tail):
                is_whole = len(self._columns) in whole
                flow = self._column(f"f_{tail}_{head}", 1 if is_whole else inf, whole=is_whole)
                leaving.append((flow, 1.0))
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
        heads, start = network.arcs.index.astype(int), network.arcs.start
        for arcs in self._crossings:  # One that the solution leaves unused might make a swap.
            heads[[arc for arc in arcs if solution[len(network.states) + arc] < 0.5]] = -1
        for first, last in pairwise(network.first_node.tolist()):
            nodes = np.arange(first, last).repeat(np.rint(solution[first:last]).astype(int))
            legal = [np.isin(nodes, heads[start[at] : start[at + 1]]) for at in places]
            places = nodes[maximum_bipartite_matching(sparse.csr_array(np.array(legal)), "column")]
            steps.append(places)
        return network.states[np.transpose(steps)]
