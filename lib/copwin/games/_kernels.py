"""The loops over a game's transitions.

They run compiled on floats. On arrays of fractions the same source runs as plain Python, so the
two arithmetics cannot drift apart.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from copwin._jit import allocating_kernel

from ._numbers import Values

Indices = NDArray[np.int32]

NEVER = np.iinfo(np.int32).max


def suited(kernel: Any, values: Values) -> Callable[..., Any]:
    """The form of `kernel` that can work on `values`."""
    return getattr(kernel, "py_func", kernel) if values.dtype == object else kernel


@allocating_kernel
def best_actions(
    offsets: Indices, successors: Indices, values: Values, nodes: Indices, maximise: bool
) -> Indices:
    """For each of `nodes`, its first action that leads to the highest (or lowest) value."""
    actions = np.zeros(len(nodes), np.int32)
    for i, node in enumerate(nodes):
        first = offsets[node]
        best = values[successors[first]]
        for edge in range(first + 1, offsets[node + 1]):
            value = values[successors[edge]]
            if value > best if maximise else value < best:
                best = value
                actions[i] = edge - first
    return actions


@allocating_kernel
def average(
    offsets: Indices, successors: Indices, odds: Values, values: Values, nodes: Indices
) -> None:
    """Give each of the chance `nodes` its expected value. `odds` belongs to the last edges."""
    shift = len(successors) - len(odds)
    for node in nodes:
        first = offsets[node]
        lowest = highest = values[successors[first]]
        total = odds[first - shift] * lowest
        for edge in range(first + 1, offsets[node + 1]):
            value = values[successors[edge]]
            total += odds[edge - shift] * value
            lowest, highest = min(lowest, value), max(highest, value)
        # Nine ninths of 1 must be 1, whatever the rounding.
        values[node] = min(max(total, lowest), highest)


@allocating_kernel
def attract(
    offsets: Indices, predecessors: Indices, goal: Indices, missing: Indices, players: int
) -> Indices:
    """The stage at which each node joins `goal`, or NEVER.

    A node joins once `missing[node]` of its successors have. Chance nodes, numbered from `players`
    on, take no stage of their own, so they jump the queue.
    """
    size = len(missing)
    stage = np.full(size, NEVER, np.int32)
    queue = np.empty(2 * size, np.int32)
    head = tail = size
    for node in goal:
        stage[node] = missing[node] = 0
        queue[tail] = node
        tail += 1
    while head < tail:
        node = queue[head]
        head += 1
        for source in predecessors[offsets[node] : offsets[node + 1]]:
            missing[source] -= 1
            if missing[source] != 0:
                continue
            if source < players:
                stage[source] = stage[node] + 1
                queue[tail] = source
                tail += 1
            else:
                stage[source] = stage[node]
                head -= 1
                queue[head] = source
    return stage
