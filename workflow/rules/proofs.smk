# The proofs study: a checked proof for each instance of the search study.

from copwin.study import proofs

pipeline.add_runs(
    "proofs",
    proofs.batches(pipeline.config.proofs, pipeline.config.search),
    warm_up="copwin.study.proofs:warm_up",
)
pipeline.add_notebook(
    "proofs",
    title="Checked proofs",
    summary="Each instance is solved with a proof. A checker that shares no code with the solvers "
    "then scores the plan and derives the bound again.",
    reads=[results.records_file("proofs"), results.provenance_file],
)
