"""The options that write a plan to files. They are checked first, so that no solve is lost."""

import os
import sys
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .. import plans
from .._errors import InputError
from .._messages import within
from .._notes import notes_held
from ..plans import plot_suffix
from ._output import status_line

if TYPE_CHECKING:
    from ..search import Problem


def _file_option(text: str) -> Any:
    return typer.Option(metavar="FILE", help=text, rich_help_panel="Files to write")


PlotOption = Annotated[Path | None, _file_option("A picture (.png, .pdf, .svg) or a .gif.")]
CsvOption = Annotated[Path | None, _file_option("The plan, with each step's gain.")]
GeojsonOption = Annotated[Path | None, _file_option("The plan, for a graph on the Earth.")]

_WRITERS = {"csv": "write_csv", "geojson": "write_geojson", "plot": "save_plot"}


class PlanFiles:
    """The files that a command was asked to write, by option."""

    def __init__(self, *, plot: Path | None, csv: Path | None, geojson: Path | None) -> None:
        given = {"csv": csv, "geojson": geojson, "plot": plot}
        self._files = {option: file for option, file in given.items() if file is not None}

    @notes_held()
    def read_and_check(self, problem_file: Path) -> "Problem":
        """Read the problem, and refuse any file that could not or should not be written."""
        from .._files import read_document
        from ..plans import required_coordinates
        from ..problem import referenced_files
        from ..search import read_problem

        problem = read_problem(problem_file)
        if not self._files:
            return problem
        taken = [
            problem_file,
            *referenced_files(read_document(problem_file), base=problem_file.parent),
        ]
        for option, file in self._files.items():
            with within(f"--{option} {file}"):
                if option == "plot":
                    plot_suffix(file)
                if option == "geojson":
                    required_coordinates(problem)
                _check_writable(file, taken)
            taken.append(file)
        return problem

    @contextmanager
    def written_after(self, problem: "Problem", path: Sequence[Hashable]) -> Iterator[None]:
        """Let the block print the result, then write the files, even if printing failed."""
        from .._files import accessing

        try:
            yield
            sys.stdout.flush()
        finally:
            for option, file in self._files.items():
                with within(f"--{option} {file}"), accessing(), status_line(f"writing {file}"):
                    getattr(plans, _WRITERS[option])(problem, path, file)


def _check_writable(file: Path, taken: Sequence[Path]) -> None:
    from .._files import accessing

    with accessing():
        if file.resolve() in {other.resolve() for other in taken}:
            raise InputError("this would overwrite an input or another output; choose a new name")
        if file.is_dir():
            raise InputError("this is a folder; name a file")
        if not file.parent.is_dir():
            raise InputError(f"the folder {file.parent} does not exist; create it first")
        if not os.access(file if file.exists() else file.parent, os.W_OK):
            raise InputError("you may not write there; choose another place")
