"""The site's menu is the table of pages in the README, so that the pages are listed only once."""

import re
import shutil
from pathlib import Path

from sphinx.application import Sphinx


def _add_menu(app: Sphinx, page: str, source: list[str]) -> None:
    if page != app.config.root_doc:
        return
    section = source[0].split("\n## Manual\n")[1].split("\n## ")[0]
    for task, links in re.findall(r"^\| (.+?) \| (\[.+) \|$", section, re.MULTILINE):
        entries = [f"{title} <{file}>" for title, file in re.findall(r"\[(.+?)\]\((.+?)\)", links)]
        source[0] += "\n".join(["\n```{toctree}", f":caption: {task}", ":hidden:", *entries, "```"])


def _add_index(app: Sphinx, error: Exception | None) -> None:
    if not error:
        shutil.copy(Path(app.outdir, f"{app.config.root_doc}.html"), Path(app.outdir, "index.html"))


def setup(app: Sphinx) -> None:
    app.connect("source-read", _add_menu)
    app.connect("build-finished", _add_index)
