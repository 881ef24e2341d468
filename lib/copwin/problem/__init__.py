"""The search problem in plain NumPy: how it is posed, and what a plan is worth.

A user's keys are read into a `Problem`, which compiles them to the `Core` that solvers see.

Posing a problem:
    _keys, _forms        every key, declared once, and the forms of its value in a file
    _file                problem files, and the files that they name
    _problem             `Problem`; _edits checks it after an edit, and _description prints it
    _doubts              warnings about problems that are legal, but probably not meant
Reading the keys:
    _graph, _ground      the graph, and how the other keys name its vertices
    _searchers           the team; _abilities has a reader for each of a searcher's keys
    _values, _motion     the prior and the pod, and the target's motion
    _modes, _tracks      the target's modes, and its sampled tracks (_drift_tracks: a drift model's)
    _flown               searches already flown, which update the prior
    _value_files, _point_lists, _data_files      these from tables and rasters
Compiling:
    _compile             puts the core together
    _kinds               a searcher's places, moves and looks
    _memory, _headings   states that also remember a heading, the fuel used or the time
    _core                the frozen arrays, and the value of a plan
    _finds               that value for a large team, a whole step at a time
    _endings             which states can still reach an end in time
    _extensions, _digest what sets a core apart from the classic problem, and its hash
Plans:
    _plan                plans as users write them, and `score`
    _paths               one searcher's path as states, or the rule that it breaks
    _holdout             a plan's value on tracks that it was not made for
    _partial, _many      for heuristics: a plan built move by move, and many scored at once
"""

from ._core import MANY_SEARCHES as MANY_SEARCHES
from ._core import Classic as Classic
from ._core import Core
from ._core import Floats as Floats
from ._core import Kind as Kind
from ._core import Mask as Mask
from ._core import Plan as Plan
from ._core import Searcher as Searcher
from ._core import entries_in as entries_in
from ._core import row_of as row_of
from ._doubts import OUT_OF_REACH as OUT_OF_REACH
from ._extensions import EXTENSIONS as EXTENSIONS
from ._extensions import STATE_WORDS as STATE_WORDS
from ._file import build_problem, read_problem
from ._file import referenced_files as referenced_files
from ._headings import lattice_shape as lattice_shape
from ._holdout import Estimate, Holdout, hold_out
from ._keys import KEYS as KEYS
from ._keys import PROBLEM_KEYS as PROBLEM_KEYS
from ._keys import ProblemFile as ProblemFile
from ._many import score_many
from ._partial import PartialPlan
from ._plan import Step, plan_paths, plan_states, score, steps
from ._plan import expected_time as expected_time
from ._problem import Problem
from ._problem import team_of as team_of
from ._tracks import Tracks

__all__ = [
    "Core",
    "Estimate",
    "Holdout",
    "PartialPlan",
    "Problem",
    "Step",
    "Tracks",
    "build_problem",
    "hold_out",
    "plan_paths",
    "plan_states",
    "read_problem",
    "score",
    "score_many",
    "steps",
]
