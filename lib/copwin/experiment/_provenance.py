"""Where results came from: versions, revision, config and processor."""

import json
import platform
import re
import shutil
import subprocess
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import distribution, version
from pathlib import Path
from typing import Any

from ._digests import source_digest
from ._folder import ResultsFolder
from ._runs import FORMAT_VERSION
from ._sources import PACKAGE
from ._writing import write_json

LIBRARIES = (
    "copwin",
    "llvmlite",
    "matplotlib",
    "networkx",
    "numba",
    "numpy",
    "pandas",
    "papermill",
    "scipy",
    "snakemake",
)


def provenance(results: ResultsFolder, config: Mapping[str, Any]) -> None:
    """The job that records where the results came from."""
    cpus = (record.cpu for study in config["studies"] for record in results.records(study))
    document = {
        "format_version": FORMAT_VERSION,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "revision": revision(),
        "source_digest": source_digest("."),
        "versions": {"python": platform.python_version()} | {n: version(n) for n in LIBRARIES},
        "platform": platform.platform(),
        "cpu": sorted(set(cpus)),
        "config": config,
    }
    write_json(results.provenance_file, document, indent=2)


@cache
def cpu_name() -> str:
    """This machine's processor."""
    if platform.system() == "Darwin":  # There `platform.processor()` is only "arm" or "i386".
        command = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.run(command, capture_output=True, encoding="utf-8").stdout.strip()
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text("utf-8")) if info.exists() else None
    return model[1] if model else platform.processor() or platform.machine()


def revision() -> str | None:
    """The git commit that copwin runs from or was installed from, if there is one."""
    checkout = PACKAGE.parents[1]
    if (checkout / ".git").exists() and shutil.which("git"):
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        described = subprocess.run(command, cwd=checkout, capture_output=True, text=True)
        return described.stdout.strip() or None
    origin = json.loads(distribution("copwin").read_text("direct_url.json") or "{}")
    return origin.get("vcs_info", {}).get("commit_id")
