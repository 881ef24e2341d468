"""Refresh the marked tables of Markdown pages from a results folder."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from ..._errors import InputError
from .._files import write_text
from .._results import Results
from ._pages import refreshed
from ._study import read_study

parser = ArgumentParser(prog="python -m copwin.study.analysis", description=__doc__)
parser.add_argument("results", type=Results)
parser.add_argument("pages", type=Path, nargs="+")
arguments = parser.parse_args()
try:
    study = read_study(arguments.results)
    for page in arguments.pages:
        write_text(page, refreshed(page.read_text(encoding="utf-8"), study))
except (InputError, OSError) as error:
    print(error, file=sys.stderr)
    sys.exit(2)
