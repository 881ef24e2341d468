"""`copwin verify`: checks a proof file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ._output import JsonFlag, print_fields, print_json, status_line
from ._search import ProblemArgument

app = typer.Typer()


@app.command()
def verify(
    file: ProblemArgument,
    proof: Annotated[Path, typer.Argument(metavar="PROOF", help="From `solve --proof`.")],
    memory_limit: Annotated[
        float, typer.Option(metavar="GB", help="Memory for the partial plans that are kept.")
    ] = 4.0,
    as_json: JsonFlag = False,
) -> None:
    """Check a proof's plan and bound, without trusting the solver. Exits with 1 if a step fails."""
    from .. import search
    from ..verify import ProofError

    try:
        with status_line("preparing the checker, which is compiled on its first run") as show:
            verdict = search.verify_proof(
                search.read_problem(file),
                proof,
                memory_limit=memory_limit,
                progress=lambda share: show(f"checked {share:.0%} of the proof"),
            )
    except ProofError as error:
        print(f"copwin: {proof} is refused at {error}", file=sys.stderr)
        raise typer.Exit(1) from None
    if as_json:
        print_json(verdict._asdict())
    else:
        fields = {"status": verdict.status, "value": f"{verdict.value:.9f}"}
        bound, states = f"{verdict.upper_bound:.9f}", f"{verdict.states:,} partial plans"
        print_fields(fields | {"upper bound": bound, "checked": states})
