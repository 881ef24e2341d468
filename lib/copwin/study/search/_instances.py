"""The instances of the grid, and their problem files."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from ..._files import resolve
from ...problem import referenced_files
from .._files import digest, slug
from .._layout import Layout
from ._config import GraphEntry, SearchConfig


@dataclass(frozen=True)
class Instance:
    """One point of the grid."""

    name: str
    problem: dict[str, Any]
    """The keys of a problem file, with paths relative to the working directory."""

    @property
    def horizon(self) -> int:
        return self.problem["horizon"]

    @property
    def coordinates(self) -> tuple[str, ...]:
        """Its graph, horizon, pod and rho, as parts of a file name."""
        pod, motion = self.problem["pod"], self.problem["motion"]
        rho = rho_of(self.problem)
        return (
            slug(self.name),
            f"T{self.horizon}",
            f"pod{pod}" if isinstance(pod, float) else f"pod-{digest(pod)[:6]}",
            f"rho{rho}" if rho is not None else f"motion-{digest(motion)[:6]}",
        )

    @property
    def file_name(self) -> str:
        graph, horizon, pod, rho = self.coordinates
        return f"{graph}_{pod}_{rho}_{horizon}.yaml"


def rho_of(problem: dict[str, Any]) -> float | None:
    """The probability of staying, if the target walks lazily with one."""
    motion = problem["motion"]
    stay = motion.get("stay") if isinstance(motion, dict) else None
    return float(stay) if isinstance(stay, int | float) else None


def instances_on(entry: GraphEntry, config: SearchConfig) -> Iterator[Instance]:
    """The instances on one graph."""
    fixed = entry.model_dump(mode="json", include={"graph", "start", "prior"})
    pods = config.pod if entry.pod is None else [entry.pod]
    motions = [{"stay": rho} for rho in config.rho] if entry.motion is None else [entry.motion]
    for pod, motion, horizon in product(pods, motions, config.horizon):
        yield Instance(entry.name, fixed | {"pod": pod, "motion": motion, "horizon": horizon})


def instances(config: SearchConfig) -> list[Instance]:
    """The whole grid, in the config's order."""
    return [instance for entry in config.graphs for instance in instances_on(entry, config)]


def instances_folder(layout: Layout) -> Path:
    """Where the problem files lie."""
    return layout.folder / "instances"


def write_instances(layout: Layout, problems: dict[str, dict[str, Any]]) -> None:
    """Replace the folder of problem files, all at once."""
    folder = instances_folder(layout)
    draft = layout.state / "instances.draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    for file_name, problem in problems.items():
        moved = {key: _seen_from(folder, key, value) for key, value in problem.items()}
        text = yaml.safe_dump(moved, sort_keys=False, default_flow_style=None, allow_unicode=True)
        (draft / file_name).write_text(text, encoding="utf-8")
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)


def _seen_from(folder: Path, key: str, value: Any) -> Any:
    """A problem's value, with any path in it made relative to `folder`."""
    files = referenced_files({key: value})

    def moved(part: Any) -> Any:
        if isinstance(part, str) and resolve(part, None) in files:
            return os.path.relpath(resolve(part, None).resolve(), folder.resolve())
        return part

    return (
        {k: moved(part) for k, part in value.items()} if isinstance(value, dict) else moved(value)
    )
