"""The `copwin` command: argument parsing and printing only."""

import sys
from collections.abc import Sequence
from io import TextIOWrapper
from typing import Annotated

import typer

from .. import __version__
from .._errors import InputError
from .._notes import notes_printed
from . import _export, _games, _graph, _pathology, _reproduce, _search, _verify

__all__ = ["main"]

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.add_typer(_search.app)
app.add_typer(_verify.app)
app.add_typer(_export.app)
app.add_typer(_graph.app)
app.add_typer(_games.app)
app.add_typer(_pathology.app)
app.add_typer(_reproduce.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"copwin {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Search and pursuit on graphs."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line, and exit. Bad input gives one line on standard error and status 2."""
    for stream in sys.stdout, sys.stderr:
        # Windows writes to a file or a pipe in a code page, which lacks most letters.
        if sys.platform == "win32" and isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        with notes_printed():
            app(arguments, prog_name="copwin")
    except InputError as error:
        print("copwin:", *str(error).splitlines(), file=sys.stderr)
        sys.exit(2)
