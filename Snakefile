# copwin's studies, from config to results/report.html. See docs/workflow.md.

from copwin.study._pipeline import Pipeline, figure, table


configfile: f"{workflow.basedir}/config/config.yaml"


pipeline = Pipeline(workflow)


if "search" in pipeline.config.studies:

    include: "workflow/rules/search.smk"
    include: "workflow/rules/analysis.smk"


if "games" in pipeline.config.studies:

    include: "workflow/rules/games.smk"


if "pathology" in pipeline.config.studies:

    include: "workflow/rules/pathology.smk"


include: "workflow/rules/runs.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        pipeline.targets(),
        rules.refuse_crashes.output,
