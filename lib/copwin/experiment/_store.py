"""The store, which keeps each finished run under its key."""

import logging
from dataclasses import asdict
from pathlib import Path

from .._errors import InputError
from ._runs import FORMAT_VERSION, Record
from ._writing import read_json, write_json


class Store:
    """A folder with one file for each finished run, and one for each run that last crashed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def has(self, key: str) -> bool:
        """Whether the run has finished. One that crashed has not, so it is tried again."""
        return self._read(self._path(key)) is not None

    def save(self, key: str, record: Record) -> None:
        """Keep an outcome."""
        failed = record.error is not None
        write_json(self._path(key, failed=failed), {"format": FORMAT_VERSION, **asdict(record)})
        if not failed:
            self._path(key, failed=True).unlink(missing_ok=True)

    def load(self, key: str) -> Record:
        """The result of a run, or else its last error."""
        record = self._read(self._path(key)) or self._read(self._path(key, failed=True))
        if record is None:
            raise InputError(f"{self._path(key)} is missing; the same command solves it again")
        return record

    def _path(self, key: str, *, failed: bool = False) -> Path:
        return self.folder / f"{key}{'.error' if failed else ''}.json"

    def _read(self, path: Path) -> Record | None:
        try:
            stored = read_json(path)
            del stored["format"]
            return Record(**stored)
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError):  # A power cut can leave half of a renamed file.
            aside = path.replace(path.with_suffix(".damaged"))
            logging.getLogger("copwin").warning(f"a record is damaged, and set aside as {aside}")
            return None
