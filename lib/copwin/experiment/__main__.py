"""A job of the workflow: `python -m copwin.experiment PLAN LOG`.

PLAN names a function, which is called with the results folder and the plan's arguments. The job
ends if Snakemake does, whose process id is in the variable COPWIN_WORKFLOW_PID.
"""

import atexit
import gc
import json
import logging
import os
import sys
from pathlib import Path
from pkgutil import resolve_name

from .._errors import InputError
from .._processes import end_with
from ._folder import ResultsFolder
from ._logs import LOGGER, log_to


def main(plan: str, log: str) -> int:
    if workflow := os.environ.get("COPWIN_WORKFLOW_PID"):
        end_with(int(workflow))
    log_to(logging.StreamHandler(), logging.ERROR)  # The config's check has shown the rest.
    try:
        log_to(logging.FileHandler(log, "w", encoding="utf-8"))
        orders = json.loads(Path(plan).read_text("utf-8").partition("\n")[0])
        resolve_name(orders["function"])(ResultsFolder(), **orders["arguments"])
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        LOGGER.error(error, exc_info=not isinstance(error, InputError | OSError))
        return 1
    return 0


if __name__ == "__main__":
    atexit.register(gc.freeze)  # Looking for garbage on the way out can be a fifth of a small job.
    sys.exit(main(*sys.argv[1:]))
