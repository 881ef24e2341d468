"""Files that a command is asked to write. They are checked first, so that no work is lost."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .._errors import InputError
from .._messages import within


@contextmanager
def output_file(option: str, file: Path) -> Iterator[None]:
    """Name the option and its file in any refusal in the block, the system's too."""
    from .._files import accessing

    with within(f"--{option} {file}"), accessing():
        yield


def check_writable(file: Path, taken: Iterable[Path]) -> None:
    """Refuse a file that cannot be written, or that is one of those `taken`."""
    if file.resolve() in {other.resolve() for other in taken}:
        raise InputError("this would overwrite an input or another output; choose a new name")
    if file.is_dir():
        raise InputError("this is a folder; name a file")
    if not file.parent.is_dir():
        raise InputError(f"the folder {file.parent} does not exist; create it first")
    if not os.access(file if file.exists() else file.parent, os.W_OK):
        raise InputError("you may not write there; choose another place")
