# The search study: its instances, runs and tables.

from copwin.study.search._grid import batches as search_batches
from copwin.study.search._instances import instances, instances_folder

pipeline.add_runs(
    "search", search_batches(pipeline.config.search), warm_up="copwin.search:warm_up"
)


rule instances:
    """A problem file for each point of the grid."""
    input:
        pipeline.call_plan(
            "copwin.study.search._instances:write_instances",
            problems={
                i.file_name: i.problem for i in instances(pipeline.config.search)
            },
        ),
    output:
        directory(instances_folder(pipeline)),
    localrule: True
    shell:
        "{pipeline.command} call {input:q}"


rule search_tables:
    """runs.csv, and the other tables of runs."""
    input:
        pipeline.records_file("search"),
        pipeline.provenance_file,
        rules.instances.output,
        plan=pipeline.call_plan("copwin.study.search._results:write_tables"),
    output:
        expand("results/{name}.csv", name=["runs", "unbounded", "traces", "cuts"]),
    localrule: True
    shell:
        "{pipeline.command} call {input.plan:q}"


rule refuse_contradictions:
    """Fail if any run's value exceeds any run's upper bound on the same instance."""
    input:
        rules.search_tables.output,
        plan=pipeline.call_plan("copwin.study.search._results:refuse_contradictions"),
    output:
        touch(pipeline.state / "search/consistent"),
    localrule: True
    shell:
        "{pipeline.command} call {input.plan:q}"


pipeline.required += [
    *rules.instances.output,
    *rules.search_tables.output,
    *rules.refuse_contradictions.output,
]
