"""The command that shows how a graph was read."""

from typing import Annotated, Any

import typer

from .._errors import InputError
from ._output import JsonFlag, print_fields, print_json

app = typer.Typer()


@app.command()
def graph(
    spec: Annotated[str, typer.Argument(metavar="GRAPH", help="A built-in graph or a file.")],
    directed: Annotated[
        bool | None, typer.Option("--directed/--undirected", help="How to read a file's edges.")
    ] = None,
    header: Annotated[
        bool | None, typer.Option(help="Whether an edge list's first row names its columns.")
    ] = None,
    form: Annotated[
        str | None, typer.Option("--format", help="The file's format, such as adjacency-matrix.")
    ] = None,
    columns: Annotated[
        tuple[str, str] | None,
        typer.Option(help="An edge list's vertex columns: two headings, or numbers from 1."),
    ] = None,
    label: Annotated[
        str | None, typer.Option(help="The node attribute that names the vertices.")
    ] = None,
    delimiter: Annotated[
        str | None, typer.Option(help="What parts a table's cells: a character, tab or space.")
    ] = None,
    decimal: Annotated[str | None, typer.Option(help="A table's decimal mark.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List a graph's vertices in index order, each with its neighbours.

    With --json the keys are `vertices`, `edges` and `directed`.
    """
    from ..graphs import is_path, load_graph

    options: dict[str, Any] = {
        "directed": directed,
        "header": header,
        "format": form,
        "label": label,
        "delimiter": delimiter,
        "decimal": decimal,
    }
    if columns:
        options["columns"] = [int(name) if name.isdecimal() else name for name in columns]
    source: str | dict[str, Any] = spec
    if is_path(spec):
        source = {"file": spec, **options}
    elif any(value is not None for value in options.values()):
        raise InputError(f"{spec} is a built-in graph, so options for reading a file do not apply")
    loaded = load_graph(source)
    if as_json:
        edges = list(loaded.edges)
        print_json({"vertices": list(loaded), "edges": edges, "directed": loaded.is_directed()})
        return
    kind = "one-way edges" if loaded.is_directed() else "edges"
    print_fields({"vertices": f"{len(loaded):,}", kind: f"{loaded.number_of_edges():,}"})
    print()
    print_fields({str(v): f"> {'; '.join(map(str, loaded[v]))}".rstrip() for v in loaded})
