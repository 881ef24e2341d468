"""Hashes that tell when data, files or copwin's own source have changed."""

import hashlib
import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from ._sources import source_files


def digest(data: Any) -> str:
    """A hash of JSON data, whatever the order of its keys.

    Stored file names rest on this, and `Problem.digest` on a hash of arrays, so both must stay.
    """
    text = json.dumps(json.loads(json.dumps(data)), sort_keys=True)  # Keys become text first.
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def files_digest(paths: Iterable[Path]) -> str:
    """A hash of the contents of files. Text gives the same, whichever line ends Git gave it."""
    contents = (path.read_bytes() for path in paths)
    plain = (data if b"\0" in data else data.replace(b"\r\n", b"\n") for data in contents)
    return digest([hashlib.sha256(data).hexdigest() for data in plain])


@cache
def source_digest(*parts: str) -> str:
    """A hash of these files and folders of copwin, such as `"search"`, and all that they import."""
    return files_digest(source_files(*parts))


def slug(text: str) -> str:
    """A file name for any text, safe in a shell. Different texts get different names."""
    safe = re.sub(r"[^a-z0-9.]+", "-", text.lower()).strip("-.")[:40]
    return safe if safe == text else f"{safe}-{digest(text)[:6]}".lstrip("-")
