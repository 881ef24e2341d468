"""The commands for cops-and-robbers games."""

import csv
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from math import inf
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .._errors import InputError
from .._messages import within
from .._notes import listening
from ._output import JsonFlag, print_fields, print_json, status_line
from ._output_files import check_writable, output_file

if TYPE_CHECKING:
    import networkx as nx

    from ..games import Play

app = typer.Typer()

_VARIANTS = "classic, drunk, evasive, fast, fast-evasive or zombies."
_COLUMNS = ("index", "graph6", "vertices", "edges", "cop_number", "seconds", "error")


def _rule(text: str, metavar: str) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Rules of the variants")


GraphName = Annotated[str, typer.Argument(metavar="GRAPH", help="A built-in graph or a file.")]
Rounds = Annotated[int | None, typer.Option(help="The rounds allowed. Unlimited if left out.")]
Start = Annotated[str, typer.Option(help="How the robber is placed: adversarial or uniform.")]
MemoryLimit = Annotated[float | None, typer.Option(help="In GB; 4 if left out.")]
Walk = Annotated[
    str | None,
    _rule("drunk, evasive: lazy (default) or simple; evasive: also adversarial.", "NAME"),
]
Capture = Annotated[str | None, _rule("evasive: such as 0.3 or 1/3 (default 1/2).", "P")]
Speed = Annotated[float | None, _rule("fast: edges in a move (default inf).", "V")]
Radius = Annotated[int | None, _rule("fast: how far a cop reaches (default 1).", "D")]
Survival = Annotated[str | None, _rule("fast-evasive: on each watched edge (default 1/2).", "Q")]
Zone = Annotated[str | None, _rule("fast-evasive: star (default), induced or touch.", "NAME")]
Weighting = Annotated[str | None, _rule("zombies: neighbour (default) or path.", "NAME")]

_RULES = ("walk", "capture_probability", "speed", "radius", "survival", "zone", "weighting")


def _options(context: typer.Context) -> dict[str, Any]:
    """The options that were given for building the game."""
    given = {name: context.params[name] for name in (*_RULES, "memory_limit")}
    return {name: value for name, value in given.items() if value is not None}


class _StatusHandler(logging.Handler):
    def __init__(self, show: Callable[[str], None]) -> None:
        super().__init__()
        self._show = show

    def emit(self, record: logging.LogRecord) -> None:
        self._show(record.getMessage())


@contextmanager
def _progress() -> Iterator[None]:
    """Show what the solvers log on the status line."""
    log = logging.getLogger("copwin.games")
    with status_line("solving") as show, listening(log, _StatusHandler(show)):
        yield


@app.command()
def game(
    context: typer.Context,
    variant: Annotated[str, typer.Argument(metavar="VARIANT", help=_VARIANTS)],
    spec: GraphName,
    cops: Annotated[int, typer.Option(help="How many pursuers, up to 64.")] = 1,
    rounds: Rounds = None,
    start: Start = "adversarial",
    exact: Annotated[bool, typer.Option("--exact", help="Give fractions.")] = False,
    play: Annotated[bool, typer.Option("--play", help="Play the strategies out.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw that play: .png, .pdf or .svg.")] = None,
    seed: Annotated[int, typer.Option(help="For the chance in that play.")] = 0,
    play_limit: Annotated[
        int, typer.Option(min=0, help="End that play after so many rounds.")
    ] = 50,
    walk: Walk = None,
    capture_probability: Capture = None,
    speed: Speed = None,
    radius: Radius = None,
    survival: Survival = None,
    zone: Zone = None,
    weighting: Weighting = None,
    memory_limit: MemoryLimit = None,
    as_json: JsonFlag = False,
) -> None:
    """Solve a cops-and-robbers game: the probability of capture, and its expected time.

    With --json the keys are `value`, the probability of capture, which with --exact is text such as
    "7/9"; `capture_time`, the expected rounds if there is no --rounds, or null if that is infinite;
    `states`, the size of the game; and with --play, `play`: the cops and the robber at the start
    and after each side's move.
    """
    from .. import games
    from ..graphs import graph_files, load_graph
    from ..plans import STILL_SUFFIXES, checked_suffix

    if plot:
        with output_file("plot", plot):
            checked_suffix(plot, STILL_SUFFIXES)
            check_writable(plot, graph_files(spec))
    graph = load_graph(spec)
    with _progress():
        with within(spec):
            built = games.build_variant(variant, graph, cops=cops, **_options(context))
        solution = games.solve(built, rounds=rounds, exact=exact, start=start)  # type: ignore[call-overload]
        result = {"value": solution.value}
        if rounds is None:
            result["capture_time"] = solution.capture_time
        played = solution.play(seed=seed, max_rounds=play_limit) if play or plot else None
    sys.set_int_max_str_digits(0)  # exact answers can run to thousands of digits
    if as_json:
        finite = {key: None if value == inf else value for key, value in result.items()}
        moves = {"play": played.states} if play and played else {}
        print_json({**finite, "states": len(built.states), **moves})
    else:
        shown = {key.replace("_", " "): x if exact else f"{x:.10g}" for key, x in result.items()}
        print_fields({**shown, "states": f"{len(built.states):,}"})
        if play and played:
            _print_play(played)
    if plot and played:
        from ..study.games import draw_play

        with output_file("plot", plot):
            draw_play(graph, played).savefig(plot, dpi=200)


def _print_play(play: "Play") -> None:
    from ..games import JAIL

    lines = {}
    for number, state in enumerate(play.by_round):
        where = (
            state if state == JAIL else f"cops {'; '.join(map(str, state[0]))}, robber {state[1]}"
        )
        lines[f"round {number}" if number else "start"] = where
    print()
    print_fields({**lines, "end": "captured" if play.captured else "still free"})


@app.command("cop-number")
def cop_number(
    context: typer.Context,
    spec: GraphName,
    variant: Annotated[str, typer.Option("--game", help=_VARIANTS)] = "classic",
    probability: Annotated[
        str | None, typer.Option(metavar="P", help="Of capture: 1 if left out, 1/2 for zombies.")
    ] = None,
    rounds: Rounds = None,
    start: Start = "adversarial",
    max_cops: Annotated[
        int | None, typer.Option(help="Give up beyond this many; by default one for each vertex.")
    ] = None,
    walk: Walk = None,
    capture_probability: Capture = None,
    speed: Speed = None,
    radius: Radius = None,
    survival: Survival = None,
    zone: Zone = None,
    weighting: Weighting = None,
    memory_limit: MemoryLimit = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the fewest cops who capture. A graph6 file of many graphs gives a CSV row for each.

    With --json the keys are `cop_number` and `seconds`, which leaves out compilation.

    The rows for many graphs have `index` (from 1), `graph6`, `vertices`, `edges`, `cop_number`,
    `seconds` and `error`. With --json they are under `graphs`, and `cop_number` is a list. A graph
    that is refused, such as a disconnected one, gets the reason in its row. The others are still
    solved, and the exit status is 2.
    """
    from .. import games
    from ..games import as_probability
    from ..graphs import load_graph, load_graphs

    options = _options(context)
    options.update(game=variant, rounds=rounds, start=start)
    # Mistakes in the options show here, so that they are not blamed on each graph in turn.
    wanted = None if probability is None else as_probability(probability, "probability")
    games.cop_number(load_graph("path:1"), probability=0, max_cops=max_cops, **options)
    graphs = load_graphs(spec)
    first = list(islice(graphs, 2))
    games.warm_up()

    def measure(graph: "nx.Graph") -> dict[str, Any]:
        began = perf_counter()
        number = games.cop_number(graph, probability=wanted, max_cops=max_cops, **options)
        return {"cop_number": number, "seconds": round(perf_counter() - began, 6)}

    if len(first) > 1:
        _print_rows(_rows(chain(first, graphs), measure), spec, as_json)
        return
    with _progress(), within(spec):
        result = measure(first[0])
    if as_json:
        print_json(result)
    else:
        print_fields({"cop number": result["cop_number"], "seconds": result["seconds"]})


def _rows(
    graphs: Iterable["nx.Graph"], measure: Callable[["nx.Graph"], dict[str, Any]]
) -> Iterator[dict[str, Any]]:
    import networkx as nx

    for index, graph in enumerate(graphs, 1):
        code = nx.to_graph6_bytes(graph, header=False).decode().strip()
        known = (index, code, len(graph), graph.number_of_edges())
        row = dict.fromkeys(_COLUMNS) | dict(zip(_COLUMNS, known, strict=False))
        try:
            yield row | measure(graph)
        except InputError as error:
            yield row | {"error": str(error)}


def _print_rows(rows: Iterable[dict[str, Any]], spec: str, as_json: bool) -> None:
    """A graph that is refused keeps its row, with the reason, and makes the exit status 2."""
    writer = csv.DictWriter(sys.stdout, _COLUMNS, lineterminator="\n")
    if not as_json:
        writer.writeheader()
    kept, refused = [], []
    with status_line("solving") as show:
        for row in rows:
            show(f"graph {row['index']:,}")
            if row["error"]:
                refused.append(f"graph {row['index']}: {row['error']}")
            if as_json:
                kept.append(row)
            else:
                writer.writerow(row)
                sys.stdout.flush()
    if as_json:
        numbers = [row["cop_number"] for row in kept]
        seconds = sum(row["seconds"] or 0 for row in kept)
        print_json({"cop_number": numbers, "seconds": seconds, "graphs": kept})
    if refused:
        others = f" ({len(refused) - 1:,} more were refused)" if refused[1:] else ""
        raise InputError(f"{spec}: {refused[0]}{others}")
