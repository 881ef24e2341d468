"""Stochastic cops-and-robbers games: one engine, its variants, and cop numbers.

The model is that of F. Simard, *Jeux de policiers et voleurs : modèles et applications*, M.Sc.
thesis, Université Laval, 2016, chapter 3. Long computations report to the logger "copwin.games".

    defining a game   _game is the general one; _variants are those on a graph, built on a _board;
                      _models are chains and decision processes; _numbers checks the input
    storing it        _arena holds it as one sparse graph, _placement its opening, _size its limits
    solving it        _solution is what users get; _rounds solves n rounds; _limit solves no limit,
                      with _attractors and _linear; _kernels has the compiled loops
    other questions   _measures has cop numbers, from _bitsets in the classic game; _costs prices
                      the cops' actions; _chain fixes both strategies
"""

from ._board import JAIL, DynamicPosition, Position
from ._board import Board as Board
from ._chain import InducedChain, induced_chain
from ._costs import Priced, action_costs
from ._game import Game
from ._measures import cop_number, cost_of_randomness, is_winning, team_size_ratio, warm_up
from ._models import bonato_macgillivray, decision_process, markov_chain
from ._numbers import as_probability as as_probability
from ._rounds import capture_curve
from ._solution import FiniteSolution, Play, Solution, solve
from ._variants import (
    VARIANTS,
    build_variant,
    classic,
    drunk,
    dynamic,
    evasive,
    fast,
    fast_evasive,
    zombies,
)

__all__ = [
    "JAIL",
    "VARIANTS",
    "DynamicPosition",
    "FiniteSolution",
    "Game",
    "InducedChain",
    "Play",
    "Position",
    "Priced",
    "Solution",
    "action_costs",
    "bonato_macgillivray",
    "build_variant",
    "capture_curve",
    "classic",
    "cop_number",
    "cost_of_randomness",
    "decision_process",
    "drunk",
    "dynamic",
    "evasive",
    "fast",
    "fast_evasive",
    "induced_chain",
    "is_winning",
    "markov_chain",
    "solve",
    "team_size_ratio",
    "warm_up",
    "zombies",
]
