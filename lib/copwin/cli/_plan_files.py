"""The options that write a plan to files."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .. import plans
from .._notes import notes_held
from ._output import status_line
from ._output_files import check_writable, output_file

if TYPE_CHECKING:
    from ..plans import Course
    from ..problem import Problem


def _file_option(text: str) -> Any:
    return typer.Option(metavar="FILE", help=text, rich_help_panel="Files to write")


PlotOption = Annotated[Path | None, _file_option("A picture (.png, .pdf, .svg) or a .gif.")]
CsvOption = Annotated[Path | None, _file_option("The plan, with each search's gain and place.")]
GeojsonOption = Annotated[Path | None, _file_option("The routes, for a GIS.")]
GpxOption = Annotated[Path | None, _file_option("The routes, for a GPS.")]
KmlOption = Annotated[Path | None, _file_option("The routes, for Google Earth.")]
RemainingOption = Annotated[Path | None, _file_option("A .tif of the mass that is left unfound.")]


class PlanFiles:
    """The files that a command was asked to write, by option, in the order of writing."""

    def __init__(self, **files: Path | None) -> None:
        self._files = {option: file for option, file in files.items() if file is not None}

    @notes_held()
    def read_and_check(self, problem_file: Path, plan_file: Path | None) -> "Problem":
        """Read the problem, and refuse any file that could not or should not be written."""
        from .._files import read_document
        from ..problem import read_problem, referenced_files

        problem = read_problem(problem_file)
        if not self._files:
            return problem
        taken = [problem_file, plan_file] if plan_file else [problem_file]
        taken += referenced_files(read_document(problem_file), base=problem_file.parent)
        for option, file in self._files.items():
            with output_file(option, file):
                if option == "plot":
                    plans.checked_suffix(file, plans.PLOT_SUFFIXES)
                elif option == "remaining":
                    plans.check_raster(problem, file)
                elif option != "csv":
                    plans.check_on_earth(problem)
                check_writable(file, taken)
            taken.append(file)
        return problem

    @contextmanager
    def written_after(self, course: "Course") -> Iterator[None]:
        """Let the block print the result, then write each file, whatever else has failed."""
        with ExitStack() as afterwards:
            for option, file in reversed(self._files.items()):
                afterwards.callback(_write, course, option, file)
            yield
            sys.stdout.flush()


def _write(course: "Course", option: str, file: Path) -> None:
    writer = plans.save_plot if option == "plot" else getattr(plans, f"write_{option}")
    with output_file(option, file), status_line(f"writing {file}"):
        writer(course.problem, course, file)
