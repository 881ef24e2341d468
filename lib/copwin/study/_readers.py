"""What runs read. Each reader returns the thing, and a hash of its content for the run's key.

The hash is of what was understood, not of bytes, so no reader's code is part of a key.
"""

import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import networkx as nx

from .._notes import notes_dropped
from ..experiment import digest
from ..graphs import load_graph
from ..problem import Problem, build_problem
from ..search import Method, function_method, is_extension, program_method, read_extension

PROBLEM, GRAPH, OPTIONS, FOREIGN = (
    f"{__name__}:read_{kind}" for kind in ("problem", "graph", "options", "foreign")
)


@cache  # A plug-in's own start may be slow.
def _extension(reference: str, _folder: Path) -> tuple[Any, str]:
    return read_extension(reference)


def read_problem(keys: dict[str, Any]) -> tuple[Problem, str]:
    """The problem with these keys of a problem file. Runs in a row share one, unless edited."""
    problem, as_built, _ = _built(json.dumps(keys), Path.cwd())
    if problem.digest != as_built:
        _built.cache_clear()
        return read_problem(keys)
    return problem, as_built


def problem_notes(keys: dict[str, Any]) -> list[tuple[int, str]]:
    """What reading that problem had to say. The config's check says it, once, with the instance."""
    return _built(json.dumps(keys), Path.cwd())[2]


@lru_cache(maxsize=1)
def _built(keys: str, _folder: Path) -> tuple[Problem, str, list[tuple[int, str]]]:
    with notes_dropped() as notes:
        problem = build_problem(json.loads(keys))
    return problem, problem.digest, notes


def read_graph(spec: Any) -> tuple[nx.Graph, str]:
    """A graph, given as in a problem file."""
    graph = load_graph(spec)
    return graph, digest([graph.is_directed(), [repr((v, *graph[v])) for v in graph]])


def read_options(options: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """A solver's options, with each `FILE.py:FUNCTION` loaded."""
    loaded, content = dict(options), dict(options)
    for name, value in options.items():
        if is_extension(value):
            loaded[name], content[name] = _extension(value, Path.cwd())
    return loaded, digest(content)


def read_foreign(solver: dict[str, Any]) -> tuple[Method, str]:
    """The method of a `python` function or a `command`, with its `options`."""
    if "command" in solver:
        return program_method(solver["command"], solver["options"]), digest(solver)
    function, code = _extension(solver["python"], Path.cwd())
    return function_method(function, solver["options"]), digest([code, solver["options"]])
