"""Checks a proof file, and trusts no solver. It imports nothing else of copwin."""

from ._proof import Verdict, check
from ._rules import ProofError

__all__ = ["ProofError", "Verdict", "check"]
