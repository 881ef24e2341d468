"""The Optimal Search Path problem: plan the best searches for an unseen, moving target.

    the way in     _solve.py; _registry.py names the methods; _extensions.py loads a user's file
    the protocol   _method.py: what a solver is; _meter.py: what it reports to; _result.py
    exact methods  _sweep/, _branch/, _dfs/, _milp/
    heuristics     _improve/; _foreign/ runs a user's function or program
    a bound        _relaxation/
    baselines      _baselines.py, _greedy.py, _beam.py, _patterns.py; _untangle.py keeps them apart
    proofs         _proof_file.py writes one; _verify.py checks it
    the default    _portfolio.py; _shares.py divides its work, and _budget.py measures that out
    shared parts   _bounds/, _cuts/, _network.py, _kernels/

A name is loaded when it is first used, so that a solve imports only the method that it runs.
"""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = [
    "BOUNDS",
    "ORDERS",
    "Counterexample",
    "Incumbent",
    "Problem",
    "Progress",
    "Result",
    "Step",
    "bounds",
    "build_problem",
    "check_bound",
    "copwin_table",
    "load_extension",
    "read_problem",
    "score",
    "solve",
    "steps",
    "verify_proof",
    "warm_up",
    "write_mps",
]
