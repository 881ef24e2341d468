"""The options that write a plan to files."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .. import plans
from .._errors import InputError
from .._messages import within
from .._notes import notes_held
from ._output import status_line
from ._output_files import check_writable, output_file

if TYPE_CHECKING:
    from ..plans import ScoredPlan
    from ..problem import Problem

_PANEL = "Files to write"
_ROUTE_OPTIONS = ("geojson", "gpx", "gpx-track", "kml", "mission")


def _file_option(text: str) -> Any:
    return typer.Option(metavar="FILE", help=text, rich_help_panel=_PANEL)


PlotOption = Annotated[Path | None, _file_option("A picture (.png, .pdf, .svg) or a .gif.")]
CsvOption = Annotated[Path | None, _file_option("The plan, with each search's gain and place.")]
GeojsonOption = Annotated[Path | None, _file_option("The routes, for a GIS.")]
GpxOption = Annotated[Path | None, _file_option("The routes, for a GPS.")]
GpxTrackOption = Annotated[Path | None, _file_option("The routes as GPX tracks.")]
KmlOption = Annotated[Path | None, _file_option("The routes, for Google Earth.")]
MissionOption = Annotated[Path | None, _file_option("A QGC WPL 110 mission for each searcher.")]
RemainingOption = Annotated[Path | None, _file_option("A .tif of the mass that is left unfound.")]
SimplifyFlag = Annotated[
    bool,
    typer.Option(
        "--simplify",
        help="Leave out a route's waits, and the points at which it goes straight on.",
        rich_help_panel=_PANEL,
    ),
]
AltitudeOption = Annotated[
    float | None,
    typer.Option(
        metavar="M",
        help=f"The mission's metres above home; {plans.DEFAULT_ALTITUDE:g} by default.",
        rich_help_panel=_PANEL,
    ),
]


class PlanFiles:
    """The files that a command was asked to write, by option, in the order of writing."""

    def __init__(
        self, files: Mapping[str, Path | None], *, simplify: bool, altitude: float | None
    ) -> None:
        self._files = {option: file for option, file in files.items() if file is not None}
        self._simplify = simplify
        self._altitude = plans.DEFAULT_ALTITUDE if altitude is None else altitude
        if simplify and self._files.keys().isdisjoint(_ROUTE_OPTIONS):
            raise InputError(f"--simplify needs a route: one of --{', --'.join(_ROUTE_OPTIONS)}")
        if altitude is not None and "mission" not in self._files:
            raise InputError("--altitude applies only to --mission FILE")
        with within("--altitude"):
            plans.check_altitude(self._altitude)

    @notes_held()
    def read_and_check(
        self, problem_file: Path, plan_file: Path | None, proof: Path | None = None
    ) -> "Problem":
        """Read the problem, and refuse any file that could not or should not be written."""
        from .._files import read_document
        from ..problem import read_problem, referenced_files

        problem = read_problem(problem_file)
        if not self._files and not proof:
            return problem
        taken = [problem_file, plan_file] if plan_file else [problem_file]
        taken += referenced_files(read_document(problem_file), base=problem_file.parent)
        for option, file in [*self._files.items(), *([("proof", proof)] if proof else [])]:
            with output_file(option, file):
                if option == "plot":
                    plans.checked_suffix(file, plans.PLOT_SUFFIXES)
                elif option == "remaining":
                    plans.check_raster(problem, file)
                elif option in _ROUTE_OPTIONS:
                    plans.check_on_earth(problem, simplify=self._simplify)
            for each in plans.mission_files(problem, file) if option == "mission" else [file]:
                with output_file(option, each):
                    check_writable(each, taken)
                taken.append(each)
        return problem

    @contextmanager
    def written_after(self, scored: "ScoredPlan") -> Iterator[None]:
        """Let the block print the result, then write each file, whatever else has failed."""
        with ExitStack() as afterwards:
            for option, file in reversed(self._files.items()):
                afterwards.callback(self._write, scored, option, file)
            yield
            sys.stdout.flush()

    def _write(self, scored: "ScoredPlan", option: str, file: Path) -> None:
        name = {"plot": "save_plot", "gpx-track": "write_gpx"}.get(option, f"write_{option}")
        keywords: dict[str, Any] = {"simplify": self._simplify} if option in _ROUTE_OPTIONS else {}
        if option == "gpx-track":
            keywords["track"] = True
        elif option == "mission":
            keywords["altitude"] = self._altitude
        with output_file(option, file), status_line(f"writing {file}"):
            getattr(plans, name)(scored.problem, scored, file, **keywords)
