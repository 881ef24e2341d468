"""Small games, and a slow, literal solver to check the engine against."""

import random
from fractions import Fraction as F
from itertools import product
from math import inf

import networkx as nx

from copwin import games

P, C, K = nx.path_graph, nx.cycle_graph, nx.complete_graph


def grid(rows, columns):
    return nx.convert_node_labels_to_integers(nx.grid_2d_graph(rows, columns))


def fractions(text):
    return [inf if word == "inf" else F(word) for word in text.split()]


def connected_graphs(largest):
    return [g for g in nx.graph_atlas_g()[1:] if len(g) <= largest and nx.is_connected(g)]


def random_rules(seed, size=4):
    """Each side's actions on the states 0..size-1. "F" is captured and "L" is lost."""
    rng = random.Random(seed)
    states = [*range(size), *range(size), "F", "L"]

    def action():
        ends = list(dict.fromkeys(rng.choices(states, k=rng.choice([1, 1, 2, 3]))))
        weights = [rng.randint(1, 3) for _ in ends]
        return {end: F(w, sum(weights)) for end, w in zip(ends, weights, strict=True)}

    def side():
        rules = {s: [action() for _ in range(rng.randint(1, 2))] for s in range(size)}
        return rules | {"L": [{"L": F(1)}]}

    return side(), side()


def game_of(cops, robber):
    return games.Game(starts=[list(cops)], captured={"F"}, cop_actions=cops, robber_actions=robber)


def literal_rounds(cops, robber, rounds):
    """W_0, ..., W_rounds, straight from the recursion."""

    def step(pick, rules, values):
        return {"F": 1} | {
            state: pick(sum(p * values[end] for end, p in action.items()) for action in actions)
            for state, actions in rules.items()
        }

    tables = [{"F": 1} | dict.fromkeys(cops, 0)]
    for _ in range(rounds):
        tables.append(step(max, cops, step(min, robber, tables[-1])))
    return tables


def strategies(rules):
    return [dict(zip(rules, picks, strict=True)) for picks in product(*rules.values())]


def hitting(cop_strategy, robber_strategy):
    """Each state's (hitting probability, expected rounds), by eliminating the others in turn."""
    rows, costs = {}, {}
    for state, action in cop_strategy.items():
        rows[state], costs[state] = {}, F(1)
        for middle, p in action.items():
            for end, q in robber_strategy.get(middle, {"F": 1}).items():
                rows[state][end] = rows[state].get(end, 0) + p * q
    for state, row in rows.items():
        leaves = 1 - row.pop(state, 0)
        if not leaves:
            row["never"], leaves = F(1), 1
        row.update({end: p / leaves for end, p in row.items()})
        costs[state] /= leaves
        for source, other in rows.items():
            if p := other.pop(state, 0):
                costs[source] += p * costs[state]
                other.update({end: other.get(end, 0) + p * q for end, q in row.items()})
    return {s: (row.get("F", 0), costs[s] if row.get("F") == 1 else inf) for s, row in rows.items()}
