"""The table of graphs, and the thesis's Table 4.7 beside ours."""

import pandas as pd

from ...experiment import Formats, Table, note
from ..compare import TIE, percent
from ._instance_table import COUNT, VALUE, Columns, instance_table, table_rows, with_crashes_of
from ._published import BOUNDS, MEASURES, RECOVERED
from ._study import Study

_FORMATS = {"value": VALUE, "seconds": "{:.4f}", "backtracks": COUNT}


def graph_table(study: Study) -> Table:
    """Each graph's size, and its standing as one of the thesis's.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> thesis.graph_table(study).frame["standing"].tolist()
        ['not in the thesis', 'stand-in']
    """
    runs, rows = study.data.runs, []
    for name, problem in study.problems.items():
        known, own = study.thesis_graphs.get(name), runs[runs["name"] == name]
        rows.append(
            {
                "name": name,
                "thesis": known.symbol if known else None,
                "standing": known.standing if known else "not in the thesis",
                "vertices": len(problem.vertices),
                "edges": problem.graph.number_of_edges(),
                "instances": own["instance"].nunique(),
                "runs": len(own),
                "crashed": (own["status"] == "error").sum(),
            }
        )
    return Table(pd.DataFrame(rows))


def results_table(study: Study) -> Table:
    """Table 4.7: each run's value, and its seconds and backtracks at its last improvement.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> thesis.results_table(study).frame["value"].columns.tolist()
        ['DMEAN', 'COPWIN']
    """
    searches = study.searches(BOUNDS)
    rows = with_crashes_of(table_rows(study), searches)
    lasts = {bound: runs.last_improvement().loc[rows.index] for bound, runs in searches.items()}
    sources = {"": lasts}
    if rows["dmean_value"].notna().any():
        sources["published"] = {
            bound: pd.DataFrame({measure: rows[f"{bound}_{measure}"] for measure in MEASURES})
            for bound in BOUNDS
        }
    columns: Columns = {}
    bold: Columns = {}
    formats = {}
    for measure in MEASURES:
        for source, pair in sources.items():
            title = f"{source} {measure}".strip()
            form = COUNT if title == "published seconds" else _FORMATS[measure]
            for bound, own in pair.items():
                key, cells = (title, bound.upper()), own[measure]
                columns[key] = cells.astype("Int64") if measure == "backtracks" else cells
                formats[key] = form
                for rival in pair.keys() - {bound}:
                    bold[key] = _is_better(own, pair[rival], measure, form)
    if not columns:
        return note("Table 4.7 needs the solver copwin or dmean.")
    return instance_table(rows, columns, formats, bold)


def optima_table(study: Study) -> Table:
    """The instances of Table 4.7 with the optimum, the published values and every solver's.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> thesis.optima_table(study).frame["optimum"].columns.tolist()
        ['best plan', 'gap']
    """
    rows = table_rows(study)
    columns: Columns = {("optimum", "best plan"): rows["best"], ("optimum", "gap"): rows["gap"]}
    if rows["dmean_value"].notna().any():
        published = {("published", bound.upper()): rows[f"{bound}_value"] for bound in BOUNDS}
        share = pd.DataFrame(published).max(axis=1) / rows["best"]
        # On the other graphs, the optimum may belong to another instance than the thesis's.
        columns |= published | {("published", "share"): share.where(rows["standing"] == RECOVERED)}
    ours = {
        ("ours", n): runs.table["value"].reindex(rows.index) for n, runs in study.solvers.items()
    }
    columns |= ours
    shown = pd.DataFrame({key: _as_shown(values, VALUE) for key, values in ours.items()})
    top, bottom = shown.max(axis=1), shown.min(axis=1)
    bold: Columns = {key: (shown[key] == top) & (top > bottom) for key in ours}
    formats: Formats = {
        **dict.fromkeys(columns, VALUE),
        ("optimum", "best plan"): "{:.6f}",
        ("optimum", "gap"): lambda gap: percent(gap) if gap else "proved",
        ("published", "share"): "{:.0%}",
    }
    return instance_table(rows, columns, formats, bold)


def _is_better(own: pd.DataFrame, rival: pd.DataFrame, measure: str, form: str) -> pd.Series:
    """Where a run is visibly the better. Less effort is no merit if it led to a worse value."""
    lead = _as_shown(own[measure], form) - _as_shown(rival[measure], form)
    lead_in_value = own["value"] - rival["value"]
    if measure == "value":
        return (lead > 0) & (lead_in_value > TIE)
    is_as_good = _as_shown(own["value"], VALUE) >= _as_shown(rival["value"], VALUE)
    return (lead < 0) & is_as_good & (lead_in_value >= -TIE)


def _as_shown(numbers: pd.Series, form: str) -> pd.Series:
    return numbers.astype(float).map(lambda number: float(form.format(number).replace(",", "")))
