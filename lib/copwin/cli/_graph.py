"""The command that shows how a graph was read."""

from typing import Annotated

import typer

from ._output import JsonFlag, print_fields, print_json

app = typer.Typer()


@app.command()
def graph(
    spec: Annotated[str, typer.Argument(metavar="GRAPH", help="A built-in graph or a file.")],
    as_json: JsonFlag = False,
) -> None:
    """List a graph's vertices, in index order, and its edges."""
    from ..graphs import load_graph

    loaded = load_graph(spec)
    if as_json:
        print_json({"vertices": list(loaded), "edges": list(loaded.edges)})
    else:
        print_fields({"vertices": len(loaded), "edges": loaded.number_of_edges()})
