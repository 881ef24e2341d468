# The notebooks of the search study.

if pipeline.config.search.repeats_thesis:
    pipeline.add_notebook(
        "thesis",
        title="COPWIN against DMEAN",
        summary="The comparison of two bounds for the Optimal Search Path problem in section 4.8 of "
        "Simard's thesis (2016), repeated. A plan's value is its probability of finding the target. "
        "Figures and tables are numbered as in the thesis.",
        reads=search_results,
    )

if pipeline.config.search.has_literature:
    pipeline.add_notebook(
        "literature",
        title="The literature",
        summary="The instances of other papers, generated from their definitions. Each published "
        "value stands beside the best plan and the least certified bound of our solvers.",
        reads=search_results,
    )

pipeline.add_notebook(
    "compare",
    title="The solvers compared",
    summary="All solvers together, and then in pairs, at equal budget and over all their seeds.",
    reads=search_results,
)

pipeline.add_notebook(
    "optima",
    title="The optima",
    summary="Every solver against the best plan of any, which is the optimum wherever one has "
    "proved it. Each solver has its own budget, and one with several seeds is shown by its median "
    "run on each instance. A run that crashed counts as one that found and proved nothing.",
    reads=search_results,
)

if pipeline.config.search.repeats_thesis:
    pipeline.add_notebook(
        "tutorial",
        title="Tutorial: plan a search",
        summary="A target wanders on a 9 by 9 grid, and a searcher has 14 searches to find it. The "
        "notebook poses this problem in Python, solves it and draws the plan.",
    )
