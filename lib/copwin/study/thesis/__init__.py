"""The thesis's comparison of COPWIN with DMEAN, repeated: its figures, tables and claims.

Each function takes the `Study` that `read_study` returns, and works on any grid. Where the grid
lacks what a figure or table needs, it says so in place of the data.

    the data    _study has our runs, and _published the thesis's numbers
    verdicts    _claims judges each claim; _evidence says why we differ; _findings, _terms sum up
    figures     _figures, _values
    tables      _results_tables; _lookup and _instance_table have a row for each instance
    the manual  _pages and __main__ keep its tables equal to the results
"""

from ._claims import verdicts
from ._evidence import backtracks_to_published, plan_behind_dmean
from ._figures import draw_cuts, draw_graphs, draw_incumbents
from ._findings import findings, optima_findings
from ._lookup import lookup_table
from ._pages import refresh_pages as refresh_pages
from ._results_tables import graph_table, optima_table, results_table
from ._study import Study, read_study
from ._terms import terms
from ._values import draw_against_none, draw_values, value_duels

__all__ = [
    "Study",
    "backtracks_to_published",
    "draw_against_none",
    "draw_cuts",
    "draw_graphs",
    "draw_incumbents",
    "draw_values",
    "findings",
    "graph_table",
    "lookup_table",
    "optima_findings",
    "optima_table",
    "plan_behind_dmean",
    "read_study",
    "results_table",
    "terms",
    "value_duels",
    "verdicts",
]
