"""Making the runs of one batch.

A child process makes the runs and stores each as it ends. If the child dies, say of a segmentation
fault or for want of memory, that is recorded against the run in progress and a new child goes on.
"""

import logging
import signal
import sys
import traceback
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr
from dataclasses import asdict, replace
from functools import partial
from io import StringIO
from pkgutil import resolve_name
from typing import Any

from .._errors import InputError
from .._processes import INTERRUPTED, Send, ending, start_function
from ._folder import ResultsFolder
from ._logs import LOGGER
from ._provenance import cpu_name
from ._runs import FORMAT_VERSION, Record, Run
from ._store import Store
from ._writing import write_json

CANNOT_STORE = 74
_STOP_SIGNALS = (each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP"))
STOPPED = (CANNOT_STORE, INTERRUPTED, *(-each for each in _STOP_SIGNALS))
"""The exit statuses that are no fault of a run."""


def batch(results: ResultsFolder, study: str, runs: dict[str, Any], warm_up: str | None) -> None:
    """The job that makes a batch. `runs` has each run's orders, under its key."""
    run_batch({key: Run(**orders) for key, orders in runs.items()}, results.store(study), warm_up)


def collect(results: ResultsFolder, study: str, runs: list[tuple[str, dict[str, Any]]]) -> None:
    """The job that gathers a grid's records, under the labels and settings that it has now."""
    store = results.store(study)
    records = [asdict(replace(store.load(key), **names)) for key, names in runs]
    write_json(results.records_file(study), {"format_version": FORMAT_VERSION, "records": records})


def run_batch(runs: Mapping[str, Run], store: Store, warm_up: str | None = None) -> None:
    """Make every run that the store lacks. A crash is stored as an error, and stops nothing."""
    pending = [(key, run) for key, run in runs.items() if not store.has(key)]
    LOGGER.info(f"runs to make: {len(pending):,} of {len(runs):,}")
    if pending and warm_up:
        resolve_name(warm_up)()
    while pending:
        with start_function(partial(_run_all, pending, store)) as child:
            for message in filter(None, child.messages()):
                if "log" in message:
                    LOGGER.log(*message["log"])
                else:
                    pending = pending[1:]
        if pending and child.status in STOPPED:
            sys.exit(1)
        if pending:
            _save(store, *pending.pop(0), error=f"The process {ending(child.status or 0)}")


class _ToParent(logging.Handler):
    def __init__(self, send: Send) -> None:
        super().__init__()
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        self._send({"log": [record.levelno, self.format(record)]})


def _run_all(runs: Sequence[tuple[str, Run]], store: Store, send: Send) -> None:
    LOGGER.handlers, LOGGER.propagate = [_ToParent(send)], False
    LOGGER.setLevel(logging.INFO)
    for key, run in runs:
        output = StringIO()
        try:
            with redirect_stderr(output):
                result = resolve_name(run.function)(**_arguments(key, run))
            if run.files:  # The function opened these itself, at some time since.
                _arguments(key, run)
            _save(store, key, run, result=result)
        except InputError as error:
            _save(store, key, run, error=str(error))
        except Exception:
            _save(store, key, run, error=traceback.format_exc())
        if text := output.getvalue().rstrip():
            LOGGER.info(f"The run {run.labels} wrote:\n{text}")
        send({"done": key})


def _arguments(key: str, run: Run) -> dict[str, Any]:
    """What the run reads, if that is what its key was made of."""
    arguments, key_as_read = run.read()
    if key_as_read != key:
        raise InputError("a file, the solver or a library has changed since the workflow started")
    return arguments


def _save(
    store: Store, key: str, run: Run, *, result: Any = None, error: str | None = None
) -> None:
    record = Record(
        labels=run.labels, settings=run.settings, result=result, error=error, cpu=cpu_name()
    )
    if error:
        LOGGER.error(f"The run {run.labels} crashed:\n{error}")
    try:
        store.save(key, record)
    except OSError as failure:
        LOGGER.error(f"Cannot store a run in {store.folder}: {failure.strerror}")
        sys.exit(CANNOT_STORE)
