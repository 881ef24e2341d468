"""Telling the user what was read, and what was doubtful, through the logger "copwin"."""

import logging
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from ._errors import InputError

_log = logging.getLogger("copwin")
_held: ContextVar[list[tuple[int, str]] | None] = ContextVar("held", default=None)


def note_read(path: object, *facts: str) -> None:
    """Say how a file was understood. Empty facts are left out."""
    _say(logging.INFO, f"read {path}: {'; '.join(filter(None, facts))}")


def warn(place: object, doubt: str) -> None:
    """Say that the input at `place`, a file or a key, may not be read as it was meant."""
    _say(logging.WARNING, f"{place}: {doubt}")


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 edge` or `1,200 edges`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@contextmanager
def notes_held() -> Iterator[None]:
    """Keep the block's notes until it succeeds, so that a refusal stays one line.

    The refusal ends with the first warning, which is often its real cause.
    """
    notes: list[tuple[int, str]] = []
    token = _held.set(notes)
    try:
        yield
    except InputError as error:
        doubts = [text for level, text in notes if level == logging.WARNING]
        if not doubts:
            raise
        raise InputError(f"{error} (perhaps because of {doubts[0]})") from None
    finally:
        _held.reset(token)
    for level, text in dict.fromkeys(notes):
        _say(level, text)


@contextmanager
def notes_dropped() -> Iterator[list[tuple[int, str]]]:
    """Say nothing of what the block reads. Each note's level and text is put in the list."""
    notes: list[tuple[int, str]] = []
    token = _held.set(notes)
    try:
        yield notes
    finally:
        _held.reset(token)


def notes_printed() -> AbstractContextManager[None]:
    """Print each of the block's notes to standard error, once."""
    return listening(_log, _Printer())


@contextmanager
def listening(log: logging.Logger, handler: logging.Handler) -> Iterator[None]:
    """Give `handler` what is logged in the block, from INFO up."""
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def _say(level: int, text: str) -> None:
    if (notes := _held.get()) is None:
        _log.log(level, " ".join(text.splitlines()))
    else:
        notes.append((level, text))


class _Printer(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._printed: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        is_warning = record.levelno >= logging.WARNING
        line = "warning: " * is_warning + record.getMessage()
        # The loggers below "copwin" report progress, which has a status line of its own.
        if (is_warning or record.name == _log.name) and line not in self._printed:
            self._printed.add(line)
            print(line, file=sys.stderr, flush=True)
