# Making and collecting the runs of every study.


wildcard_constraints:
    study="[a-z]+",
    batch="[^/]+",


rule batch:
    """Make those runs of a batch that the store lacks. Their keys cover all that they read."""
    input:
        plan=results.state / "{study}/batches/{batch}.plan",
    output:
        touch(results.state / "{study}/batches/{batch}.done"),
    log:
        results.logs / "{study}/batches/{batch}.log",
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.megabytes,
        runtime=pipeline.minutes,
    shell:
        "{pipeline.command} {input.plan:q} {log:q}"


rule collect:
    """Gather the runs of a study's grid from the store."""
    input:
        plan=results.state / "{study}/collect.plan",
        batches=lambda wildcards: expand(
            rules.batch.output,
            study=wildcards.study,
            batch=sorted(pipeline.batches[wildcards.study]),
        ),
    output:
        results.records_file("{study}"),
    log:
        results.logs / "{study}/collect.log",
    localrule: True
    shell:
        "{pipeline.command} {input.plan:q} {log:q}"


rule provenance:
    """Record the versions, revision, config and processors."""
    input:
        plan=pipeline.call("._provenance:provenance", config=config),
        records=expand(rules.collect.output, study=sorted(pipeline.batches)),
    output:
        results.provenance_file,
    log:
        results.logs / "provenance.log",
    localrule: True
    shell:
        "{pipeline.command} {input.plan:q} {log:q}"
