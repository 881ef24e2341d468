"""The table of graphs, and the thesis's Table 4.7 beside ours."""

import pandas as pd

from ...experiment import Formats, Table, note
from ..compare import TIE, percent, shortfall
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
    columns: Columns = {}
    bold: Columns = {}
    formats = {}
    for measure in MEASURES:
        groups = {measure: {bound: last[measure] for bound, last in lasts.items()}}
        if rows["dmean_value"].notna().any():
            groups[f"published {measure}"] = {b: rows[f"{b}_{measure}"] for b in BOUNDS}
        for title, group in groups.items():
            for bound, cells in group.items():
                key = title, bound.upper()
                columns[key] = cells.astype("Int64") if measure == "backtracks" else cells
                formats[key] = COUNT if title == "published seconds" else _FORMATS[measure]
                for rival in group.keys() - {bound}:
                    lead = (cells - group[rival]).astype(float)
                    bold[key] = lead > TIE if measure == "value" else lead < 0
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
    bold: Columns = {}
    for name, runs in study.solvers.items():
        columns["ours", name] = runs.table["value"].loc[rows.index]
        bold["ours", name] = shortfall(study, runs).loc[rows.index] == 0
    formats: Formats = {
        **dict.fromkeys(columns, VALUE),
        ("optimum", "best plan"): "{:.6f}",
        ("optimum", "gap"): lambda gap: percent(gap) if gap else "proved",
        ("published", "share"): "{:.0%}",
    }
    return instance_table(rows, columns, formats, bold)
