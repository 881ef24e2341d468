"""Counted cuts, which bound a partial plan of one searcher or of a team.

A solver lays out the future that is left, as a `Layout`, and calls `tighten` on it. Branch and
bound has one layout for the whole problem; the sweep makes a small one for each state.

    _lines.py     the lines that lie above the chance of a find
    _counted.py   one cut, and why it holds
    _cyclic.py    the same with a count that wraps round, for large teams
    _paths.py     each searcher's longest path under a cut, and the nodes that it rules out
    _tighten.py   rounds of cuts; _steering.py: how x moves between them
    _log.py       what a proof holds of them
    _layout.py    the nodes, arcs and cells; _scope.py: those of them that are still in play
"""
