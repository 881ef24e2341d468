"""Making the runs of one batch.

A child process makes the runs and stores each as it ends. If the child dies, say of a segmentation
fault or for want of memory, that is recorded against the run in progress and a new child goes on.
"""

import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr
from dataclasses import asdict, replace
from io import StringIO
from pkgutil import resolve_name
from threading import Thread
from typing import Any

from .._errors import InputError
from ._folder import ResultsFolder
from ._logs import LOGGER
from ._provenance import cpu_name
from ._runs import FORMAT_VERSION, Record, Run
from ._store import Store
from ._writing import write_json

CANNOT_STORE = 74
STOPPED = (-signal.SIGINT, -signal.SIGTERM, -signal.SIGHUP, CANNOT_STORE)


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
    context = multiprocessing.get_context("fork")
    while pending:
        position = context.RawValue("i", 0)
        child = context.Process(target=_run_all, args=(pending, store, position, os.getpid()))
        child.start()
        child.join()
        if position.value == len(pending):
            return
        if child.exitcode in STOPPED:
            sys.exit(1)
        _save(store, *pending[position.value], error=_cause_of_death(child.exitcode or 0))
        pending = pending[position.value + 1 :]


def end_with(parent: int) -> None:
    """End this process when its parent ends, even by `kill -9`."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        os._exit(1)

    Thread(target=watch, daemon=True).start()


def _run_all(runs: Sequence[tuple[str, Run]], store: Store, position: Any, parent: int) -> None:
    end_with(parent)
    for key, run in runs:
        output = StringIO()
        try:
            with redirect_stderr(output):
                result = resolve_name(run.function)(**_arguments(key, run))
            if run.files:  # The function opened these itself, at some time since.
                _arguments(key, run)
            _save(store, key, run, result=result)
        except KeyboardInterrupt:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.raise_signal(signal.SIGINT)
        except InputError as error:
            _save(store, key, run, error=str(error))
        except Exception:
            _save(store, key, run, error=traceback.format_exc())
        if text := output.getvalue().rstrip():
            LOGGER.info(f"The run {run.labels} wrote:\n{text}")
        position.value += 1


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


def _cause_of_death(code: int) -> str:
    if code < 0:
        return f"The process was ended by a signal: {signal.strsignal(-code)}"
    return f"The process exited with status {code}"
