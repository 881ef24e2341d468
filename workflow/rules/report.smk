# Executing the notebooks, and gathering what they save in the report.

for notebook in pipeline.notebooks:

    rule:
        name:
            f"notebook_{notebook.name.replace('-', '_')}"
        input:
            notebook.reads,
            source=notebook.source,
            plan=notebook.plan,
        output:
            executed=results.notebook_file(notebook.name),
            page=results.notebook_page(notebook.name),
            exhibits=results.exhibits_file(notebook.name),
        log:
            results.logs / f"notebooks/{notebook.name}.log",
        resources:
            mem_mb=3000,
            runtime=30,
        shell:
            "{pipeline.command} {input.plan:q} {log:q}"


rule report:
    """One page with every figure and table."""
    input:
        records=rules.provenance.input.records,
        provenance=results.provenance_file,
        exhibits=[results.exhibits_file(n.name) for n in pipeline.notebooks],
        notebooks=[results.notebook_file(n.name) for n in pipeline.notebooks],
        plan=pipeline.call("._report:report", notebooks=pipeline.headings()),
    output:
        results.report_file,
    log:
        results.logs / "report.log",
    localrule: True
    shell:
        "{pipeline.command} {input.plan:q} {log:q}"


rule refuse_crashes:
    """Fail if any run crashed, but only once the report shows which."""
    input:
        records=rules.provenance.input.records,
        report=results.report_file,
        plan=pipeline.call("._report:refuse_crashes"),
    output:
        touch(results.state / "complete"),
    log:
        results.logs / "refuse_crashes.log",
    localrule: True
    shell:
        "{pipeline.command} {input.plan:q} {log:q}"
