"""`copwin reproduce`: the packaged workflow, run in the current folder."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand

app = typer.Typer()


class _Verbatim(TyperCommand):
    """A command that leaves its arguments, even `--`, to another program."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args == ["--help"]:
            return super().parse_args(ctx, args)
        ctx.args = args
        return args


@app.command(cls=_Verbatim, options_metavar="[SNAKEMAKE'S ARGUMENTS]")
def reproduce(context: typer.Context) -> None:
    """Run the studies in the current folder, and make results/report.html.

    Every argument goes to Snakemake, such as --cores 4 or --configfile FILE.
    The packaged presets and profile go by their paths in a checkout:
    config/smoke.yaml, config/thesis.yaml, config/optima.yaml and
    workflow/profiles/slurm.
    """
    home = _workflow_home()
    arguments = [_packaged_or_own(argument, home) for argument in context.args]
    python = [sys.executable, "-P", "-X", "utf8"]
    command = [*python, "-m", "snakemake", "--snakefile", str(home / "Snakefile"), *arguments]
    if os.name == "posix":
        os.execv(sys.executable, command)
    # On Windows `execv` would return to the prompt at once. Snakemake hears Ctrl-C by itself.
    signal.signal(signal.SIGINT, lambda *_: None)
    raise typer.Exit(subprocess.call(command))


def _workflow_home() -> Path:
    """The checkout that copwin runs from, or else the copy that came in the wheel."""
    library = Path(__file__).parents[2]
    in_checkout = library.name == "lib" and (library.parent / "Snakefile").exists()
    return library.parent if in_checkout else library / "copwin_workflow"


def _packaged_or_own(argument: str, home: Path) -> str:
    names_a_part = Path(argument).as_posix().startswith(("config/", "workflow/profiles/"))
    if names_a_part and not Path(argument).exists() and (home / argument).exists():
        return str(home / argument)
    return argument
