"""One run of the proofs study. Its proof is deleted once it is checked."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import psutil

from ..._compiling import clock
from ..._errors import InputError
from ...problem import Problem
from ...search import Result, solve, verify_proof

_ROUNDING = 1e-9


def _timed_solve(problem: Problem, **keywords: Any) -> tuple[Result, float]:
    """A solve that had to wait long for its kernels is made again, to time it without that."""
    began, waited = process_time(), perf_counter() - clock()
    if (result := solve(problem, **keywords)).status == "interrupted":
        raise KeyboardInterrupt  # Half a run must not be stored as a whole one.
    seconds, waited = process_time() - began, perf_counter() - clock() - waited
    return _timed_solve(problem, **keywords) if waited > 0.01 + seconds / 20 else (result, seconds)


def prove(problem: Problem, work_limit: int, memory_limit: float) -> dict[str, Any]:
    """The checker's verdict, with sizes and CPU times. A proof that fails is an error."""
    limits = {"work_limit": work_limit, "memory_limit": memory_limit}
    plain, plain_seconds = _timed_solve(problem, **limits)
    process, memory = psutil.Process(), list[int]()
    with TemporaryDirectory(prefix="copwin-") as folder:
        file = Path(folder, "plan.proof")
        result, solve_seconds = _timed_solve(problem, proof=file, **limits)
        began = process_time()
        verdict = verify_proof(
            problem,
            file,
            memory_limit=memory_limit,
            progress=lambda _: memory.append(process.memory_info().rss),
        )
        check_seconds, size = process_time() - began, file.stat().st_size
    if abs(verdict.value - result.value) > _ROUNDING or plain.value > verdict.upper_bound:
        raise InputError(f"the solves found {plain.value} and {result.value}, against {verdict}")
    return verdict._asdict() | {
        "proof_bytes": size,
        "plain_seconds": plain_seconds,
        "solve_seconds": solve_seconds,
        "check_seconds": check_seconds,
        "check_bytes": max(memory),
    }


def warm_up() -> None:
    """Compile or load the checker, so that no run's time includes that."""
    keys: dict[str, Any] = {"prior": {24: 1}, "pod": 0.3, "motion": {"stay": 0.9}}
    prove(Problem("king:7x7", start=0, horizon=18, **keys), 10**9, 1)
