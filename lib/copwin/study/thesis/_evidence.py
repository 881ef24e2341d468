"""Why our runs and the thesis's disagree, on the one graph whose instances are recovered.

In the order `index`, every valid bound meets the same incumbents, and differs only in how many
dead ends lie between them. So a published value names a point of the search, and the published
backtracks can be set beside those that each of our bounds needs to get there.
"""

import pandas as pd

from ...experiment import Table, note
from ...problem import score
from ..compare import TIE
from ._instance_table import COUNT, VALUE, Columns, instance_table, with_crashes_of
from ._published import BOUNDS, RECOVERED, ROUNDING
from ._study import UNBOUNDED, Study

PLAN = (12, 24, 36, 48, 60, 72, 84, 96, 108, 120, 120, 120, 120, 108, 96, 84, 72)
"""Down the diagonal of `king:11x11`, a wait in the far corner, and back."""
_WEAKEST_FIRST = (UNBOUNDED, "copwin", "copwin-tight", "mean", "dmean")
_NO_INSTANCE = "This grid has none of the published instances on G*."


def plan_behind_dmean(study: Study) -> Table:
    """The value of `PLAN` beside the published DMEAN column, and when our searches met it.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> thesis.plan_behind_dmean(study).frame["note"].item()
        'This grid has none of the published instances on G*.'
    """
    rows = _recovered(study)
    if rows.empty:
        return note(_NO_INSTANCE)
    problems = map(study.problem, rows.index)
    worth = pd.Series([score(p, [p.vertices[v] for v in PLAN]) for p in problems], rows.index)
    columns: Columns = {
        ("value", "published DMEAN"): rows["dmean_value"],
        ("value", "the plan"): worth,
        ("backtracks", "published DMEAN"): rows["dmean_backtracks"],
    }
    for bound, runs in study.searches((UNBOUNDED, "dmean")).items():
        met = runs.first_reaching(worth - TIE)
        columns["backtracks", bound] = (
            met["backtracks"].where(met["value"] <= worth + TIE).astype("Int64")
        )
    formats = {("value", "published DMEAN"): VALUE, ("value", "the plan"): "{:.5f}"}
    return instance_table(rows, columns, formats)


def backtracks_to_published(study: Study) -> Table:
    """The backtracks that each bound needs to reach each published value, less its rounding.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> thesis.backtracks_to_published(study).frame["note"].item()
        'This grid has none of the published instances on G*.'
    """
    rows = _recovered(study)
    if rows.empty:
        return note(_NO_INSTANCE)
    formats = {("published", "value"): VALUE, ("published", "backtracks"): COUNT}
    parts = []
    for published in BOUNDS:
        values = rows[f"{published}_value"]
        columns: Columns = {
            ("published", "bound"): pd.Series(published.upper(), rows.index),
            ("published", "value"): values,
            ("published", "backtracks"): rows[f"{published}_backtracks"],
        }
        for bound, runs in study.searches(_WEAKEST_FIRST).items():
            needed = runs.first_reaching(values - ROUNDING)["backtracks"]
            columns["our backtracks", bound] = needed.astype("Int64")
        parts.append(instance_table(rows, columns, formats).frame)
    return Table(pd.concat(parts, ignore_index=True), formats)


def _recovered(study: Study) -> pd.DataFrame:
    """The published instances on G*, with the crashes of the searches that these tables read."""
    grid = study.instances
    rows = grid[(grid["standing"] == RECOVERED) & grid["dmean_value"].notna()]
    return with_crashes_of(rows, study.searches(_WEAKEST_FIRST))
