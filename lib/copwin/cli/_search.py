"""The commands for the Optimal Search Path problem."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .. import plans
from .._errors import InputError
from .._messages import within
from ._output import JsonFlag, print_fields, print_json, print_table, status_line
from ._plan_files import (
    CsvOption,
    GeojsonOption,
    GpxOption,
    KmlOption,
    PlanFiles,
    PlotOption,
    RemainingOption,
)

if TYPE_CHECKING:
    from ..plans import Course
    from ..search import Progress

app = typer.Typer()

ProblemArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A YAML or JSON problem.")]

_INTERRUPTED = 130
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
    "detection_after_done",
    "claimed_bound",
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
            "auto (the default), sweep, branch, dfs, milp, improve, greedy, random, "
            "or your own FILE.py:FUNCTION.",
        ),
    ] = None,
    bound: Annotated[
        list[str] | None,
        _solver_option(
            "NAME",
            "none, mean, dmean, copwin, copwin-tight or FILE.py:FUNCTION. Implies dfs. "
            "Repeat it to cut with the least of several.",
        ),
    ] = None,
    order: Annotated[
        str | None, _solver_option("NAME", "index, td or FILE.py:FUNCTION. Implies dfs.")
    ] = None,
    threads: Annotated[int, _solver_option("N", "Threads for the sweep.")] = 1,
    seed: Annotated[int, _solver_option("N", "The seed of a method that draws at random.")] = 0,
    initial: Annotated[
        Path | None, _solver_option("FILE", "A plan to start from, as JSON.")
    ] = None,
    gap: Annotated[
        float | None, _limit_option("G", "Stop once the certified gap is this small, as 0.01.")
    ] = None,
    time_limit: Annotated[float | None, _limit_option("S", "Seconds of solving.")] = None,
    node_limit: Annotated[float | None, _limit_option("N", "Nodes generated.")] = None,
    backtrack_limit: Annotated[float | None, _limit_option("N", "Dead ends.")] = None,
    work_limit: Annotated[
        float | None, _limit_option("W", "Units of work: a limit that repeats exactly.")
    ] = None,
    memory_limit: Annotated[float, _limit_option("GB", "Memory for the search.")] = 2.0,
    plot: PlotOption = None,
    csv: CsvOption = None,
    geojson: GeojsonOption = None,
    gpx: GpxOption = None,
    kml: KmlOption = None,
    remaining: RemainingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the plan most likely to detect the target. Ctrl-C prints the best plan so far."""
    from .. import search

    outputs = PlanFiles(csv=csv, geojson=geojson, gpx=gpx, kml=kml, remaining=remaining, plot=plot)
    with status_line("reading the problem") as show:
        problem = outputs.read_and_check(file, initial)
        show("preparing the solver (its first run compiles it)")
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
            seed=seed,
            initial=_read_plan(initial) if initial else None,
            gap=gap,
            progress=lambda progress: show(_progress_text(progress)),
        )
    with outputs.written_after(course := plans.Course(problem, result)):
        if as_json:
            absent = {"start", "path"} if len(result.paths) > 1 else set()
            optional = "detection_after_done", "claimed_bound"
            absent |= {key for key in optional if getattr(result, key) is None}
            print_json({key: getattr(result, key) for key in _RESULT_KEYS if key not in absent})
        else:
            _print_plan(course)
            print(result.summary())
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
        Path | None, typer.Option(metavar="FILE", help="Instead, JSON with `path` or `paths`.")
    ] = None,
    plot: PlotOption = None,
    csv: CsvOption = None,
    geojson: GeojsonOption = None,
    gpx: GpxOption = None,
    kml: KmlOption = None,
    remaining: RemainingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Give the probability that a plan of your own detects the target."""
    if bool(path) == bool(plan):
        raise InputError("give the plan's vertices, or --plan FILE, and not both")
    outputs = PlanFiles(csv=csv, geojson=geojson, gpx=gpx, kml=kml, remaining=remaining, plot=plot)
    problem = outputs.read_and_check(file, plan)
    given = _read_plan(plan) if plan else path
    with within(plan or file):
        course = plans.Course(problem, given)
    core, found = course.core, course.found
    scores = {"value": float(course.gains.sum())}
    if "reward" in core.extensions:
        scores["detection"] = float(found.sum())
    if (after_done := core.after_done(float(found.sum()))) is not None:
        scores["detection_after_done"] = after_done
    with outputs.written_after(course):
        if as_json:
            print_json(scores)
        else:
            _print_plan(course)
            print_fields({name.replace("_", " "): f"{x:.6f}" for name, x in scores.items()})


@app.command()
def bounds(
    file: ProblemArgument,
    memory_limit: Annotated[
        float, typer.Option(metavar="GB", help="Leave out a bound whose table needs more.")
    ] = 2.0,
    as_json: JsonFlag = False,
) -> None:
    """Give each upper bound's value before the first search."""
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
    """Test a bound of your own against enumeration. Exits with 1 if it is ever too low."""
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


def _read_plan(file: Path) -> Any:
    from .._files import read_document

    with within(file):
        return read_document(file)


def _name_or_function(text: str) -> str | Callable[..., Any]:
    from ..search import load_extension

    return load_extension(text) if ":" in text or text.endswith(".py") else text


def _progress_text(progress: "Progress") -> str:
    return (
        f"best {progress.value:.6f}  bound {progress.upper_bound:.6f}  gap {progress.gap:.2%}  "
        f"{progress.nodes:,} nodes"
    )


def _print_plan(course: "Course") -> None:
    columns = plans.printed_columns(course)
    print_table(list(columns), zip(*columns.values(), strict=True))
    print()
