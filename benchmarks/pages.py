"""How a benchmark writes its table into the manual, with the command and the machine below it."""

import os
import platform
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from time import perf_counter

import psutil

from copwin.experiment import cpu_name, with_tables, write_text

ROOT = Path(__file__).resolve().parents[1]
NUMBER = re.compile(r"[<>]? ?[-+]?[\d.,]+(e[-+]?\d+)? ?(%|s|ms|MB|GB)?|\N{EN DASH}|")
IDLE_CORES = 0.15


def _others_seconds() -> float:
    """The CPU time of every process but this one and its children, from an arbitrary origin."""
    machine = psutil.cpu_times()
    return machine.user + machine.system + getattr(machine, "nice", 0) - sum(os.times()[:4])


_BEGAN = perf_counter(), _others_seconds()


def machine() -> str:
    """The processor, and how busy other work has kept it since the benchmark began."""
    name, info = cpu_name(), Path("/proc/cpuinfo")
    # A virtual machine often hides the processor's model, but not its family.
    family = info.exists() and re.search(r"cpu family\s*: (\d+)", info.read_text("utf-8"))
    if family and not re.search(r"\d", name):
        name += f" (family {family[1]})"
    busy = (_others_seconds() - _BEGAN[1]) / (perf_counter() - _BEGAN[0])
    load = "otherwise idle" if busy < IDLE_CORES else f"{busy:.1f} of them busy with other work"
    return f"{name}, {platform.system()}, {os.cpu_count()} cores, {load}"


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A pipe table whose cells are Markdown. Columns of numbers are aligned to the right."""
    body = [[str(cell) for cell in row] for row in rows]
    columns = zip(*body, strict=True)
    rules = ["--:" if all(map(NUMBER.fullmatch, column)) else "---" for column in columns]
    return "".join(f"| {' | '.join(line)} |\n" for line in (header, rules, *body))


def write_table(
    page: str,
    name: str,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    part: str = "",
    timed: bool = True,
) -> None:
    """Print a table, and put it at `<!-- table: name -->` in a page such as "docs/sweep.md".

    `part` is the argument with which the running script makes this table alone. A table that is
    not `timed` by this run, such as one read from a stored file, names no machine.
    """
    path = ROOT / page
    if f"<!-- table: {name} -->" not in path.read_text(encoding="utf-8"):
        raise SystemExit(f"{page} marks no place for the table {name}")
    table = markdown(header, rows)
    command = f"python benchmarks/{Path(sys.argv[0]).name} {part}".strip()
    table += f"\n*From `{command}`{f' on {machine()}' if timed else ''}.*\n"
    print(table, flush=True)
    write_text(path, with_tables(path.read_text(encoding="utf-8"), {name: table}.get))


def run_parts(*parts: Callable[[], None]) -> None:
    """Call the functions that the command line names, or all of them if it names none."""
    named = {part.__name__: part for part in parts}
    if unknown := set(sys.argv[1:]) - set(named):
        raise SystemExit(f"no part is named {', '.join(unknown)}; choose from {', '.join(named)}")
    for name in sys.argv[1:] or named:
        named[name]()
