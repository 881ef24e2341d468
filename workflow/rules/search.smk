# The search study: its instances, runs and tables.

from copwin.study import search

pipeline.add_runs("search", search.batches(pipeline.config.search))


rule instances:
    """A problem file for each point of the grid."""
    input:
        plan=pipeline.call(
            "copwin.study.search:write_instances",
            problems={
                i.file_name: i.problem
                for i in search.instances(pipeline.config.search)
            },
        ),
    output:
        directory(search.instances_folder(results)),
    log:
        results.logs / "instances.log",
    localrule: True
    shell:
        "{pipeline.command} {input.plan:q} {log:q}"


rule search_tables:
    """runs.csv, and the other tables of runs."""
    input:
        records=results.records_file("search"),
        config=results.provenance_file,
        instances=rules.instances.output,
        plan=pipeline.call("copwin.study.search:write_tables"),
    output:
        expand("results/{name}.csv", name=["runs", "unbounded", "traces", "cuts"]),
    log:
        results.logs / "search_tables.log",
    localrule: True
    shell:
        "{pipeline.command} {input.plan:q} {log:q}"


rule refuse_contradictions:
    """Fail if any run's value exceeds any run's upper bound on the same instance."""
    input:
        records=results.records_file("search"),
        tables=rules.search_tables.output,  # Made first, to look the fault up in.
        plan=pipeline.call("copwin.study.search:refuse_contradictions"),
    output:
        touch(results.state / "search/consistent"),
    log:
        results.logs / "refuse_contradictions.log",
    localrule: True
    shell:
        "{pipeline.command} {input.plan:q} {log:q}"


rule refuse_false_claims:
    """Fail if a foreign solver's bound is wrong, but only once the report is made."""
    input:
        records=results.records_file("search"),
        report=results.report_file,
        plan=pipeline.call("copwin.study.search:refuse_false_claims"),
    output:
        touch(results.state / "search/claims"),
    log:
        results.logs / "refuse_false_claims.log",
    localrule: True
    shell:
        "{pipeline.command} {input.plan:q} {log:q}"


# What a notebook of this study reads.
search_results = [
    results.records_file("search"),
    results.provenance_file,
    *rules.instances.output,
    *rules.refuse_contradictions.output,
]
