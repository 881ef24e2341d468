"""Counted cuts, which bound a partial plan of one searcher or of a team.

A solver lays out the future that is left, as a `Layout`, and calls `tighten` on it. Branch and
bound has one layout for the whole problem; the sweep makes a small one for each state.
"""
