"""The kinds of file that a plan can be drawn to. Kept apart so as not to import matplotlib."""

from pathlib import Path

from .._errors import InputError

_SUFFIXES = (".png", ".pdf", ".svg", ".jpg", ".jpeg", ".gif")


def plot_suffix(file: Path) -> str:
    """The suffix of a plot's file in lower case, if it is one that can be written."""
    if file.suffix.lower() not in _SUFFIXES:
        raise InputError(f"a plot's name must end in one of {', '.join(_SUFFIXES)}")
    return file.suffix.lower()
