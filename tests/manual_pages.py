"""The manual's written pages, and their blocks of code."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [
    *(Path(folder, "README.md") for folder in (".", "config", "results")),
    *sorted(page.relative_to(ROOT) for page in (ROOT / "docs").rglob("*.md")),
]
_BLOCK = re.compile(r"^(<!-- not run: .+ -->\n)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, *languages):
    """The language and text of each block, but for those under `<!-- not run: WHY -->`."""
    found = _BLOCK.findall(text_of(page))
    return [(kind, code) for skipped, kind, code in found if kind in languages and not skipped]
