"""A plan as a table, a picture, an animation, or a file for a spreadsheet, a GIS, a GPS or a drone.

Every output starts from a `ScoredPlan` (`_scored.py`): a legal plan, and what each search finds.

    _checks.py          whether a file can be made, which a command asks before it solves
    _table.py           the table, for pandas, the terminal and CSV
    _routes.py          each searcher's waypoints on the Earth, with or without the redundant ones
    _route_files.py     those as GeoJSON, GPX, KML and a MAVLink mission
    _places.py          longitudes and latitudes, and the antimeridian
    _reading.py         a plan read back from JSON, CSV or GPX
    _remaining.py       the mass that is left unfound, as a raster
    _figures.py         pictures and animations. Each step is a `Panel` (`_panel.py`): a `BaseMap`
                        (`_base_map.py`) under a `SearcherLayer` (`_searcher_layer.py`) for each
                        searcher, in its colour (`_colours.py`)
"""

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = [
    "draw_graph",
    "draw_plan",
    "draw_step",
    "plan_table",
    "read_plan",
    "save_plot",
    "write_csv",
    "write_geojson",
    "write_gpx",
    "write_kml",
    "write_mission",
    "write_remaining",
]
