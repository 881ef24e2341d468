"""Reads a proof file, checks its plan and its symmetries, and gives its steps to the rules."""

import json
import zlib
from collections.abc import Callable
from os import PathLike, fstat
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
from numpy import ndarray as Array
from scipy import sparse

from . import _rules as rules
from ._network import Network, expect, numbers, unroll
from ._rules import AT, NUMBER, Proof, ProofError, State, require

_MALFORMED = ArithmeticError, AttributeError, EOFError, LookupError, RuntimeError, TypeError


class Verdict(NamedTuple):
    """A plan's value; a bound on all plans; "optimal" or "limit"; the partial plans checked."""

    value: float
    upper_bound: float
    status: str
    states: int


def _plan_value(net: Network, plan: Array) -> float:
    require(plan.shape == (len(net.origins), net.horizon), "it is for another team or horizon")
    places, taken, mass, value = net.origins.copy(), np.zeros(len(plan), np.int64), net.prior, 0.0
    for step, who in np.ndindex(plan.T.shape):
        head = int(step * net.width + net.firsts[who] + plan[who, step])
        taken[who], places[who] = rules.arc_to(net, places[who], head), head
        require(not rules.clashes(net, taken[who], taken[:who]), "two searchers clash")
        found, mass = rules.search(net, head, mass, who + 1 == len(plan))
        value += float(found)
    return value


def _symmetry(net: Network, *given: Any) -> tuple[Array, Array]:
    require(bool((net.reached < 0).all()), "a team that keeps apart can have no symmetry")
    nodes, cells = (numbers(each, 0, 2**31, "symmetries") for each in given)
    for image, count in (nodes, net.width), (cells, net.size):
        require(np.array_equal(np.sort(image), np.arange(count)), "a symmetry is no permutation")
    at, on = (np.add.outer(len(x) * np.arange(net.horizon), x).ravel() for x in (nodes, cells))
    arcs = net.arcs._replace(weight=np.ones(len(net.left)))
    for rows, by, to in (arcs, at, at), (net.looks, at, on), (net.flows, on, on):
        matrix = sparse.csr_array(tuple(rows), (len(rows.start) - 1, len(to) + 1))[: len(by), :-1]
        require((matrix[by][:, to] != matrix).nnz == 0, "a symmetry changes the problem")
    return (nodes - np.arange(net.width)).astype(np.int32), cells.argsort()


def _lines(top_chance: float, table: Any) -> Array:
    """By level, the mean slope and constant of some lines that meet 1 - q^h at h = m and m + 1."""
    m = numbers(table, 0, 2**53, "lines")
    expect(m.ndim == 2 and m.size and not m[0].any(), "a table of lines must begin with m = 0")
    slopes, lines = (1 - top_chance) ** m, np.tile([[0.0], [1.0]], 1024)
    lines[:, : len(m)] = slopes.mean(axis=1), (1 - slopes * (1 + top_chance * m)).mean(axis=1)
    return lines


def _check(net: Network, archive: ZipFile, room: float, progress: Callable) -> Verdict:
    claim, counts = json.loads(archive.open("claim.json").read(2**24)), np.array([0, -1, int(room)])
    expect(claim["format_version"] == 1, f"its format version is {claim['format_version']}, not 1")
    goal = float(numbers(claim["goal"], 0, 1e100, "goals").item())
    lines = np.reshape([_lines(net.top_chance, m) for m in claim["lines"][:256]], (-1, 2, 1024))
    team, live = len(net.origins), np.arange(net.horizon * net.width, dtype=np.int32)
    rest = np.zeros(net.most_arcs, np.uint8), live, np.zeros((0, 1 + team * net.most_arcs)), 0.0, 0
    root = State(0, 0, 0, np.sort(net.origins), np.zeros(team, np.int64), 0.0, net.prior, *rest)
    states, slacks = rules.states_with(root), np.zeros(net.horizon + 1)
    try:
        value = _plan_value(net, numbers(claim["plan"], 0, 2**30, "the plan's states"))
        images = [(np.zeros(net.width, np.int32), np.arange(net.size))]
        images += [_symmetry(net, *each) for each in claim["symmetries"][:256]]
        shifts, sources = map(np.array, zip(*images, strict=True))
        size, steps = 1, archive.open("steps")
        while size:
            size, counts[AT] = int.from_bytes(steps.read(4), "little"), 0
            block = np.frombuffer(steps.read(min(size, 2**28)), np.uint8)
            expect(len(block) == size, "a block is cut off or too large")
            proof = Proof(goal + net.rounding, lines, shifts, sources, block, counts)
            while rules.check_block(net, proof, states, slacks):
                progress(steps.tell() / archive.getinfo("steps").file_size)
    except ProofError as error:
        where = f"state {counts[NUMBER]:,}" if counts[NUMBER] >= 0 else "the claim"
        raise ProofError(f"{where}: {error}") from None
    bound = goal + 2 * net.rounding + float(slacks.sum())
    proved = bound <= value + 1e-6 * net.first_reward and goal <= value * (1 + 1e-6)
    return Verdict(value, bound, "optimal" if proved else "limit", int(counts[NUMBER]) + 1)


def check(
    export: Any, proof: str | PathLike[str], memory_limit: float = 4.0, progress: Callable = id
) -> Verdict:
    """Check a proof file against the JSON of `copwin export`, with so many GB for its states.

    Raises `ProofError` if a step fails, `ValueError` if either input cannot be read, and
    `MemoryError` at the limit. `progress` is called with the share that has been checked.
    """
    fault = "the problem cannot be checked"
    try:
        net, fault = unroll(export), f"{proof} is not a whole proof file"
        with open(proof, "rb") as file, ZipFile(file) as archive:  # noqa: PTH123
            most = 2**24 + 200 * fstat(file.fileno()).st_size
            for member in archive.infolist():
                expect(member.compress_type in (0, ZIP_DEFLATED), "it is not packed by deflate")
                expect(member.file_size <= most, "it unpacks to an absurd size")
            return _check(net, archive, min(1e9 * memory_limit, 1e18), progress)
    except (*_MALFORMED, OSError, ValueError, BadZipFile, zlib.error) as error:
        raise ValueError(f"{fault}: {'it lacks ' * isinstance(error, KeyError)}{error}") from None
