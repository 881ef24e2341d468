"""The problem as a mixed-integer program on HiGHS: a peer, and a second opinion.

HiGHS can go for seconds without a look at its clock, so it runs in a child process that reports
its plans and bounds as it goes, and is ended at a limit.
"""

from functools import partial
from importlib import import_module
from math import inf
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from ..._errors import InputError
from ..._processes import Child, Send, ending, start_function
from ...problem import Problem
from .._baselines import offer_first_plan
from .._crowding import rule_out_crowding
from .._meter import Limits, Meter
from .._method import EVERY_KEY, Method
from .._network import Network, TooLarge, unroll
from ._program import Program

# The largest gain is scaled to this, so that HiGHS's absolute tolerances hide next to nothing.
_LARGEST_GAIN = 1e3
_OPTIONS = {
    "threads": 1,
    "mip_feasibility_tolerance": 1e-9,  # At its default, HiGHS can call a wrong value optimal.
    "mip_rel_gap": 0.0,
    "mip_abs_gap": 1e-4,
}
_SLACK = 5e-7  # Added to HiGHS's bounds, for its tolerances.
_PROGRAM_SHARE = 0.05  # A program in HiGHS takes about twenty times the memory of its network.


class _Report(NamedTuple):
    plan: list[list[int]] | None
    bound: float
    nodes: int
    proved: bool | None = None  # once HiGHS has ended


def _report_on(network: Network, seed: int, send: Send) -> None:
    top_gain = (network.looks.weight * network.mass[network.looks.index]).max(initial=1e-200)
    scale = _LARGEST_GAIN / top_gain
    program = Program(network, scale)
    highs = program.in_highs()
    highs.resetGlobalScheduler(False)  # A fork inherits the parent's number of threads.
    for option, value in (_OPTIONS | {"random_seed": seed % 2**31}).items():
        highs.setOptionValue(option, value)

    def report(state: Any, solution: Any = None, proved: bool | None = None) -> None:
        plan = None if solution is None else program.plan(np.asarray(solution)).tolist()
        send(_Report(plan, state.mip_dual_bound / scale, state.mip_node_count, proved))

    highs.cbMipImprovingSolution += lambda event: report(
        event.data_out, event.data_out.mip_solution
    )
    highs.cbMipInterrupt += lambda event: report(event.data_out)
    highs.run()
    status = highs.modelStatusToString(highs.getModelStatus())
    if status == "Optimal":
        report(highs.getInfo(), highs.getSolution().col_value, proved=True)
    elif status == "Infeasible" and network.claims is not None:
        send(_Report(None, 0.0, 0, proved=True))
    else:
        raise RuntimeError(f"HiGHS ended with the status {status}")


def _follow(meter: Meter, child: Child) -> None:
    unit = float(meter.core.reward[0])
    for message in child.messages():
        if meter.must_stop():
            return
        if not message:
            continue
        report = _Report(*message)
        if report.plan is not None:
            meter.offer(meter.core.value(np.array(report.plan)), report.plan)
        meter.nodes = max(meter.nodes, report.nodes)
        if report.proved and report.plan is None:
            if meter.plan is not None:
                raise RuntimeError("HiGHS calls the program infeasible, though it has a plan")
            meter.tighten(-inf)
            return
        if report.proved:  # What is left between its bound and the plan is its own tolerance.
            meter.tighten(-inf, max(0.0, unit * (report.bound + _SLACK) - meter.value))
            return
        if -inf < report.bound < inf:
            meter.tighten(unit * report.bound, unit * _SLACK)
    raise RuntimeError(f"HiGHS {ending(child.status or 0)}, perhaps for want of memory")


def _solve(meter: Meter) -> None:
    offer_first_plan(meter)
    rule_out_crowding(meter)
    if meter.upper_bound < 0:
        return
    try:
        network = unroll(meter, memory_share=_PROGRAM_SHARE)
    except TooLarge:
        meter.stop("memory")
        return
    seconds, work = meter.seconds, partial(_report_on, network, meter.seed)
    highspy = import_module("highspy")
    with start_function(
        work, lambda: meter.stopped_by is not None, needs=highspy, uses_threads=False
    ) as child:
        meter.restart_clock(seconds)  # Starting a new Python counts no more than compiling does.
        _follow(meter, child)


def write_mps(problem: Problem, file: str | Path, *, minimize: bool = False) -> None:
    """Write the mixed-integer program, whose maximum is the best plan's value, for any engine.

    Args:
        problem: The problem.
        file: The file to write, in free MPS. The column `y_GROUP_STEP_STATE` counts the searchers
            of a group on a vertex, by its index.
        minimize: Write it as a minimum, of minus the value. MPS has no standard way to ask for a
            maximum: CBC ignores the usual one, and GLPK refuses it.

    Example:
        >>> from copwin import read_problem
        >>> with TemporaryDirectory() as folder:
        ...     write_mps(read_problem("examples/grid.yaml"), file := Path(folder, "model.mps"))
        ...     "y_0_17_60" in file.read_text()
        True
    """
    try:
        network = unroll(Meter(problem, Limits(gigabytes=16)), memory_share=_PROGRAM_SHARE)
    except TooLarge:
        raise InputError(
            "the mixed-integer program would take over 16 GB; shorten the horizon"
        ) from None
    highs = Program(network, float(problem.core.reward[0]) * (-1 if minimize else 1)).in_highs()
    if minimize:
        highs.changeObjectiveSense(import_module("highspy").ObjSense.kMinimize)
    with TemporaryDirectory() as folder:  # HiGHS picks the format by the suffix.
        draft = f"{folder}/model.mps"
        highs.writeModel(draft)
        copyfile(draft, file)


MILP = Method(
    search=_solve,
    takes=EVERY_KEY,
    warm_up=lambda: import_module("highspy"),
    libraries=("highspy", "numpy", "scipy"),
    counts_work=False,
)
