# copwin's studies, from config to results/report.html. See docs/workflow.md.

from copwin.experiment import Pipeline
from copwin.study import Config


configfile: f"{workflow.basedir}/config/config.yaml"


pipeline = Pipeline(workflow, Config)
results = pipeline.results


if "search" in pipeline.config.studies:

    include: "workflow/rules/search.smk"
    include: "workflow/rules/analysis.smk"


if "games" in pipeline.config.studies:

    include: "workflow/rules/games.smk"


if "pathology" in pipeline.config.studies:

    include: "workflow/rules/pathology.smk"


if "proofs" in pipeline.config.studies:

    include: "workflow/rules/proofs.smk"


include: "workflow/rules/runs.smk"
include: "workflow/rules/report.smk"


rule all:
    """Every output, by name, so that Snakemake remakes any that is deleted."""
    default_target: True
    input:
        [
            path
            for rule in workflow.rules
            if not rule.has_wildcards()
            for path in rule.output
        ],
        rules.provenance.input.records,
