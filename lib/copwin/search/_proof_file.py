"""The file that `solve(proof=...)` writes. docs/proofs.md gives its format.

A solver adds rules to `root`, writes blocks of later states, and reports the ceiling that they
prove. It may `restart` from the root, and the attempt with the lowest ceiling is kept. An attempt
has a temporary name until it is whole.
"""

import json
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from ..problem import Core, Plan

FORMAT_VERSION = 1
END, COVER, SIGNED, PATCH, CUT = range(5)
ROOT_SLOT = 0
_MOST_ENTRIES = 50_000_000


def _entries(core: Core) -> int:
    """The size of the checker's network, which is never cropped."""
    kinds = [kind for kind, _ in {(searcher.kind, searcher.done) for searcher in core.searchers}]
    lookers = sum(np.bincount(kind.looks.indices, minlength=core.spots) for kind in kinds)
    each_step = sum(kind.moves.nnz + len(kind.ends) for kind in kinds)
    each_step += len(core.prior) * (1 + int(np.max(lookers))) + max(m.nnz for m in core.motions)
    return core.horizon * each_step


def _rounding(core: Core) -> float:
    """The checker's allowance r."""
    surplus = max(0, *(motion.sum(axis=1).max() - 1 for motion in core.motions))
    team, unit = len(core.searchers), core.reward[0] * max(1, core.prior.sum())
    each_step = 2.0**-52 * (2 * len(core.prior) + team + 256) + surplus
    return float((core.horizon + 4) ** 2 * each_step * (team + 1) * unit)


class _Attempt:
    def __init__(self, target: Path, root: bytes) -> None:
        self.file = target.with_name(f".{target.name[:100]}.{uuid4().hex[:8]}.part")
        self._open = ExitStack()
        try:
            stream = self._open.enter_context(self.file.open("xb"))
            self._archive = ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1)
            self._open.enter_context(self._archive)
            self._steps = self._open.enter_context(
                self._archive.open("steps", "w", force_zip64=True)
            )
            self.write(bytes([ROOT_SLOT, *root, END]))
        except BaseException:
            self.discard()
            raise

    def write(self, block: bytes) -> None:
        self._steps.write(len(block).to_bytes(4, "little"))
        self._steps.write(block)

    def complete(self, claim: dict[str, Any]) -> None:
        self._steps.close()
        with self._archive.open("claim.json", "w") as stream:
            stream.write(json.dumps(claim).encode())
        self._open.close()

    def discard(self) -> None:
        with suppress(OSError, ValueError):  # On a full disk, closing fails too.
            self._open.close()
        self.file.unlink(missing_ok=True)


class ProofFile:
    """A proof in the making. Call `close` at the end, whether or not `finish` was reached."""

    def __init__(self, core: Core, target: Path) -> None:
        if (entries := _entries(core)) > _MOST_ENTRIES:
            raise InputError(
                f"no proof of this problem could be checked: it has {entries:,} moves, looks and "
                f"flows, and the checker takes {_MOST_ENTRIES:,}; use a smaller map or horizon"
            )
        _Attempt(target, b"").discard()  # Fail before any work is done.
        self._rounding = _rounding(core)
        self.root = bytearray()
        self.symmetries: list[tuple[list[int], list[int]]] = []
        looks = [searcher.kind.looks for searcher in core.searchers]
        # The checker takes these two from the whole problem, so a solver must not crop first.
        most = max(each.data.max(initial=0) for each in looks) * core.visibility.max()
        self.top_chance = max(1e-9, float(most))
        widest = max(np.diff(each.indptr).max() for each in looks)
        self.single_looks = bool(core.places is None and widest <= 1)
        self._target, self._lines = target, list[list[list[int]]]()
        self.ceiling = float(core.reward[0] * max(1, core.prior.sum()))
        self._best: _Attempt | None = None  # None while the root alone proves the ceiling
        self._latest: _Attempt | None = None

    def table_number(self, lines: NDArray[np.integer]) -> int:
        """`lines` has a row for each level of a count, with the m of the lines in its mean."""
        if (table := lines.tolist()) not in self._lines:
            self._lines.append(table)
        return self._lines.index(table)

    def restart(self) -> None:
        if self._latest and self._latest is not self._best:
            self._latest.discard()
        self._latest = None

    def write(self, block: bytes) -> None:
        if block:
            self._latest = self._latest or _Attempt(self._target, bytes(self.root))
            self._latest.write(block)

    def certify(self, ceiling: float) -> None:
        """What has been written since the restart shows that no plan beats `ceiling`."""
        if ceiling < self.ceiling:
            if self._best and self._best is not self._latest:
                self._best.discard()
            self.ceiling, self._best = ceiling, self._latest

    def finish(self, plan: Plan, value: float) -> float:
        """Put the file in its place. Returns the bound that the checker will derive, ties aside."""
        goal = max(self.ceiling, value)
        self._best = self._best or _Attempt(self._target, bytes(self.root))
        claim = {"format_version": FORMAT_VERSION, "goal": goal, "plan": plan.tolist()}
        self._best.complete(claim | {"lines": self._lines, "symmetries": self.symmetries})
        self._best.file.replace(self._target)
        return goal + 2 * self._rounding

    def close(self) -> None:
        for attempt in filter(None, (self._best, self._latest)):
            attempt.discard()
