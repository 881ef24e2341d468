"""Calling a Python function in a child process.

A fork takes milliseconds and inherits everything, but for threads: a pool of threads, such as
OpenMP's or HiGHS's, is left waiting for workers that are not there. Windows has no fork, and on
macOS the system's own libraries do not survive one. In those cases the function is pickled and
sent to a new Python, which takes a second or more to import what it needs.
"""

import gc
import json
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import BytesIO
from tempfile import TemporaryFile
from typing import Any, NoReturn

import psutil

from .._notes import warn
from ._child import Child, ending, start_program
from ._tree import ProcessTree

Send = Callable[[Any], None]

OUT_OF_MEMORY, INTERRUPTED = 99, 130
"""The exit statuses of a function that met a MemoryError or a KeyboardInterrupt."""
CAN_FORK = sys.platform == "linux"

_HARMLESS_THREADS = ("ZMQbg", "jemalloc")  # Jupyter's sockets, and Arrow's allocator
_PYTHON_POOLS = ("concurrent.futures.thread", "multiprocessing.pool")
_READY = b"copwin is ready\n"
_LOADING = "COPWIN_LOADING"
"""This variable has a character for each process, of us and our parents, that is still loading."""
_BOOT = (
    "import pickle, sys; sys.path[:], sys.argv[:] = pickle.load(sys.stdin.buffer); "
    f"from {__name__} import _serve_orders; _serve_orders(sys.stdin.buffer.read())"
)


class CannotSend(Exception):
    """A function cannot be pickled, or a new Python cannot load it."""


def start_function(
    function: Callable[[Send], object],
    cancelled: Callable[[], bool] = lambda: False,
    needs: object = None,
    *,
    uses_threads: bool = True,
) -> Child:
    """Call `function(send)` in a child, where `send` writes JSON data as a line of its output.

    This returns once the child has loaded the function, or as soon as `cancelled()`. A new Python
    unpickles `needs` first. A function that `uses_threads` is not forked from a pool of them.
    """
    if not CAN_FORK or (uses_threads and _has_thread_pool()):
        try:
            return _start_python(_pickled((needs, function)), cancelled)
        except CannotSend as error:
            if not CAN_FORK:
                raise
            doubt = "so it runs in a fork, where it cannot use threads that were started before"
            cure = "if it needs them, put it in a file"
            warn("a function cannot be sent to a new Python", f"{error}; {doubt}; {cure}")
    return Child(partial(_Fork, function), forked=True)


def _has_thread_pool() -> bool:
    with suppress(KeyError, ValueError):  # Numba's OpenMP refuses a fork even with one thread.
        return bool(sys.modules["numba"].threading_layer())
    targets = (getattr(thread, "_target", None) for thread in threading.enumerate())
    if any(getattr(target, "__module__", "") in _PYTHON_POOLS for target in targets):
        return True
    for attempt in range(40):  # A thread that has ended may be listed for a moment more.
        if not _has_native_threads():
            return False
        if attempt == 1:  # OpenBLAS ends its threads before a fork, and so is safe.
            os.waitpid(os.fork() or os._exit(0), 0)
        time.sleep(0.0002 * attempt)
    return True


def _has_native_threads() -> bool:
    """Whether there are threads besides Python's and those known to be harmless."""
    us, pythons = psutil.Process(), len(sys._current_frames())
    if us.num_threads() <= pythons:
        return False
    with suppress(psutil.Error):
        names = [psutil.Process(thread.id).name() for thread in us.threads()]
        return sum(not name.startswith(_HARMLESS_THREADS) for name in names) > pythons
    return True


class _Fork:
    def __init__(self, function: Callable[[Send], object], tree: ProcessTree, *pipes: int) -> None:
        self._status: int | None = None
        self.pid = os.fork()
        if not self.pid:
            gc.freeze()  # A collection would copy every page of objects that it has inherited.
            tree.group.admit(0)
            _serve(partial(_call, function), *pipes)

    def poll(self, *, block: bool = False) -> int | None:
        if self._status is None and (ended := os.waitpid(self.pid, 0 if block else os.WNOHANG))[0]:
            self._status = os.waitstatus_to_exitcode(ended[1])
        return self._status

    def wait(self) -> int:
        return self.poll(block=True) or 0


def _start_python(pickled: bytes, cancelled: Callable[[], bool]) -> Child:
    if len(os.environ.get(_LOADING, "")) > 1:
        raise CannotSend("importing its file runs it, which would start processes without end")
    with TemporaryFile() as orders:
        orders.write(pickle.dumps(([*map(str, sys.path)], sys.argv)) + pickled)
        orders.seek(0)
        child = start_program([sys.executable, "-P", "-c", _BOOT], orders)
        try:
            if _has_loaded(child, cancelled):
                child.tree.discount_memory()
                orders.truncate(0)  # It waits for this, so all that it then holds or says counts.
        except BaseException:
            child.end()
            raise
    return child


def _has_loaded(child: Child, cancelled: Callable[[], bool]) -> bool:
    """Wait until a new Python is ready, unless that is cancelled."""
    output = log = b""
    while _READY not in output:
        if cancelled():
            return False
        if not child.running:
            child.end()
        if chunk := child.read():
            output += b"" if chunk.is_log else chunk.data
            log = (log + chunk.data)[-2000:] if chunk.is_log else log
        elif child.status is not None:
            last_line = log.decode(errors="replace").strip().rpartition("\n")[2]
            raise CannotSend(last_line or f"Python {ending(child.status)}")
    return True


def _pickled(work: object) -> bytes:
    """The work, and then the signatures for which Numba has compiled what it uses."""
    import cloudpickle

    compiled = []

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            if type(value).__name__ == "CPUDispatcher":
                compiled.append((value, value.signatures))
            return super().reducer_override(value)

    pickler = Pickler(stream := BytesIO())
    try:
        pickler.dump(work)
        pickler.dump(compiled)
    except Exception as error:
        raise CannotSend(f"{type(error).__name__}: {error}") from None
    return stream.getvalue()


def _serve_orders(orders: bytes) -> NoReturn:
    orders_file = os.dup(0)

    def load_and_call(output: int) -> None:
        os.environ[_LOADING] = os.environ.get(_LOADING, "") + "+"
        unpickler = pickle.Unpickler(BytesIO(orders))
        _, function = unpickler.load()
        for kernel, signatures in unpickler.load():
            for signature in set(signatures) - set(kernel.signatures):
                kernel.compile(signature)
        del os.environ[_LOADING]
        os.write(output, _READY)
        while os.fstat(orders_file).st_size:
            time.sleep(0.002)
        _call(function, output)

    _serve(load_and_call, 1, 2)


def _call(function: Callable[[Send], object], output: int) -> None:
    with open(output, "w", 1, "ascii", newline="\n", closefd=False) as stream:
        function(lambda data: print(json.dumps(data, default=repr), file=stream))


def _serve(work: Callable[[int], None], output: int, log: int) -> NoReturn:
    """The child's whole life. What it prints, even from C, goes to the log."""
    status = 1
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        output = os.dup(output)
        for ours, standard in (os.open(os.devnull, os.O_RDONLY), 0), (log, 1), (log, 2):
            os.dup2(ours, standard)
        # The streams that a fork inherits are kept, lest they be flushed a second time.
        _inherited = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = open(2, "w", 1, "utf-8", "replace", "\n", closefd=False)  # noqa: SIM115
        work(output)
        status = 0
    except SystemExit as error:
        status = error.code if isinstance(error.code, int) else int(error.code is not None)
        print(error.code if isinstance(error.code, str) else "", end="")
    except KeyboardInterrupt:
        status = INTERRUPTED
    except MemoryError:
        status = OUT_OF_MEMORY
        print("\nMemoryError")
    except Exception:
        traceback.print_exc()
    finally:
        with suppress(BaseException):
            sys.stdout.flush()
        os._exit(status)
