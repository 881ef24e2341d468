# The notebooks of the search study.

pipeline.add_notebook(
    "thesis",
    title="COPWIN against DMEAN",
    summary="The comparison of two bounds for the Optimal Search Path problem in section 4.8 of "
    "Simard's thesis (2016), repeated. A plan's value is its probability of finding the target. "
    "Figures and tables are numbered as in the thesis.",
    shows=[
        table(
            "thesis-verdicts",
            "The thesis's claims. Each row sets a COPWIN bound (copwin as printed, or our "
            "copwin-tight) against DMEAN on every instance. A claim is reproduced if it has more "
            "wins than losses, and undecided on a draw or if crashed runs could tip it. Values "
            "within 0.000001 tie, and so do amounts of work within a factor of 2. The lesser and "
            "the better value are those of the two runs at equal work.",
        ),
        figure(
            "thesis-graphs",
            "Figure 4.4. The graphs. The thesis gives no sizes, starts or priors. G* is recovered "
            "from its table. For an assumed graph we chose the size, or the start and target. The "
            "Laval tunnels are unpublished, so they have a stand-in.",
        ),
        table(
            "thesis-standing",
            "The grid. A graph counts as one of the thesis's by its edges, start and prior, "
            "whatever its name.",
        ),
        figure(
            "thesis-values",
            "Figure 4.5. The value found with each bound; a point is an instance. In the thesis "
            "most points lie below the diagonal. Equal effort is the least spent by a run that "
            "did not finish, and at most 11,603 backtracks, the most in the thesis's table.",
        ),
        figure(
            "thesis-cuts",
            "Figure 4.6. Cuts by depth, summed over pod and ρ. One search cuts with the lesser "
            "bound, and each bound that would have cut alone scores 1. A depth with no cuts has "
            "no point.",
        ),
        table(
            "thesis-results",
            "Table 4.7. Values, with the seconds and backtracks at the last improvement; the "
            "better of each pair is bold. Only on G* do the published numbers come from the same "
            "instances as ours. The published seconds are a constraint solver's, on another "
            "machine.",
        ),
        figure(
            "thesis-incumbents",
            "Figure 4.8. The best value so far, on the instances where COPWIN fares best, at the "
            "median and worst. They are ranked by its lead in value at equal work, and then by "
            "its lead in work.",
        ),
        figure(
            "thesis-values-td",
            "Figure 4.9. As Figure 4.5, with moves tried in the order of Total Detection (TD).",
        ),
        table(
            "thesis-plan",
            "One plan on G*, 12 24 36 48 60 72 84 96 108 120 120 120 120 108 96 84 72, beside the "
            "published DMEAN column. The last columns give the backtracks after which our search "
            "held it as its incumbent, with no bound and with DMEAN; a dash if it never did.",
        ),
        table(
            "thesis-backtracks",
            "The backtracks that each bound needs to reach the published values on G*. This "
            "measures how much a bound cuts, whatever the machine. A dash marks a value not "
            "reached within the budget.",
        ),
        figure(
            "thesis-values-unbounded",
            "Figure 4.5 again, on a few horizons, with no bound in DMEAN's place. This is the "
            "picture to expect if the thesis's DMEAN cut next to nothing.",
        ),
    ],
)

pipeline.add_notebook(
    "optima",
    title="The optima",
    summary="Every solver against the best plan of any, which is the optimum wherever one has "
    "proved it. The sweep and depth-first search each have their own budget. A run that crashed "
    "counts as one that found and proved nothing.",
    shows=[
        table(
            "optima-solvers",
            "The instances that each solver proves, and on which it has the best value. Shortfall "
            "is 1 - value / best. A certified gap is a run's own bound / value - 1. Seconds per "
            "node are a median. A solver with a crashed run has no averages or totals.",
        ),
        figure(
            "optima-distance",
            "Distance from the optimum. Left: the share of instances on which a solver's "
            "shortfall is at most x. Right: its mean by horizon, left out where a run crashed.",
        ),
        figure(
            "optima-cactus",
            "Cactus plot: the instances proved within a given effort each. A curve ends at the "
            "most that its solver spent on one instance. Seconds vary with the machine and its "
            "load; work repeats exactly.",
        ),
        figure(
            "optima-profile",
            "Performance profile: the share of all instances that a solver proves within a "
            "factor of the quickest proof, and within its own budget.",
        ),
        figure(
            "optima-hardness",
            "Which instances are hard. Darker cells took more work to prove. In an open cell, the "
            "optimum is at most the given percentage above the best plan.",
        ),
        table(
            "optima-open",
            "The instances proved by any solver and those left open, along each axis of the grid.",
        ),
        table(
            "optima-results",
            "Table 4.7 with the optimum. Only on G* do the published values come from the same "
            "instances as ours; there, share is the better of them over the best plan. Our values "
            "are bold where they equal the best.",
        ),
    ],
)

pipeline.add_notebook(
    "tutorial",
    title="Tutorial: plan a search",
    summary="A target wanders on a 9 by 9 grid, and a searcher has 14 searches to find it. The "
    "notebook poses this problem in Python, solves it and draws the plan.",
    shows=[
        figure("tutorial-plan", "The plan, over the moving probability map."),
        table("tutorial-steps", "The plan's steps, and what each adds to its value."),
    ],
)
