"""The exhibits of `copwin.study.compare` and `copwin.study.thesis`, under one name."""

from ...experiment import Table
from ..compare import (
    draw_cactus,
    draw_distance,
    draw_hardness,
    draw_profile,
    hardness_table,
    solver_table,
)
from ..thesis import (
    Study,
    backtracks_to_published,
    draw_against_none,
    draw_cuts,
    draw_graphs,
    draw_incumbents,
    draw_values,
    graph_table,
    optima_table,
    plan_behind_dmean,
    read_study,
    results_table,
    verdicts,
)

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
