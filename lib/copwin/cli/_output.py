"""Printing. Results go to standard output and progress to standard error, as plain text."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import Annotated

import typer
from rich.cells import cell_len

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]

_SECONDS_BETWEEN_LOG_LINES = 5.0


def print_json(result: Mapping[str, object]) -> None:
    """One line of strict JSON. A vertex or a fraction that JSON lacks is given as its text."""
    print(json.dumps(result, allow_nan=False, default=str))


def print_fields(fields: Mapping[str, object]) -> None:
    """A line for each name and its value, aligned."""
    width = max(map(len, fields))
    for name, value in fields.items():
        print(f"{name:<{width}}  {value}")


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Right-aligned columns under their headings."""
    # rich's own tables take seconds for a long plan, and fold numbers to fit 80 columns.
    lines = [[" ".join(str(cell).splitlines()) for cell in row] for row in (columns, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, widths, strict=True)
        print("  ".join(" " * (width - cell_len(cell)) + cell for cell, width in cells))


@contextmanager
def status_line(text: str) -> Iterator[Callable[[str], None]]:
    """Show `text` while the block runs, and give the block a function that replaces it.

    A terminal gets one live line. A log gets a line every few seconds.
    """
    if not sys.stderr.isatty():
        yield _occasional_lines()
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True, emoji=False)
    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(text)
        yield lambda text: progress.update(task, description=text)


def _occasional_lines() -> Callable[[str], None]:
    last = monotonic()

    def log(text: str) -> None:
        nonlocal last
        if monotonic() - last >= _SECONDS_BETWEEN_LOG_LINES:
            last = monotonic()
            print(text, file=sys.stderr, flush=True)

    return log
