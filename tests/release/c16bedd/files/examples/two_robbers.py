"""A game of your own: one cop must catch two robbers, one sober and one drunk.

A state is (cop, sober robber, drunk robber). A robber who has been caught is None.
Run it with `python examples/two_robbers.py`.
"""

from fractions import Fraction
from itertools import product

from copwin import games, load_graph

graph = load_graph("path:5")


def around(vertex):
    return [None] if vertex is None else [vertex, *graph[vertex]]


def after(cop, *robbers):
    """The state once the cop has arrested whoever is on his vertex."""
    return (cop, *(None if robber == cop else robber for robber in robbers))


def cop_actions(state):
    cop, sober, drunk = state
    return [after(step, sober, drunk) for step in around(cop)]


def robber_actions(state):
    """The sober robber picks his step, and chance picks the drunk one's."""
    cop, sober, drunk = state
    odds = Fraction(1, len(around(drunk)))
    return [{after(cop, step, lurch): odds for lurch in around(drunk)} for step in around(sober)]


game = games.Game(
    starts=[[after(cop, *robbers) for robbers in product(graph, repeat=2)] for cop in graph],
    captured=lambda state: state[1:] == (None, None),
    cop_actions=cop_actions,
    robber_actions=robber_actions,
)

if __name__ == "__main__":
    solution = games.solve(game, exact=True)
    print("within 0 to 6 rounds:", *games.capture_curve(game, 6, exact=True))
    print("expected rounds:", solution.capture_time)
    print("one play:", *solution.play(seed=1).by_round)
