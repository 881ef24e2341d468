"""Reading a config from its files and from `--config`, with names as they were written.

Snakemake reads YAML 1.1, in which the vertex `010` is 8, `1_1` is 11 and `1.10` is 1.1. So we read
the same text again, and guess no type for a key or for a name.
"""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import yaml
from snakemake.utils import update_config

from .._errors import InputError
from .._files import PLAIN_INTEGER, read_document, read_text
from .._messages import within

_TAG = "tag:yaml.org,2002:"


class _Loader(yaml.CSafeLoader):
    """YAML 1.1, in which JSON's `1e-6` is a number too."""


_Loader.add_implicit_resolver(f"{_TAG}float", re.compile(r"-?\d+(\.\d*)?[eE][-+]?\d+\Z"), None)


def read_config(
    files: Iterable[str | Path], assignments: Iterable[str] = (), *, names: Collection[str] = ()
) -> dict[str, Any]:
    """The files and then each `KEY=VALUE`, merged.

    `names` has the keys whose values are names, and as `KEY[]` those for which only a list's are.
    Nothing inside a `KEY!` is a name.
    """
    config: dict[str, Any] = {}
    for file in files:
        with within(file):
            read_document(file)  # It refuses a repeated key, and says where the syntax is wrong.
            update_config(config, _parsed(read_text(Path(file)), names))
    for assignment in assignments:
        key, _, text = assignment.partition("=")
        with within(f"--config {key}"):
            update_config(config, {key: _parsed(text, names)})
    return config


def _parsed(text: str, names: Collection[str]) -> Any:
    loader = _Loader(text)
    try:
        root = loader.get_single_node()
        return root and loader.construct_document(_as_written(root, names, is_name=False))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"not readable as YAML: {' '.join(str(error).split())}") from None


def _as_written(node: yaml.Node, names: Collection[str], *, is_name: bool) -> yaml.Node:
    """A copy, since an alias may be a name in one place and a number in another."""
    if isinstance(node, yaml.SequenceNode):
        items = [_as_written(item, names, is_name=is_name) for item in node.value]
        return yaml.SequenceNode(node.tag, items)
    if isinstance(node, yaml.MappingNode):
        pairs = [
            (
                _as_written(key, names, is_name=True),
                value
                if f"{key.value}!" in names
                else _as_written(value, names, is_name=_holds_names(str(key.value), value, names)),
            )
            for key, value in node.value
        ]
        return yaml.MappingNode(node.tag, pairs)
    return yaml.ScalarNode(f"{_TAG}str", node.value) if is_name and _is_respelled(node) else node


def _holds_names(key: str, value: yaml.Node, names: Collection[str]) -> bool:
    return (f"{key}[]" in names and isinstance(value, yaml.SequenceNode)) or key in names


def _is_respelled(scalar: yaml.Node) -> bool:
    """Whether the value that YAML makes of a scalar would print as other text."""
    if scalar.tag == f"{_TAG}float" and re.fullmatch(r"-?\d+\.\d+", scalar.value):
        return str(float(scalar.value)) != scalar.value
    return scalar.tag != f"{_TAG}merge" and not PLAIN_INTEGER.match(scalar.value)
