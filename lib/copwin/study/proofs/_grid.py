"""The runs of the proofs study, in batches."""

from collections import defaultdict
from fnmatch import fnmatchcase

from ..._errors import InputError
from ..._messages import within
from ...experiment import Batch, Run, content_digest, slug
from ...search import METHODS
from .._readers import PROBLEM
from ..search import Instance, SearchConfig, instances
from ._config import ProofsConfig

# Few runs of a batch use all their work. One that does solves twice, and then checks.
_SECONDS_PER_RUN, _SECONDS_PER_WORK = 10, 6e-9


def _chosen(config: ProofsConfig, search: SearchConfig) -> list[Instance]:
    found = instances(search)
    for pattern in config.skip:
        if not any(fnmatchcase(instance.name, pattern) for instance in found):
            raise InputError(f"proofs.skip: no instance matches {pattern!r}")
    return [i for i in found if not any(fnmatchcase(i.name, each) for each in config.skip)]


def batches(config: ProofsConfig, search: SearchConfig) -> list[Batch]:
    """One batch for each graph and pod, and for each entry of `problems` and horizon."""
    grouped: dict[str, list[Run]] = defaultdict(list)
    sources = METHODS["auto"].sources
    for instance in _chosen(config, search):
        part = instance.name_parts.get("horizon" if instance.pattern else "pod", "all")
        labels = {"name": instance.name, "family": instance.family, **instance.cells}
        grouped[f"{slug(instance.family)}_{part}"].append(
            Run(
                function="copwin.study.proofs._jobs:prove",
                settings={"problem": instance.problem, **config.model_dump(exclude={"skip"})},
                readers={"problem": PROBLEM},
                sources=sources,
                libraries=METHODS["auto"].libraries,
                labels=labels,
            )
        )
    longest = _SECONDS_PER_WORK * config.work_limit
    return [
        Batch(
            name=name,
            runs=runs,
            seconds=longest + _SECONDS_PER_RUN * len(runs),
            memory_gb=config.memory_limit,
        )
        for name, runs in grouped.items()
    ]


def check_config(config: ProofsConfig, search: SearchConfig) -> None:
    """Build each problem, so that no job fails for a mistake."""
    if not (chosen := _chosen(config, search)):
        raise InputError("proofs.skip leaves no instance")
    for instance in chosen:
        with within(f"search ({instance.name})"):
            content_digest(PROBLEM, instance.problem)
