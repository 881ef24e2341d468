"""YAML and JSON, read so that nothing the user wrote is dropped or respelled.

A key given twice is refused. YAML's guesses at types are off: `no`, `010`, `1.10` and `12:30` may
all be names, so every scalar but a plain integer stays text until a model says what it is.
"""

import json
import re
from pathlib import Path
from typing import Any, ClassVar

import yaml
from yaml._yaml import CParser
from yaml.composer import Composer
from yaml.constructor import ConstructorError, SafeConstructor
from yaml.resolver import BaseResolver

from .._errors import InputError
from .._limits import MAX_YAML_BYTES, check_document_size
from ._access import read_text, reading_as
from ._models import as_place

PLAIN_INTEGER = re.compile(r"(0|-?[1-9][0-9]{0,17})\Z")


def read_document(path: str | Path) -> Any:
    """The content of a `.json` file, or of any other file as YAML."""
    path = Path(path)
    try:
        if path.suffix.lower() == ".json":
            return read_json(path)
        return _LiteralLoader(read_text(path, MAX_YAML_BYTES)).get_single_data()
    except InputError:
        raise
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        cause = " ".join(filter(None, [error.problem, error.context]))
        if "cannot start any token" in cause:
            cause += "; indent with spaces, not tabs, and quote a name that starts with a sign"
        raise InputError(f"{line}{cause}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"not readable as YAML: {str(error).splitlines()[0]}") from None


def read_json(path: Path) -> Any:
    """The content of a JSON file. A number with a point or an exponent stays text."""
    text = read_text(path)
    check_document_size(sum(map(text.count, ",[{")))
    with reading_as("not valid JSON"):
        return json.loads(text, object_pairs_hook=_unique_keys, parse_float=str)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise InputError(f"duplicate key {key!r}; keep one")
        mapping[key] = value
    return mapping


# libyaml parses, for speed. Python composes, because libyaml's composer crashes on deep nesting.
class _LiteralLoader(Composer, CParser, SafeConstructor, BaseResolver):
    yaml_implicit_resolvers: ClassVar = {  # type: ignore[misc]
        None: [
            ("tag:yaml.org,2002:int", PLAIN_INTEGER),
            ("tag:yaml.org,2002:merge", re.compile(r"<<\Z")),
        ]
    }

    def __init__(self, text: str) -> None:
        CParser.__init__(self, text)
        Composer.__init__(self)
        SafeConstructor.__init__(self)
        BaseResolver.__init__(self)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        """A key may be a place, such as `{row: 1, col: 2}`."""
        for key, _ in node.value:
            if isinstance(key, yaml.MappingNode):
                place = as_place(self.construct_mapping(key, deep=True))
                self.constructed_objects[key] = place
        mapping = super().construct_mapping(node, deep)
        keys = [key for key, _ in node.value if isinstance(key, yaml.MappingNode)]
        if len({self.constructed_objects[key] for key in keys}) < len(keys):
            problem = "a place is given twice; keep one"
            raise ConstructorError(problem=problem, problem_mark=node.start_mark)
        return mapping

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        mapping = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in mapping.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"duplicate key {key.value!r}; keep one"
                    raise ConstructorError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return mapping
