"""What the Snakefile knows: the studies, their batches and their notebooks.

Each job takes its orders from a small plan file in `results/.state/`, which is rewritten only when
its content changes. A plan holds hashes of all that the job depends on. So Snakemake sees every
change as a newer input, and needs none of its own records to tell what is out of date.
"""

import atexit
import gc
import json
import logging
import math
import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import time_ns
from typing import Any

from filelock import FileLock, Timeout
from snakemake.logging import logger

from .._errors import InputError
from .._files import validated
from ._config_files import read_config
from ._digests import files_digest, source_digest
from ._folder import ResultsFolder
from ._logs import log_to
from ._runs import Batch
from ._writing import write_text

START_MINUTES = 10
"""Set aside for starting a job, and for compiling on a processor of a new kind."""
SLOWDOWN = 3
"""How much longer than expected a batch may take."""
BASE_MEMORY_MB = 700


@dataclass(frozen=True)
class Notebook:
    """A notebook, the results that it reads, and its section in the report."""

    name: str
    title: str
    summary: str
    source: Path
    reads: Sequence[Path | str]
    plan: Path


class _ToSnakemake(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        logger.log(record.levelno, self.format(record))


class Pipeline:
    """The state of one invocation of Snakemake. The files in workflow/rules/ fill it.

    `model` is the config's `Section`. It lists its `studies`, has a method `check()` for the
    mistakes that show only on reading files, and gives the keys that hold names in `NAME_KEYS`.
    """

    def __init__(self, workflow: Any, model: Any) -> None:
        self.workflow = workflow
        self.results = ResultsFolder()
        self.batches: dict[str, dict[str, Batch]] = {}
        self.notebooks: list[Notebook] = []
        # After `exec`, the signals with which Snakemake stops a job reach more than a shell.
        python = f'"{sys.executable}"' if os.name == "nt" else f"exec {shlex.quote(sys.executable)}"
        self.command = f"{python} -P -m copwin.experiment"
        os.environ["COPWIN_WORKFLOW_PID"] = str(os.getpid())
        atexit.register(gc.freeze)  # Snakemake need not look for garbage on its way out.
        log_to(_ToSnakemake())
        try:
            self.config = self._read_config(model)
            if workflow.is_main_process:
                self.config.check()
        except InputError as error:
            print(f"Mistake in the config: {error}", file=sys.stderr)
            sys.exit(2)
        if workflow.is_main_process:
            self._claim_folder()
            self._default_to_all_cores()

    def add_runs(self, study: str, batches: Iterable[Batch], *, warm_up: str | None = None) -> None:
        """Have a study's runs made, and collected for `ResultsFolder.records(study)`.

        `warm_up` names a function, as `"module:function"`, that a batch calls before its runs.
        """
        listed = list(batches)
        self.batches[study] = {batch.name: batch for batch in listed}
        if len(self.batches[study]) < len(listed):
            raise ValueError(f"two batches of the study {study} have the same name")
        if not self.workflow.is_main_process:
            return
        store, retried = self.results.store(study), False
        for batch in listed:
            # Whatever the config's order, and so that runs that read the same follow each other.
            ordered = sorted(batch.runs, key=lambda run: json.dumps(run.settings))
            runs = {run.key: run.orders for run in ordered}
            unfinished = not all(map(store.has, runs))
            retried |= unfinished
            arguments = {"study": study, "runs": runs, "warm_up": warm_up}
            self._plan(
                f"{study}/batches/{batch.name}", "._batch:batch", arguments, renew=unfinished
            )
        grid = [
            [run.key, {"labels": run.labels, "settings": run.settings}]
            for batch in listed
            for run in batch.runs
        ]
        whole = {"study": study, "runs": grid}
        self._plan(f"{study}/collect", "._batch:collect", whole, renew=retried)

    def add_notebook(
        self,
        name: str,
        *,
        title: str,
        summary: str,
        reads: Sequence[Path | str] = (),
        files: Sequence[Path] = (),
    ) -> None:
        """Have `notebooks/NAME.ipynb` executed, and what it saves shown in the report.

        It `reads` some outputs of other rules, and perhaps some of the user's own `files`.
        """
        source = Path(self.workflow.basedir, "notebooks", f"{name}.ipynb")
        plan = self._plan(
            f"notebooks/{name}",
            "._notebook:notebook",
            {"name": name, "source": str(source)},
            content=[files_digest([source, *files]), source_digest(".")],
            renew=self._lacks_an_exhibit(name),
        )
        self.notebooks.append(Notebook(name, title, summary, source, reads, plan))

    def call(self, function: str, **arguments: Any) -> Path:
        """The plan to call `"module:function"` with the `ResultsFolder` and these arguments.

        It changes with any of copwin's source. A module with a dot in front is of this package.
        """
        return self._plan(function.partition(":")[2], function, arguments, source_digest("."))

    def headings(self) -> list[dict[str, str]]:
        """The report's sections."""
        return [{"name": n.name, "title": n.title, "summary": n.summary} for n in self.notebooks]

    def minutes(self, wildcards: Any, attempt: int) -> int:
        """The run time to ask a cluster for. It grows with each retry."""
        seconds = self.batches[wildcards.study][wildcards.batch].seconds
        return attempt * (START_MINUTES + math.ceil(SLOWDOWN * seconds / 60))

    def megabytes(self, wildcards: Any, attempt: int) -> int:
        """The memory to ask a cluster for. It grows with each retry."""
        gigabytes = self.batches[wildcards.study][wildcards.batch].memory_gb
        return attempt * BASE_MEMORY_MB + math.ceil(1024 * gigabytes)

    def threads(self, wildcards: Any) -> int:
        """The cores that a batch needs."""
        return self.batches[wildcards.study][wildcards.batch].threads

    def _plan(
        self, name: str, function: str, arguments: Any, content: Any = None, *, renew: bool = False
    ) -> Path:
        """The file with a job's orders. It is rewritten if they have changed, or on `renew`."""
        path = self.results.state / f"{name}.plan"
        if self.workflow.is_main_process:
            function = f"{__package__}{function}" if function.startswith(".") else function
            line = json.dumps({"function": function, "arguments": arguments, "content": content})
            if renew or not path.exists() or path.read_text("utf-8").partition("\n")[0] != line:
                # The time makes the content new too, since Snakemake compares checksums.
                write_text(path, f"{line}\n{time_ns()}\n")
        return path

    def _lacks_an_exhibit(self, notebook: str) -> bool:
        try:
            saved = map(self.results.files_of, self.results.exhibits(notebook))
        except InputError:
            return True
        return not all(path.exists() for files in saved for path in files.values())

    def _read_config(self, model: Any) -> Any:
        given = self.workflow.config_settings
        defaults = self.workflow.configfiles[len(given.configfiles) :]
        files = [*([] if given.replace_workflow_config else defaults), *given.configfiles]
        config = validated(model, read_config(files, given.config_args, names=model.NAME_KEYS))
        self.workflow.config.clear()  # So that no rule meets Snakemake's own reading.
        self.workflow.config.update(config.model_dump(mode="json"))
        return config

    def _claim_folder(self) -> None:
        """Be the only workflow here, and clear what a killed one has left.

        The system frees this lock when its holder dies, which Snakemake's own lock is not. No
        output can be incomplete, since each is written whole or not at all.
        """
        self.results.state.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(self.results.state / "lock")
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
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
