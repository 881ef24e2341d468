"""Hashes that tell when data, files or copwin's own source have changed."""

import hashlib
import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]


def digest(data: Any) -> str:
    """A hash of JSON data, whatever the order of its keys."""
    text = json.dumps(json.loads(json.dumps(data)), sort_keys=True)  # Keys become text first.
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def files_digest(paths: Iterable[Path]) -> str:
    """A hash of the contents of files."""
    return digest([hashlib.sha256(path.read_bytes()).hexdigest() for path in paths])


@cache
def source_digest(*parts: str) -> str:
    """A hash of copwin's own source in the given files and folders, such as `"search"`."""
    paths = []
    for part in parts:
        root = (PACKAGE / part).resolve(strict=True)
        paths += sorted(root.rglob("*")) if root.is_dir() else [root]
    return files_digest(path for path in paths if _is_source(path))


def _is_source(path: Path) -> bool:
    is_litter = path.parent.name == "__pycache__" or path.name[0] == "." or path.name[-1] == "~"
    return path.is_file() and not is_litter


def slug(text: str) -> str:
    """A file name for any text, safe in a shell. Different texts get different names."""
    safe = re.sub(r"[^a-z0-9.]+", "-", text.lower()).strip("-.")[:40]
    return safe if safe == text else f"{safe}-{digest(text)[:6]}".lstrip("-")
