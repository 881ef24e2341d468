"""Hands a problem to the checker of proofs, in the form that `copwin export` writes."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from .._errors import InputError
from .._files import accessing
from .._messages import within
from ..problem import Problem
from ..verify import Verdict, check
from ._foreign import problem_json


def verify_proof(
    problem: Problem,
    proof: str | PathLike[str],
    *,
    memory_limit: float = 4.0,
    progress: Callable[[float], object] = lambda share: None,
) -> Verdict:
    """Check the file that `solve(problem, proof=...)` wrote, without trusting the solver.

    Raises `copwin.verify.ProofError` if a step fails, and `InputError` if the file is no proof
    or needs more memory.

    Args:
        problem: The problem. Nothing about it is taken from the proof.
        proof: The file.
        memory_limit: In GB, for the partial plans that the checker keeps.
        progress: Called now and then with the share of the proof that has been checked.

    Example:
        >>> from copwin import read_problem, solve
        >>> problem, file = read_problem("examples/patrol.yaml"), getfixture("tmp_path") / "a.proof"
        >>> result = solve(problem, method="branch", proof=file)
        >>> verdict = verify_proof(problem, file)
        >>> verdict.status, round(verdict.value, 6), round(verdict.upper_bound, 6)
        ('optimal', 0.520379, 0.520379)
    """
    if not memory_limit > 0:
        raise InputError(f"the memory limit must be a number above 0, not {memory_limit!r}")
    with within(Path(proof)), accessing():
        Path(proof).open("rb").close()
    try:
        return check(problem_json(problem), proof, memory_limit=memory_limit, progress=progress)
    except MemoryError:
        advice = "raise the memory limit, if the machine has more"
        raise InputError(f"{proof} cannot be checked in {memory_limit:g} GB; {advice}") from None
    except ValueError as error:
        raise InputError(str(error)) from None
