"""Finding and opening a user's file."""

import re
import warnings
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os.path import expanduser
from pathlib import Path

from .._errors import InputError
from .._limits import MAX_FILE_BYTES

_CHUNK_BYTES = 4_000_000
_MALFORMED = (
    AttributeError, LookupError, OSError, OverflowError, RuntimeError, TypeError, ValueError,
)  # fmt: skip


def resolve(path: str | Path, base: str | Path | None) -> Path:
    """`path` as seen from the folder `base`, or else from the working folder."""
    # Path.expanduser raises on a name such as ~lock.csv.
    return Path(base or "", expanduser(path))  # noqa: PTH111


@contextmanager
def accessing() -> Iterator[None]:
    """Turn the system's refusal to read or write a file into an InputError."""
    try:
        yield
    except FileNotFoundError:  # Windows words it in several ways.
        raise InputError("No such file or directory") from None
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None


@contextmanager
def reading_as(fault: str, *errors: type[Exception]) -> Iterator[None]:
    """Turn whatever a library raises on a malformed file into an InputError that says `fault`."""
    malformed: tuple[type[Exception], ...] = (*_MALFORMED, *errors)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"{fault}: {error} is missing or unknown") from None
    except malformed as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())[:200]
        raise InputError(f"{fault}: {cause}") from None


def check_size(path: Path, limit: int = MAX_FILE_BYTES) -> None:
    """Refuse a file that is missing or too large, without reading it."""
    if "\0" in str(path):
        raise InputError("a file's name cannot hold a NUL character")
    with accessing():
        size = path.stat().st_size
    if size > limit:
        raise InputError(
            f"the file is {size / 1e6:,.0f} MB; the limit for its kind is {limit / 1e6:,.0f} MB"
        )


def first_bytes(path: Path) -> bytes:
    """Enough of a file's beginning to tell its format."""
    check_size(path)
    with accessing(), path.open("rb") as stream:
        return stream.read(8192).removeprefix(BOM_UTF8)


def count_marks(path: Path, marks: Sequence[re.Pattern[bytes]]) -> list[int]:
    """About how often each pattern occurs in a file, which is never held in memory whole."""
    check_size(path)
    counts = [0] * len(marks)
    with accessing(), path.open("rb") as stream:
        while chunk := stream.read(_CHUNK_BYTES) + stream.readline(1000):
            counts = [n + len(mark.findall(chunk)) for n, mark in zip(counts, marks, strict=True)]
    return counts


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a UTF-8 file, with Unix line ends."""
    check_size(path, limit)
    try:
        with accessing():
            return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'line {line} is not UTF-8 text; save the file as UTF-8 ("CSV UTF-8" in a spreadsheet)'
        ) from None
