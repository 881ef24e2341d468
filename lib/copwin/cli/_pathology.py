"""The commands on lookahead pathology."""

from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ._output import JsonFlag, print_json, print_table, status_line

if TYPE_CHECKING:
    from ..pathology import Model

app = typer.Typer()

Branching = Annotated[int, typer.Option("--branching", "-b", help="Children of each node.")]
Similarity = Annotated[
    float,
    typer.Option("--similarity", "-s", help="From 0 (independent leaves) to 1 (sorted leaves)."),
]
Trees = Annotated[int, typer.Option(help="Trees to draw. The exact method draws none.")]
Seed = Annotated[int, typer.Option(help="Mixed with the parameters to give the random stream.")]
Method = Annotated[
    str | None,
    typer.Option(help="exact, sampler or simulation. By default, the fastest that applies."),
]
Noise = Annotated[float, typer.Option(help="Standard deviation of the heuristic's error.")]
Shallow = Annotated[int, typer.Option(help="Depth of the shallow search.")]
Deep = Annotated[int, typer.Option(help="Depth of the deep search.")]
TreeDepth = Annotated[int, typer.Option(help="Level of the leaves.")]
TopShare = Annotated[float, typer.Option(help="Share of the root's children with the top value.")]
Requantise = Annotated[bool, typer.Option("--requantise", help="Round heuristic values too.")]


def _model(context: typer.Context, **fixed: Any) -> "Model":
    """The model that a command's options describe. They are named after its fields."""
    from ..pathology import Model

    given = context.params | fixed
    return Model(**{field.name: given[field.name] for field in fields(Model)})


@app.command()
def pathology(
    context: typer.Context,
    branching: Branching,
    granularity: Annotated[int, typer.Option("--granularity", "-g", help="Distinct true values.")],
    similarity: Similarity = 0.0,
    trees: Trees = 30_000,
    seed: Seed = 0,
    method: Method = None,
    noise: Noise = 0.1,
    shallow: Shallow = 1,
    deep: Deep = 5,
    tree_depth: TreeDepth = 5,
    top_share: TopShare = 0.5,
    requantise: Requantise = False,
    as_json: JsonFlag = False,
) -> None:
    """Compare the errors of a shallow and a deep search on random trees."""
    from ..pathology import measure

    model = _model(context)
    with status_line("Measuring") as show:
        found = measure(
            model,
            method=method,
            trees=trees,
            seed=seed,
            progress=lambda done: show(f"{done:,} of {trees:,} trees"),
        )
    if as_json:
        print_json(asdict(found))
    else:
        print(found)


@app.command()
def pathology_threshold(
    context: typer.Context,
    branching: Branching,
    similarity: Similarity = 0.0,
    limit: Annotated[int, typer.Option(help="The greatest granularity to try.")] = 5000,
    trees: Trees = 30_000,
    seed: Seed = 0,
    method: Method = None,
    noise: Noise = 0.1,
    shallow: Shallow = 1,
    deep: Deep = 5,
    tree_depth: TreeDepth = 5,
    top_share: TopShare = 0.5,
    requantise: Requantise = False,
    as_json: JsonFlag = False,
) -> None:
    """Find the least granularity at which the deep search is the better one."""
    from ..pathology import threshold

    model = _model(context, granularity=2)
    with status_line("Measuring") as show:
        found = threshold(
            model,
            limit=limit,
            method=method,
            trees=trees,
            seed=seed,
            progress=lambda granularity: show(f"Trying granularity {granularity:,}"),
        )
    if as_json:
        print_json({"threshold": found, "limit": limit})
    else:
        print(found or f"not found up to granularity {limit:,}")


@app.command()
def pathology_puzzle(
    moves: Annotated[
        list[str] | None,
        typer.Argument(help="The blank's moves, of N S W E NW NE SW SE. By default N S W E."),
    ] = None,
    heuristic: Annotated[str, typer.Option(help="manhattan or noisy.")] = "manhattan",
    granularity: Annotated[
        int | None, typer.Option("--granularity", "-g", help="Round the heuristic to G values.")
    ] = None,
    noise: Noise = 2.5,
    replicates: Annotated[int, typer.Option(help="Noisy heuristics to draw.")] = 8,
    seed: Seed = 0,
    shallow: Shallow = 1,
    deep: Deep = 5,
    list_variants: Annotated[
        bool, typer.Option("--list", help="List the 126 move sets instead.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Compare the errors of a shallow and a deep search on a variant of the 8-puzzle."""
    from ..pathology import Puzzle

    if list_variants:
        _print_variants(as_json)
        return
    puzzle = Puzzle(" ".join(moves)) if moves else Puzzle()
    with status_line("Searching") as show:
        found = puzzle.measure(
            heuristic,
            granularity=granularity,
            shallow=shallow,
            deep=deep,
            noise=noise,
            replicates=replicates,
            seed=seed,
            progress=lambda done: show(f"{done:,} of {replicates:,} replicates"),
        )
    if as_json:
        facts = ("moves", "branching", "solvable", "max_distance")
        print_json({name: getattr(puzzle, name) for name in facts} | asdict(found))
    else:
        print(
            f"{puzzle}: branching {puzzle.branching:.2f}, {puzzle.solvable:,} solvable positions, "
            f"at most {puzzle.max_distance} moves from the goal\n{found}"
        )


def _print_variants(as_json: bool) -> None:
    from ..pathology import puzzle_variants

    variants = puzzle_variants()
    if as_json:
        print_json({"variants": [{"moves": v.moves, "branching": v.branching} for v in variants]})
    else:
        print_table(["branching", "moves"], [(f"{v.branching:.2f}", v) for v in variants])
