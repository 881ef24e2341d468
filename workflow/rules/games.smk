# The games study: stochastic cops and robbers.

from copwin.study.games._grid import batches as games_batches

pipeline.add_runs(
    "games",
    games_batches(pipeline.config.games),
    warm_up="copwin.study.games._jobs:warm_up",
)
pipeline.add_notebook(
    "games",
    title="Stochastic cops and robbers",
    summary="The games of the thesis's third chapter, in which both sides see everything and "
    "chance may have a hand in any move. Every value assumes optimal placement and play.",
    shows=[
        figure(
            "games-capture",
            "The probability of capture within a number of rounds. The marks at ∞ are the limits, "
            "found by strategy iteration and not by extending the curves.",
        ),
        table(
            "games-capture-limits",
            "The same games with no limit on rounds. The expected time is finite only where "
            "capture has probability 1.",
        ),
        figure(
            "games-play",
            "One play between optimal strategies. Arrows show each round's moves.",
        ),
        figure(
            "games-cop-numbers",
            "The fewest cops who capture with probability p or more within n rounds. "
            "A cell such as >4 means that 4 cops, the most tried, are too few.",
        ),
        table("games-cop-number-table", "The same (p, n)-cop numbers as a table."),
        figure(
            "games-randomness",
            "The cost of randomness: the capture time of a robber who chooses, over the expected "
            "capture time of a drunk one placed at random. Both face the graph's cop number.",
        ),
        table("games-randomness-table", "The cost of randomness of each graph."),
        table(
            "games-census",
            "All connected graphs of each order: how many one cop wins on, the most rounds that "
            "he needs, and the most cops that any of the graphs needs.",
        ),
        figure(
            "games-seeing",
            "The value of seeing the target. The upper curve is the evasive game, from which the "
            "COPWIN bound is made, and the lower one the best plan for the same target unseen. "
            "Where that plan is not proved optimal, a band reaches up to its certified bound.",
        ),
        table("games-seeing-table", "The values behind the last figure."),
    ],
)
