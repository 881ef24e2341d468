# The games study: stochastic cops and robbers.

from copwin.graphs import graph_files
from copwin.study import games

pipeline.add_runs("games", games.batches(pipeline.config.games))
pipeline.add_notebook(
    "games",
    title="Stochastic cops and robbers",
    summary="The games of the thesis's third chapter, in which both sides see everything and "
    "chance may have a hand in any move. Every value assumes optimal placement and play.",
    reads=[results.records_file("games"), results.provenance_file],
    files=graph_files(pipeline.config.games.play.graph.graph),
)
