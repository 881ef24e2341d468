"""A plan as a table, a picture, an animation, or a file for a spreadsheet, a GIS or a GPS."""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = [
    "draw_graph",
    "draw_plan",
    "draw_step",
    "plan_table",
    "save_plot",
    "write_csv",
    "write_geojson",
    "write_gpx",
    "write_kml",
    "write_remaining",
]
