"""A running process: what it writes, and how it ended."""

import json
import os
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from queue import Empty, Queue
from shutil import which
from threading import Thread
from typing import IO, Any, NamedTuple, Protocol, Self

import psutil

from ._tree import ProcessTree

TICK = 0.05
"""The seconds between two looks at a child's limits."""
_CHUNK_BYTES = 1 << 16


class Process(Protocol):
    pid: int

    def poll(self) -> int | None: ...
    def wait(self) -> int: ...


class Chunk(NamedTuple):
    """Some bytes of a child's output or of its log."""

    data: bytes
    is_log: bool


class Child:
    """The process that `launch(tree, output, log)` starts, given two descriptors to write to."""

    def __init__(
        self, launch: Callable[[ProcessTree, int, int], Process], *, forked: bool = False
    ) -> None:
        self.status: int | None = None
        """The exit status, once `end` has been called."""
        self.unread: deque[Chunk] = deque()
        self._chunks: Queue[Chunk] = Queue(4)  # A child that floods us has to wait.
        self._open_pipes, self._pause = 2, 0.0002
        with ExitStack() as writers, ExitStack() as on_failure:
            self.tree = ProcessTree(forked=forked)
            on_failure.callback(self.tree.end, running=True)
            pipes = os.pipe(), os.pipe()
            for reader, writer in pipes:
                on_failure.callback(os.close, reader)
                writers.callback(os.close, writer)
            self._process = launch(self.tree, pipes[0][1], pipes[1][1])
            self.tree.adopt(self._process.pid)
            on_failure.pop_all()
        # Threads, since Windows cannot wait for several pipes at once.
        for (reader, _), is_log in zip(pipes, (False, True), strict=True):
            Thread(target=self._listen, args=(reader, is_log), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def read(self, timeout: float = TICK) -> Chunk | None:
        """The next that it wrote, if anything comes within so many seconds."""
        if self.unread:
            return self.unread.popleft()
        if not self._open_pipes:  # It is most likely about to exit.
            self._pause *= 1.1
            time.sleep(min(timeout, self._pause))
            self._pause = min(self._pause, TICK)
            return None
        return self._receive(timeout)

    def messages(self) -> Iterator[Any]:
        """What a function sends until it ends, and None at each tick. Its log is passed on."""
        unfinished = b""
        while self.status is None or self.unread:
            if not self.running:
                self.end()
            if (chunk := self.read()) and chunk.is_log:
                sys.stderr.write(chunk.data.decode(errors="replace"))
            elif chunk:
                *lines, unfinished = (unfinished + chunk.data).split(b"\n")
                yield from map(json.loads, lines)
            yield None

    def end(self) -> None:
        """End it and all its descendants. What they had written is left in `unread`."""
        if self.status is None:
            self.tree.end(running=self.running)
            self.status = self._process.wait()
            idle_ticks = 0  # A process that has escaped may hold a pipe open, or even write on.
            while self._open_pipes and idle_ticks < 10 and len(self.unread) < 100:
                if chunk := self._receive(TICK):
                    self.unread.append(chunk)
                else:
                    idle_ticks += 1

    def _receive(self, timeout: float) -> Chunk | None:
        try:
            chunk = self._chunks.get(timeout=timeout)
        except Empty:
            return None
        self._open_pipes -= not chunk.data
        return chunk if chunk.data else None

    def _listen(self, reader: int, is_log: bool) -> None:
        with open(reader, "rb", buffering=0) as pipe:
            while data := pipe.read(_CHUNK_BYTES):
                self._chunks.put(Chunk(data, is_log))
        self._chunks.put(Chunk(b"", is_log))


def start_program(arguments: Sequence[str], stdin: IO[bytes] | int = subprocess.DEVNULL) -> Child:
    """Start a program, with no shell. Raises OSError if it does not start."""
    command = [which(arguments[0]) or arguments[0], *arguments[1:]]  # Windows would miss a .cmd.

    def launch(tree: ProcessTree, output: int, log: int) -> Process:
        return subprocess.Popen(
            command, stdin=stdin, stdout=output, stderr=log, **tree.group.options
        )

    return Child(launch)


def ending(status: int) -> str:
    """How a process with this exit status ended, to follow its name."""
    if status < 0:
        return f"was ended by a signal ({signal.strsignal(-status)})"
    # Windows reports a crash as a status, which its documentation lists in hexadecimal.
    return f"exited with status {status:#x}" if status >> 30 else f"exited with status {status}"


def end_with(pid: int) -> None:
    """End this process when another ends, even by `kill -9`."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            other = psutil.Process(pid)
            if psutil.WINDOWS:
                other.wait()
            while psutil.POSIX and other.is_running() and other.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.25)
        os._exit(1)

    Thread(target=watch, daemon=True).start()
