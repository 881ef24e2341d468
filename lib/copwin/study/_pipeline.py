"""What the Snakefile knows: the studies, their batches and their notebooks.

Each job takes its orders from a small plan file in `results/.state/`, which is rewritten only when
its content changes. A plan holds hashes of all that the job depends on. So Snakemake sees every
change as a newer input, and needs none of its own records to tell what is out of date.
"""

import fcntl
import json
import math
import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from time import time_ns
from typing import Any

from .._errors import InputError
from .._files import read_document
from .._messages import within
from ._config import parse_config
from ._files import files_digest, kernels_digest, source_digest, write_text
from ._layout import Layout
from ._runs import Batch, Run

START_MINUTES = 10
"""Set aside for starting a job, and for compiling on a processor of a new kind."""
SLOWDOWN = 3
"""How much longer than expected a batch may take."""
BASE_MEMORY_MB = 700


@dataclass(frozen=True)
class Exhibit:
    """A figure or a table that a notebook saves, and its caption in the report."""

    kind: str
    name: str
    caption: str


def figure(name: str, caption: str) -> Exhibit:
    """The figure that a notebook saves with `Results.save_figure(..., name)`."""
    return Exhibit("figure", name, caption)


def table(name: str, caption: str) -> Exhibit:
    """The table that a notebook saves with `Results.save_table(..., name)`."""
    return Exhibit("table", name, caption)


@dataclass(frozen=True)
class Notebook:
    """A notebook, and its section in the report."""

    name: str
    title: str
    summary: str
    shows: Sequence[Exhibit]


class Pipeline(Layout):
    """The state of one invocation of Snakemake. The files in workflow/rules/ fill it."""

    def __init__(self, workflow: Any) -> None:
        super().__init__()
        self.workflow = workflow
        self.source = Path(workflow.basedir)
        self.batches: dict[str, dict[str, Batch]] = {}
        self.notebooks: list[Notebook] = []
        self.required: list[str] = []  # Files to make before any notebook runs.
        self.command = f"{shlex.quote(sys.executable)} -P -m copwin.study"
        try:
            self.config = parse_config(workflow.config)
            if workflow.is_main_process:
                for file in workflow.configfiles:
                    with within(file):
                        read_document(file)  # Snakemake would let a repeated key pass.
                self.config.check()
        except InputError as error:
            print(f"Mistake in the config: {error}", file=sys.stderr)
            sys.exit(2)
        if workflow.is_main_process:
            self._claim_folder()
            self._default_to_all_cores()

    def add_runs(self, study: str, batches: Iterable[Batch], *, warm_up: str | None = None) -> None:
        """Have a study's runs made, and collected for `Results.records(study)`.

        `warm_up` names a function, as `"module:function"`, that compiles the study's kernels.
        """
        listed = list(batches)
        self.batches[study] = {batch.name: batch for batch in listed}
        if len(self.batches[study]) < len(listed):
            raise ValueError(f"two batches of the study {study} have the same name")
        if not self.workflow.is_main_process:
            return
        self.plan(f"{study}/compile", {"warm_up": warm_up, "source": kernels_digest()})
        store, retried = self.store(study), False
        for batch in listed:
            runs = sorted(batch.runs, key=lambda run: run.key)
            unfinished = not all(store.has(run.key) for run in runs)
            retried |= unfinished
            orders = {"study": study, "warm_up": warm_up, "tasks": [_task(run) for run in runs]}
            self.plan(f"{study}/batches/{batch.name}", orders, renew=unfinished)
        grid = [[run.key, run.labels] for batch in listed for run in batch.runs]
        self.plan(f"{study}/collect", {"study": study, "runs": grid}, renew=retried)

    def add_notebook(
        self, name: str, *, title: str, summary: str, shows: Sequence[Exhibit]
    ) -> None:
        """Have `notebooks/NAME.ipynb` executed after all runs, and shown in the report."""
        self.notebooks.append(Notebook(name, title, summary, shows))
        source = self.source / "notebooks" / f"{name}.ipynb"
        orders = {"name": name, "source": str(source), "content": files_digest([source])}
        self.plan(f"notebooks/{name}", orders)

    def outputs(self, notebook: Notebook) -> list[Path]:
        """The files that executing a notebook makes."""
        files = {"figure": self.figure_files, "table": self.table_files}
        exhibits = [
            path for item in notebook.shows for path in files[item.kind](item.name).values()
        ]
        return [self.notebook_file(notebook.name), *exhibits]

    def provenance_plan(self) -> Path:
        """The plan that changes with the config and with any of copwin's source."""
        config = self.config.model_dump(mode="json")
        return self.plan("provenance", {"config": config, "source": source_digest(".")})

    def report_plan(self) -> Path:
        """The plan that changes with the titles and captions."""
        return self.plan("report", {"notebooks": list(map(asdict, self.notebooks))})

    def call_plan(self, function: str, **arguments: Any) -> Path:
        """The plan to call `"module:function"` with the `Results` and these arguments."""
        orders = {"function": function, "arguments": arguments, "source": source_digest(".")}
        return self.plan(function.partition(":")[2], orders)

    def targets(self) -> list[Path | str]:
        """All that the workflow makes, by name, so that Snakemake remakes any that is deleted."""
        records = map(self.records_file, self.batches)
        shown = (path for notebook in self.notebooks for path in self.outputs(notebook))
        return [*records, self.provenance_file, *self.required, *shown, self.report_file]

    def minutes(self, wildcards: Any, attempt: int) -> int:
        """The run time to ask a cluster for. It grows with each retry."""
        seconds = self.batches[wildcards.study][wildcards.batch].seconds
        return attempt * (START_MINUTES + math.ceil(SLOWDOWN * seconds / 60))

    def megabytes(self, wildcards: Any, attempt: int) -> int:
        """The memory to ask a cluster for. It grows with each retry."""
        gigabytes = self.batches[wildcards.study][wildcards.batch].memory_gb
        return attempt * BASE_MEMORY_MB + math.ceil(1024 * gigabytes)

    def plan(self, name: str, orders: Mapping[str, Any], *, renew: bool = False) -> Path:
        """The file with a job's orders. It is rewritten if they have changed, or on `renew`."""
        path = self.state / f"{name}.plan"
        if self.workflow.is_main_process:
            line = json.dumps(orders)
            if renew or not path.exists() or path.read_text().partition("\n")[0] != line:
                # The time makes the content new too, since Snakemake compares checksums.
                write_text(path, f"{line}\n{time_ns()}\n")
        return path

    def _claim_folder(self) -> None:
        """Be the only workflow here, and clear what a killed one has left.

        The system frees this lock when its holder dies, which Snakemake's own lock is not. No
        output can be incomplete, since each is written whole or not at all.
        """
        self.state.mkdir(parents=True, exist_ok=True)
        self._lock = (self.state / "lock").open("w")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit(f"Another workflow is running in {Path.cwd()}. Wait for it, or stop it.")
        for leftovers in Path(".snakemake/locks"), Path(".snakemake/incomplete"):
            if leftovers.exists():
                shutil.rmtree(leftovers)
                leftovers.mkdir()

    def _default_to_all_cores(self) -> None:
        settings = self.workflow.resource_settings
        if settings.cores is None and settings.nodes is None:
            usable = getattr(os, "sched_getaffinity", None)
            settings.cores = len(usable(0)) if usable else os.cpu_count()
            self.workflow.register_resource("_cores", settings.cores)


def _task(run: Run) -> dict[str, Any]:
    return {
        "key": run.key,
        "function": run.function,
        "settings": run.settings,
        "labels": run.labels,
    }
