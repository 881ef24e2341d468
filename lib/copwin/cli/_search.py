"""The commands for the Optimal Search Path problem."""

import atexit
import gc
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .. import plans
from .._errors import InputError
from .._messages import within
from .._notes import count
from ._output import JsonFlag, print_fields, print_json, print_table, status_line
from ._plan_files import (
    AltitudeOption,
    CsvOption,
    GeojsonOption,
    GpxOption,
    GpxTrackOption,
    KmlOption,
    MissionOption,
    PlanFiles,
    PlotOption,
    RemainingOption,
    SimplifyFlag,
)

if TYPE_CHECKING:
    from ..plans import ScoredPlan
    from ..problem import Estimate, Holdout, Problem
    from ..search import Progress

app = typer.Typer()

ProblemArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A YAML or JSON problem.")]
HoldoutOption = Annotated[
    float | None,
    typer.Option(
        metavar="SHARE",
        help="Set aside this share of the tracks, as 0.2, and give the plan's value on those too.",
    ),
]

_INTERRUPTED = 130
_OPTIONAL_KEYS = (
    "detection_after_done",
    "detection_by_mode",
    "expected_time",
    "claimed_bound",
    "proof_bound",
)
_RESULT_KEYS = (
    "value",
    "upper_bound",
    "status",
    "stopped_by",
    "start",
    "path",
    "starts",
    "paths",
    "detection",
    *_OPTIONAL_KEYS,
    "nodes",
    "backtracks",
    "work",
    "seconds",
)


def _solver_option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Solver")


def _limit_option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Limits")


@app.command()
def solve(
    file: ProblemArgument,
    method: Annotated[
        str | None,
        _solver_option(
            "NAME",
            "auto (the default), sweep, branch, dfs, milp, improve; the baselines beam, greedy, "
            "random, parallel-sweep and expanding-square; or your own FILE.py:FUNCTION.",
        ),
    ] = None,
    bound: Annotated[
        list[str] | None,
        _solver_option(
            "NAME",
            "none, mean, dmean (the default), copwin, copwin-tight or FILE.py:FUNCTION. "
            "Implies dfs. Repeat it to cut with the least of several.",
        ),
    ] = None,
    order: Annotated[
        str | None,
        _solver_option("NAME", "index (the default), td or FILE.py:FUNCTION. Implies dfs."),
    ] = None,
    threads: Annotated[int, _solver_option("N", "Threads, for auto, sweep and branch.")] = 1,
    width: Annotated[
        int | None,
        _solver_option("N", "How many partial plans a beam keeps; 100 by default. Implies beam."),
    ] = None,
    seed: Annotated[int, _solver_option("N", "The seed of a method that draws at random.")] = 0,
    initial: Annotated[
        Path | None, _solver_option("FILE", "A plan to start from: JSON, or our CSV or GPX.")
    ] = None,
    proof: Annotated[
        Path | None, _solver_option("FILE", "Write a proof of the result, for `copwin verify`.")
    ] = None,
    gap: Annotated[
        float | None, _limit_option("G", "Stop once the certified gap is this small, as 0.01.")
    ] = None,
    time_limit: Annotated[
        float | None, _limit_option("S", "Stop after this many seconds, not counting compilation.")
    ] = None,
    node_limit: Annotated[
        float | None, _limit_option("N", "Stop after generating this many partial plans.")
    ] = None,
    backtrack_limit: Annotated[
        float | None, _limit_option("N", "Stop after this many dead ends.")
    ] = None,
    work_limit: Annotated[
        float | None,
        _limit_option("W", "Stop after this much arithmetic, so that the run repeats exactly."),
    ] = None,
    memory_limit: Annotated[float, _limit_option("GB", "Memory for the search.")] = 2.0,
    plot: PlotOption = None,
    csv: CsvOption = None,
    geojson: GeojsonOption = None,
    gpx: GpxOption = None,
    gpx_track: GpxTrackOption = None,
    kml: KmlOption = None,
    mission: MissionOption = None,
    remaining: RemainingOption = None,
    simplify: SimplifyFlag = False,
    altitude: AltitudeOption = None,
    holdout: HoldoutOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the plan most likely to detect the target. Ctrl-C prints the best plan so far."""
    _import_for_solving()
    from .. import search

    files = {"csv": csv, "geojson": geojson, "gpx": gpx, "gpx-track": gpx_track, "kml": kml}
    files |= {"mission": mission, "remaining": remaining, "plot": plot}
    outputs = PlanFiles(files, simplify=simplify, altitude=altitude)
    if proof and holdout is not None:
        raise InputError("a proof must be of the whole problem; leave out --holdout or --proof")
    with status_line("reading the problem") as show:
        problem, parts = _to_plan_on(outputs.read_and_check(file, initial, proof), holdout)
        show("preparing the solver")
        result = search.solve(
            problem,
            method=method,
            bound=[_name_or_function(each) for each in bound] if bound else None,
            order=_name_or_function(order) if order else None,
            time_limit=time_limit,
            node_limit=node_limit,
            backtrack_limit=backtrack_limit,
            work_limit=work_limit,
            memory_limit=memory_limit,
            threads=threads,
            width=width,
            seed=seed,
            initial=plans.read_plan(problem, initial) if initial else None,
            gap=gap,
            proof=proof,
            progress=lambda progress: show(_progress_text(progress)),
        )
    with outputs.written_after(scored := plans.ScoredPlan(problem, result)):
        if as_json:
            absent = {"start", "path"} if len(result.paths) > 1 else set()
            absent |= {key for key in _OPTIONAL_KEYS if getattr(result, key) is None}
            fields = {key: getattr(result, key) for key in _RESULT_KEYS if key not in absent}
            print_json(fields | _held_out_fields(parts, result))
        else:
            _print_plan(scored)
            print(result.summary())
            _print_held_out(parts, result)
    if result.status == "interrupted":
        raise typer.Exit(_INTERRUPTED)


# A vertex's name may begin with a hyphen.
@app.command(context_settings={"ignore_unknown_options": True})
def score(
    file: ProblemArgument,
    path: Annotated[
        list[str] | None,
        typer.Argument(metavar="VERTEX...", help="The vertex of each search, without the start."),
    ] = None,
    plan: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Instead, the output of --json, --csv or --gpx."),
    ] = None,
    plot: PlotOption = None,
    csv: CsvOption = None,
    geojson: GeojsonOption = None,
    gpx: GpxOption = None,
    gpx_track: GpxTrackOption = None,
    kml: KmlOption = None,
    mission: MissionOption = None,
    remaining: RemainingOption = None,
    simplify: SimplifyFlag = False,
    altitude: AltitudeOption = None,
    holdout: HoldoutOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Give the probability that a plan of your own detects the target."""
    from ..problem import expected_time

    if bool(path) == bool(plan):
        raise InputError("give the plan's vertices, or --plan FILE, and not both")
    files = {"csv": csv, "geojson": geojson, "gpx": gpx, "gpx-track": gpx_track, "kml": kml}
    files |= {"mission": mission, "remaining": remaining, "plot": plot}
    outputs = PlanFiles(files, simplify=simplify, altitude=altitude)
    problem, parts = _to_plan_on(outputs.read_and_check(file, plan), holdout)
    given = plans.read_plan(problem, plan) if plan else path
    with within(plan or file):
        scored = plans.ScoredPlan(problem, given)
    core, found = scored.core, scored.found
    scores = {"value": float(scored.gains.sum())}
    if "reward" in core.extensions:
        scores["detection"] = float(found.sum())
    if (after_done := core.after_done(float(found.sum()))) is not None:
        scores["detection_after_done"] = after_done
    if (time := expected_time(problem, scores["value"])) is not None:
        scores["expected_time"] = time
    by_mode = core.found_by_mode(scored.states)
    with outputs.written_after(scored):
        if as_json:
            modes = {"detection_by_mode": by_mode} if by_mode else {}
            print_json(scores | modes | _held_out_fields(parts, given))
        else:
            _print_plan(scored)
            shown = {name.replace("_", " "): x for name, x in scores.items()}
            shown |= {f"found in mode {name}": x for name, x in by_mode.items()}
            print_fields({name: f"{x:.6f}" for name, x in shown.items()})
            _print_held_out(parts, given)


@app.command()
def bounds(
    file: ProblemArgument,
    memory_limit: Annotated[
        float, typer.Option(metavar="GB", help="Leave out a bound whose table needs more.")
    ] = 2.0,
    as_json: JsonFlag = False,
) -> None:
    """Give the value of each of depth-first search's bounds before the first search.

    It takes only a classic problem. With --json the keys are the bounds' names.
    """
    from .. import search

    with status_line("computing the bounds"):
        values = search.bounds(search.read_problem(file), memory_limit=memory_limit)
    if as_json:
        print_json(values)
    else:
        print_fields({name: f"{value:.6f}" for name, value in values.items()})


@app.command()
def check_bound(
    reference: Annotated[str, typer.Argument(metavar="FILE.py:FUNCTION", help="Your bound.")],
    problems: Annotated[int, typer.Option(help="How many random problems to try.")] = 300,
    seed: Annotated[int, typer.Option(help="The seed that draws them.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Test a bound of your own against enumeration. Exits with 1 if it is ever too low.

    With --json the keys are `passed` and `counterexample`.
    """
    from .. import search

    with status_line("checking the bound"):
        found = search.check_bound(search.load_extension(reference), problems=problems, seed=seed)
    if as_json:
        print_json({"passed": found is None, "counterexample": found and str(found)})
    elif found is None:
        print(f"No counterexample in {problems:,} random problems. That is evidence, not proof.")
    else:
        print(f"The bound is not admissible. {found}")
    if found is not None:
        raise typer.Exit(1)


@cache
def _import_for_solving() -> None:
    """Imports make no garbage, and looking for it among them is a quarter of a small solve."""
    gc.disable()
    try:
        for name in "copwin.problem", "copwin.plans", "copwin._jit", "scipy.sparse.csgraph":
            import_module(name)
        gc.freeze()
    finally:
        gc.enable()
    atexit.register(gc.freeze)  # Nor is there any need to look for it on the way out.


def _to_plan_on(problem: "Problem", share: float | None) -> "tuple[Problem, Holdout | None]":
    from ..problem import hold_out

    if share is None:
        return problem, None
    with within("--holdout"):
        parts = hold_out(problem, share)
    return parts.training, parts


def _estimates(parts: "Holdout", plan: Any) -> "dict[str, Estimate]":
    estimates = {"value": parts.estimate(plan)}
    if "done" in parts.held_out.core.extensions:
        estimates["detection_after_done"] = parts.estimate(plan, after_done=True)
    return estimates


def _held_out_fields(parts: "Holdout | None", plan: Any) -> dict[str, Any]:
    if parts is None:
        return {}
    fields: dict[str, Any] = {"tracks": len(parts.held_out.core.prior)}
    for name, (value, *interval) in _estimates(parts, plan).items():
        fields |= {name: value, f"{name}_interval": interval}
    return {"holdout": fields}


def _print_held_out(parts: "Holdout | None", plan: Any) -> None:
    if parts is None:
        return
    used, held = (len(part.core.prior) for part in (parts.training, parts.held_out))
    print(f"\nThat is on {count(used, 'track')}. On the {held:,} that were held out:")
    names = {"value": "value", "detection_after_done": "from now on"}
    print_fields({names[key]: estimate for key, estimate in _estimates(parts, plan).items()})


def _name_or_function(text: str) -> str | Callable[..., Any]:
    from ..search import load_extension

    return load_extension(text) if ":" in text or text.endswith(".py") else text


def _progress_text(progress: "Progress") -> str:
    return (
        f"best {progress.value:.6f}  bound {progress.upper_bound:.6f}  gap {progress.gap:.2%}  "
        f"{progress.nodes:,} nodes"
    )


def _print_plan(scored: "ScoredPlan") -> None:
    columns = plans.printed_columns(scored)
    print_table(list(columns), zip(*columns.values(), strict=True))
    print()
