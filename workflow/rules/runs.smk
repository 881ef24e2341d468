# Making and collecting the runs of every study.


wildcard_constraints:
    study="[a-z]+",
    batch="[^/]+",


rule compile:
    """Compile a study's kernels once, before its parallel jobs."""
    input:
        pipeline.state / "{study}/compile.plan",
    output:
        touch(pipeline.state / "{study}/compiled"),
    priority: 1
    resources:
        mem_mb=2000,
        runtime=20,
    shell:
        "{pipeline.command} compile {input:q}"


rule batch:
    """Make those runs of a batch that the store lacks."""
    input:
        plan=pipeline.state / "{study}/batches/{batch}.plan",
        # Not ancient(): when its job runs, Snakemake then overlooks all changes downstream.
        kernels=rules.compile.output,
    output:
        touch(pipeline.state / "{study}/batches/{batch}.done"),
    resources:
        mem_mb=pipeline.megabytes,
        runtime=pipeline.minutes,
    shell:
        "{pipeline.command} batch {input.plan:q}"


rule collect:
    """Gather the runs of a study's grid from the store."""
    input:
        plan=pipeline.state / "{study}/collect.plan",
        batches=lambda wildcards: expand(
            rules.batch.output,
            study=wildcards.study,
            batch=sorted(pipeline.batches[wildcards.study]),
        ),
    output:
        pipeline.records_file("{study}"),
    localrule: True
    shell:
        "{pipeline.command} collect {input.plan:q}"


rule provenance:
    """Record the versions, revision, config and processors."""
    input:
        plan=pipeline.provenance_plan(),
        records=expand(rules.collect.output, study=sorted(pipeline.batches)),
    output:
        pipeline.provenance_file,
    localrule: True
    shell:
        "{pipeline.command} provenance {input.plan:q}"
