"""Child processes: how a user's solver, HiGHS and a batch's runs are started, heard and ended.

A program and a Python function look alike from outside. Each writes lines of JSON to its output
and anything else to its log, and neither it nor what it starts outlives its `with` block, or us.

    _child.py      `Child`: a running process, what it writes, and how it ended
    _tree.py       a process with all its descendants: their memory and their end, on each system
    _functions.py  calls a function in a fork where that is safe, and otherwise in a new Python
"""

from ._child import TICK, Child, Chunk, end_with, ending, start_program
from ._functions import INTERRUPTED, OUT_OF_MEMORY, CannotSend, Send, start_function

__all__ = [
    "INTERRUPTED",
    "OUT_OF_MEMORY",
    "TICK",
    "CannotSend",
    "Child",
    "Chunk",
    "Send",
    "end_with",
    "ending",
    "start_function",
    "start_program",
]
