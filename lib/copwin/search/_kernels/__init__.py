"""What the compiled solvers share: SIMD lanes, and a problem as flat arrays.

_rows.py    sparse rows, and the classic problem made of them
_lanes.py   a cache line of floats as one value; _loops.py: cheap loops over short rows
_watch.py   how a limit or Ctrl-C ends a long call; _atomics.py: data shared by threads
"""
