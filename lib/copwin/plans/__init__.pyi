from ._export import write_csv, write_geojson
from ._figures import draw_graph, draw_plan, draw_step, save_plot
from ._table import plan_table

__all__ = [
    "draw_graph",
    "draw_plan",
    "draw_step",
    "plan_table",
    "save_plot",
    "write_csv",
    "write_geojson",
]
