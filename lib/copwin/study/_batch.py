"""Making the runs of one batch.

A child process makes the runs and stores each as it ends. If the child dies, say of a segmentation
fault or for want of memory, that is recorded against the run in progress and a new child goes on.
"""

import fcntl
import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypedDict

from platformdirs import user_cache_path

from ._files import digest, kernels_digest
from ._provenance import cpu_name
from ._runs import Record, Store

CANNOT_STORE = 74
STOPPED = (-signal.SIGINT, -signal.SIGTERM, -signal.SIGHUP, CANNOT_STORE)


class Task(TypedDict):
    """A `Run`, as a job reads it from its plan."""

    key: str
    function: str
    settings: dict[str, Any]
    labels: dict[str, Any]


def choose_kernel_cache() -> None:
    """Keep compiled kernels apart by source and processor, unless the user has chosen a place.

    Numba's own check misses an edit to a kernel's callee in another file.
    """
    name = digest([kernels_digest(), cpu_name()])[:12]
    os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("copwin") / "kernels" / name))


def compile_once(warm_up: str, folder: Path) -> None:
    """Call the function `warm_up` in one process at a time: Numba does not lock its cache."""
    done = folder / digest([warm_up, os.environ["NUMBA_CACHE_DIR"]])
    if not done.exists():
        folder.mkdir(parents=True, exist_ok=True)
        # One lock for all, since two studies may compile the same kernels.
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            resolve_name(warm_up)()
        done.touch()


def run_batch(tasks: Sequence[Task], store: Store) -> None:
    """Make every run that the store lacks. A crash is stored as an error, and stops nothing."""
    pending = list({task["key"]: task for task in tasks if not store.has(task["key"])}.values())
    context = multiprocessing.get_context("fork")
    while pending:
        position = context.RawValue("i", 0)
        child = context.Process(target=_run_all, args=(pending, store, position))
        child.start()
        child.join()
        if position.value == len(pending):
            return
        if child.exitcode in STOPPED:
            sys.exit(1)
        _save(store, pending[position.value], error=_cause_of_death(child.exitcode or 0))
        pending = pending[position.value + 1 :]


def _run_all(tasks: Sequence[Task], store: Store, position: Any) -> None:
    for task in tasks:
        try:
            _save(store, task, result=resolve_name(task["function"])(**task["settings"]))
        except KeyboardInterrupt:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.raise_signal(signal.SIGINT)
        except Exception:
            _save(store, task, error=traceback.format_exc())
        position.value += 1


def _save(store: Store, task: Task, *, result: Any = None, error: str | None = None) -> None:
    record = Record(
        labels=task["labels"], settings=task["settings"], result=result, error=error, cpu=cpu_name()
    )
    if error:
        _warn(f"The run {task['labels']} crashed:\n{error}")
    try:
        store.save(task["key"], record)
    except OSError as failure:
        _warn(f"Cannot store a run in {store.folder}: {failure.strerror}")
        sys.exit(CANNOT_STORE)


def _warn(message: str) -> None:
    with suppress(OSError):  # The log may lie on the full disk too.
        print(message, file=sys.stderr)


def _cause_of_death(code: int) -> str:
    if code < 0:
        return f"The process was ended by a signal: {signal.strsignal(-code)}"
    return f"The process exited with status {code}"
