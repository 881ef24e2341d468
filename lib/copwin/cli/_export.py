"""`copwin export`: a problem in a form that other solvers read."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from .._errors import InputError
from .._messages import within
from .._notes import warn
from ._output import status_line
from ._search import ProblemArgument

app = typer.Typer()


@app.command()
def export(
    file: ProblemArgument,
    target: Annotated[
        Path,
        typer.Argument(
            metavar="TARGET",
            help="NAME.json for the whole problem in indices, or NAME.mps for its MILP.",
        ),
    ],
    format_version: Annotated[
        int | None,
        typer.Option(help="The JSON's version, 1 or 2. By default the oldest that fits."),
    ] = None,
    minimize: Annotated[
        bool,
        typer.Option(
            "--minimize", help="Write the MILP as a minimum of minus the value, for any engine."
        ),
    ] = False,
) -> None:
    """Write a problem for a solver in another language, or for another MILP engine."""
    from .. import search
    from .._files import accessing

    as_json = partial(search.write_json, version=format_version)
    as_mps = partial(search.write_mps, minimize=minimize)
    writers: dict[str, Any] = {".json": as_json, ".mps": as_mps}
    if (write := writers.get(target.suffix.lower())) is None:
        raise InputError(f"{target}: end the name in {' or '.join(writers)}")
    if format_version is not None and write is not as_json:
        raise InputError("--format-version applies only to a .json file; remove it")
    if minimize and write is not as_mps:
        raise InputError("--minimize applies only to a .mps file; remove it")
    if target.resolve() == file.resolve():
        raise InputError(f"{target} is the problem itself; choose another name")
    with status_line("exporting the problem"):
        problem = search.read_problem(file)
        with within(target), accessing():
            write(problem, target)
    if write is as_mps and not minimize:
        warn(target, "CBC and GLPK cannot read a maximum from MPS; for them, add --minimize")
