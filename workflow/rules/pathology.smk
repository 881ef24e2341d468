# The study of lookahead pathology in minimin search.

from copwin.study import pathology

pipeline.add_runs("pathology", pathology.batches(pipeline.config.pathology))
pipeline.add_notebook(
    "pathology",
    title="Lookahead pathology",
    summary="When does a deeper search choose worse? The degree of pathology p is the error of the "
    "deep search over that of the shallow one, on trees with branching b, g distinct values and "
    "similarity s. The figures are numbered as in Tavčar, Luštrek and Gams. Theirs were not "
    "available to compare with, so any agreement is qualitative.",
    reads=[results.records_file("pathology"), results.provenance_file],
)
