"""The workflow's jobs: `python -m copwin.study JOB PLAN`, where PLAN is the file of its orders."""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from .._errors import InputError
from ._batch import Task, choose_kernel_cache, compile_once, run_batch
from ._files import write_json, write_text
from ._provenance import provenance
from ._results import Results
from ._runs import FORMAT_VERSION

RESULTS = Results()


def compile_kernels(warm_up: str | None, **_: Any) -> None:
    if warm_up:
        compile_once(warm_up, RESULTS.state / "kernels")


def batch(study: str, warm_up: str | None, tasks: list[Task]) -> None:
    compile_kernels(warm_up)
    run_batch(tasks, RESULTS.store(study))


def collect(study: str, runs: list[tuple[str, dict[str, Any]]]) -> None:
    store = RESULTS.store(study)
    records = [asdict(replace(store.load(key), labels=labels)) for key, labels in runs]
    write_json(RESULTS.records_file(study), {"format_version": FORMAT_VERSION, "records": records})


def record_provenance(config: dict[str, Any], **_: Any) -> None:
    cpus = (record.cpu for study in config["studies"] for record in RESULTS.records(study))
    write_json(RESULTS.provenance_file, provenance(config, cpus), indent=2)


def notebook(name: str, source: str, **_: Any) -> None:
    from ._notebook import execute_notebook

    execute_notebook(Path(source), RESULTS.notebook_file(name), {"folder": str(RESULTS.folder)})


def report(notebooks: list[dict[str, Any]]) -> None:
    from ._report import render_report

    write_text(RESULTS.report_file, render_report(RESULTS, notebooks))


def refuse_crashes(config: dict[str, Any], **_: Any) -> None:
    from ._report import crashes

    if lines := crashes(RESULTS, config["studies"]):
        listed = "\n".join(lines[:10])
        sys.exit(
            f"Runs that crashed: {len(lines)}. {RESULTS.report_file} lists them all, and the same "
            f"command tries them again.\n{listed}"
        )


def call(function: str, arguments: dict[str, Any], **_: Any) -> None:
    resolve_name(function)(RESULTS, **arguments)


JOBS: dict[str, Callable[..., None]] = {
    "compile": compile_kernels,
    "batch": batch,
    "collect": collect,
    "provenance": record_provenance,
    "notebook": notebook,
    "report": report,
    "refuse-crashes": refuse_crashes,
    "call": call,
}


def main(job: str, plan: str) -> None:
    choose_kernel_cache()
    orders = json.loads(Path(plan).read_text().partition("\n")[0])
    try:
        JOBS[job](**orders)
    except (InputError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main(*sys.argv[1:])
