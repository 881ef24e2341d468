# The study of lookahead pathology in minimin search.

from copwin.study.pathology import batches as pathology_batches

pipeline.add_runs(
    "pathology",
    pathology_batches(pipeline.config.pathology),
    warm_up="copwin.study.pathology._runs:warm_up",
)

pipeline.add_notebook(
    "pathology",
    title="Lookahead pathology in minimin search",
    summary="When does a deeper search choose worse? The degree of pathology p is the error of the "
    "deep search over that of the shallow one, on trees with branching b, g distinct values and "
    "similarity s. The figures are numbered as in Tavčar, Luštrek and Gams. Theirs were not "
    "available to compare with, so any agreement is qualitative.",
    shows=[
        table(
            "pathology-verdicts",
            "The paper's claims. A trend is tested on every two cells that differ in that "
            "parameter alone; a pair is undecided if sampling error could explain its difference. "
            "Ratios that rest on fewer than 100 shallow errors take no part.",
        ),
        figure(
            "pathology-independent",
            "Figure 1. The degree of pathology in independent trees, computed exactly. Above the "
            "dashed line the deeper search is the worse one.",
        ),
        figure(
            "pathology-dependent",
            "Figure 2. The degree of pathology as siblings grow more alike. Red cells are "
            "pathological and blue ones are not. Grey cells have too few errors to tell.",
        ),
        figure(
            "pathology-thresholds",
            "Figure 3b. The least granularity at which the deeper search is the better one: exact "
            "at s = 0, sampled elsewhere. With four or more exact thresholds, a second panel fits "
            "the paper's exponential growth, and a power law.",
        ),
        figure(
            "pathology-puzzles",
            "Figure 4. Variants of the 8-puzzle, named by the blank's moves, beside the tree model "
            "with the nearest branching and clustering factor. Bands are two standard errors for "
            "one variant, and the range for several.",
        ),
        table(
            "pathology-variants",
            "The 8-puzzle variants: mean branching b, solvable positions, the greatest distance to "
            "the goal, the clustering factor f, the model that matches them, and the degree of "
            "pathology with unrounded heuristics.",
        ),
    ],
)
