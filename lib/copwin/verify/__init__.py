"""Checks a proof file, and trusts no solver. It imports nothing else of copwin.

docs/proofs.md gives the format. _network.py reads the problem, _proof.py the proof's file, and
_rules.py checks its steps.
"""

from ._proof import Verdict, check
from ._rules import ProofError

__all__ = ["ProofError", "Verdict", "check"]
