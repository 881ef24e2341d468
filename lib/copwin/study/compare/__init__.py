"""Any solvers of the search study side by side, along any axes. Nothing here solves anything.

Each exhibit is made from the `Comparison` that `read_comparison` returns.

    the data      _comparison; _looks gives each solver one look in every figure
    all solvers   _profiles, _progress and _shortfall; _by_instance lists every run;
                  _hardness ranks the instances
    two solvers   _duels and _pairs match their runs; _pair_tables and _scatter show them,
                  with the test in _statistics
"""

from ._by_instance import instance_table
from ._comparison import TIE as TIE
from ._comparison import Comparison, read_comparison
from ._comparison import Runs as Runs
from ._duels import by_value as by_value
from ._duels import by_work_per_node as by_work_per_node
from ._duels import by_work_to_reach as by_work_to_reach
from ._duels import judged as judged
from ._duels import paired as paired
from ._duels import tally as tally
from ._hardness import draw_hardness, hardness_table
from ._looks import colours_of as colours_of
from ._looks import graph_label as graph_label
from ._looks import solver_lines as solver_lines
from ._pair_tables import axis_table, pair_findings, pair_table, solver_findings, wins_table
from ._pairs import Pair, pair_of, pairs
from ._profiles import draw_cactus, draw_distance, draw_profile
from ._progress import draw_gaps, draw_profiles, draw_race
from ._scatter import draw_duels as draw_duels
from ._scatter import draw_pair
from ._shortfall import budgets_text as budgets_text
from ._shortfall import percent as percent
from ._shortfall import shortfall as shortfall
from ._shortfall import solver_table, summary_table

__all__ = [
    "Comparison",
    "Pair",
    "axis_table",
    "draw_cactus",
    "draw_distance",
    "draw_gaps",
    "draw_hardness",
    "draw_pair",
    "draw_profile",
    "draw_profiles",
    "draw_race",
    "hardness_table",
    "instance_table",
    "pair_findings",
    "pair_of",
    "pair_table",
    "pairs",
    "read_comparison",
    "solver_findings",
    "solver_table",
    "summary_table",
    "wins_table",
]
