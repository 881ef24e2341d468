# Executing the notebooks, and gathering what they show in the report.

for notebook in pipeline.notebooks:

    rule:
        name:
            f"notebook_{notebook.name.replace('-', '_')}"
        input:
            pipeline.provenance_file,
            pipeline.required,
            plan=pipeline.state / f"notebooks/{notebook.name}.plan",
        output:
            pipeline.outputs(notebook),
        resources:
            mem_mb=3000,
            runtime=30,
        shell:
            "{pipeline.command} notebook {input.plan:q}"


rule report:
    """One page with every figure and table."""
    input:
        pipeline.provenance_file,
        pipeline.required,
        [pipeline.outputs(notebook) for notebook in pipeline.notebooks],
        plan=pipeline.report_plan(),
    output:
        pipeline.report_file,
    localrule: True
    shell:
        "{pipeline.command} report {input.plan:q}"


rule refuse_crashes:
    """Fail if any run crashed, but only once the report shows which."""
    input:
        pipeline.report_file,
        plan=pipeline.provenance_plan(),
    output:
        touch(pipeline.state / "complete"),
    localrule: True
    shell:
        "{pipeline.command} refuse-crashes {input.plan:q}"
