from ._claims import verdicts
from ._evidence import backtracks_to_published, plan_behind_dmean
from ._hardness import draw_hardness, hardness_table
from ._optima import optima_table, solver_table
from ._optima_figures import draw_cactus, draw_distance, draw_profile
from ._study import Study, read_study
from ._table import Table
from ._thesis_figures import (
    draw_against_none,
    draw_cuts,
    draw_graphs,
    draw_incumbents,
    draw_values,
)
from ._thesis_tables import graph_table, results_table

__all__ = [
    "Study",
    "Table",
    "backtracks_to_published",
    "draw_against_none",
    "draw_cactus",
    "draw_cuts",
    "draw_distance",
    "draw_graphs",
    "draw_hardness",
    "draw_incumbents",
    "draw_profile",
    "draw_values",
    "graph_table",
    "hardness_table",
    "optima_table",
    "plan_behind_dmean",
    "read_study",
    "results_table",
    "solver_table",
    "verdicts",
]
