"""What a program can rely on: public names, their arguments and members, commands and flags.

Run as a script, this describes the copwin that Python imports. That is how surface.json was made.
"""

import dataclasses
import dis
import importlib
import inspect
import json
import pkgutil
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise

import typer.main

import copwin
import copwin.cli

POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
VARIADIC = ("VAR_POSITIONAL", "VAR_KEYWORD")


def parameters(function):
    """Each parameter as "name kind", with " default" after it if it has one."""
    return [
        f"{p.name} {p.kind.name}" + ("" if p.default is p.empty else f" {_shown(p.default)}")
        for p in inspect.signature(function).parameters.values()
    ]


def _shown(default):
    plain = isinstance(default, str | int | float | tuple | None)
    return repr(default) if plain else "..."


def describe(value):
    if inspect.isclass(value):
        return _describe_class(value)
    if inspect.isroutine(value):
        return {"parameters": parameters(value)}
    if isinstance(value, Mapping | tuple | list):
        return {"items": list(value)}
    return {}


def _describe_class(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("copwin")]
    members = {}
    for base in reversed(ours):
        assigned = {name for part in vars(base).values() for name in _assigned(part)}
        members |= {name: {} for name in [*assigned, *inspect.get_annotations(base)]}
        for name in vars(base):
            member = getattr(cls, name, None)
            is_method = inspect.isroutine(member) and not isinstance(member, cached_property)
            members[name] = describe(member) if is_method else {}
    protocols = {"__call__", "__len__", "__iter__", "__getitem__", "__contains__", "__float__"}
    public = {n: m for n, m in sorted(members.items()) if n[0] != "_" or n in protocols}
    description = {"members": public}
    if issubclass(cls, Exception):
        description["items"] = [base.__name__ for base in cls.__mro__]
    else:
        description["parameters"] = parameters(cls)
    if dataclasses.is_dataclass(cls):
        description["items"] = [field.name for field in dataclasses.fields(cls)]
    if issubclass(cls, tuple):
        description["tuple"] = list(cls._fields)
    return description


def _assigned(method):
    """The attributes that a method sets on `self`."""
    if not inspect.isfunction(method):
        return []
    code = list(dis.get_instructions(method))
    return [
        store.argval
        for load, store in pairwise(code)
        if store.opname == "STORE_ATTR"
        and "self" in (load.argval[-1:] if isinstance(load.argval, tuple) else [load.argval])
    ]


def names():
    """Every name in the `__all__` of a public package, described."""
    found = pkgutil.walk_packages(copwin.__path__, "copwin.")
    packages = ["copwin", *(m.name for m in found if m.ispkg and "._" not in m.name)]
    modules = map(importlib.import_module, packages)
    return {f"{m.__name__}:{n}": describe(getattr(m, n)) for m in modules for n in m.__all__}


def commands(command=None, words="copwin"):
    """Every command, with its arguments in order and its options by flag."""
    command = command or typer.main.get_command(copwin.cli.app)
    arguments, options = [], {}
    for p in command.params:
        facts = {"required": p.required, "values": p.nargs, "repeats": p.multiple}
        facts["default"] = _shown(p.default)
        if p.param_type_name == "argument":
            arguments.append(facts)
        else:
            facts["values"] = 0 if p.is_flag else p.nargs
            options |= dict.fromkeys(p.opts + p.secondary_opts, facts)
    found = {words: {"arguments": arguments, "options": options}}
    for name, child in getattr(command, "commands", {}).items():
        found |= commands(child, f"{words} {name}")
    return found


def breaks(old, new):
    """How the description `new` could break a program written against `old`."""
    if "parameters" in old:
        yield from _call_breaks(old["parameters"], new.get("parameters", []))
    yield from (f"lost {item}" for item in old.get("items", []) if item not in new.get("items", []))
    if old.get("tuple", new.get("tuple")) != new.get("tuple"):
        yield "no longer unpacks as before"
    for name, member in old.get("members", {}).items():
        if name in new.get("members", {}):
            yield from (f"{name}: {fault}" for fault in breaks(member, new["members"][name]))
        else:
            yield f"lost {name}"


def _call_breaks(old, new):
    old, new = ([text.split(" ", 2) for text in side] for side in (old, new))
    now = {name: (place, kind, default) for place, (name, kind, *default) in enumerate(new)}
    kinds = {kind for _, kind, *_ in new}
    for place, (name, kind, *default) in enumerate(old):
        if kind in VARIADIC:
            if kind not in kinds:
                yield f"lost *{name}"
        elif name not in now:
            yield f"lost {name}"
        else:
            new_place, new_kind, new_default = now[name]
            if new_kind not in (kind, "POSITIONAL_OR_KEYWORD"):
                yield f"{name} is now {new_kind}"
            if kind in POSITIONAL and new_place != place:
                yield f"{name} moved"
            # None may stand in for an old default, to tell whether the caller gave a value.
            if default and new_default not in (default, ["None"]):
                yield f"{name} lost its default"
    known = {name for name, *_ in old}
    for name, kind, *default in new:
        if name not in known and kind not in VARIADIC and not default:
            yield f"requires {name}"


def command_breaks(old, new):
    """How the command `new` could break a script written against `old`."""
    before, now = ({**dict(enumerate(c["arguments"])), **c["options"]} for c in (old, new))
    for key, was in before.items():
        if key not in now:
            yield f"lost {key}"
            continue
        facts = now[key]
        if facts["values"] not in (was["values"], -1) or was["repeats"] > facts["repeats"]:
            yield f"{key} takes other values"
        if not was["required"] and facts["default"] not in (was["default"], "None"):
            yield f"{key} lost its default"
    for key, facts in now.items():
        if facts["required"] and not before.get(key, {}).get("required"):
            yield f"requires {key}"


if __name__ == "__main__":
    surface = names() | commands()
    lines = (f"{json.dumps(name)}: {json.dumps(facts)}" for name, facts in surface.items())
    print("{", ",\n".join(lines), "}", sep="\n")
