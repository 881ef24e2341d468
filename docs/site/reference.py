"""The reference is made from docstrings, where a page says `<!-- reference: PACKAGE -->`.

For `copwin.cli` it lists the commands, with the text of their `--help`.
"""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import typer.main
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.pycode import ModuleAnalyzer

import copwin
from copwin import cli


def _constant_text(package: str, name: str) -> str:
    """The docstring below a constant's assignment, which Python itself does not keep."""
    for file in Path(import_module(package).__path__[0]).rglob("*.py"):
        if re.search(rf"^{name}\b", file.read_text("utf-8"), re.MULTILINE):
            found = ModuleAnalyzer.for_file(file, file.stem).find_attr_docs()
            if lines := found.get(("", name)):
                return " ".join(lines)
    raise ExtensionError(f"{package}.{name} has no docstring")


def _package(package: str) -> Iterator[str]:
    module, borrowed = import_module(package), []
    yield f"```{{eval-rst}}\n.. currentmodule:: {package}\n"
    # The names that `import copwin` gives are the ones most wanted, so they come first.
    for name in sorted(module.__all__, key=lambda n: (n not in copwin.__all__, n.lower())):
        value = getattr(module, name)
        if not callable(value):
            yield f".. data:: {name}\n\n   {_constant_text(package, name)}\n"
        elif (home := value.__module__.split("._")[0]) != package:
            borrowed.append(f":py:obj:`~{home}.{name}`")
        elif inspect.isclass(value):
            yield f".. autoclass:: {name}\n   :members:\n"
        else:
            yield f".. autofunction:: {name}\n"
    if borrowed:
        yield f"`{package}` also offers {', '.join(borrowed)}."
    yield "```"


def _option(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return f"| `{parameter.metavar or parameter.name.upper()}` | {parameter.help} |"
    names = ", ".join([*parameter.opts, *parameter.secondary_opts])
    takes = "" if parameter.is_flag else f" {parameter.metavar or 'VALUE'}"
    has_default = parameter.default is not None and not parameter.is_flag
    note = " Required." if parameter.required else f" Default: {parameter.default}." * has_default
    return f"| `{names}{takes}` | {parameter.help}{note} |"


def _commands() -> Iterator[str]:
    for name, command in typer.main.get_command(cli.app).commands.items():
        text = re.sub(r"(?<![`\w])--[a-z-]+", r"`\g<0>`", inspect.cleandoc(command.help))
        yield f"\n## `copwin {name}`\n\n{text}\n"
        if command.params:
            yield "| argument | meaning |\n|---|---|"
            yield from map(_option, command.params)


def _fill(app: Sphinx, page: str, source: list[str]) -> None:
    def text(place: re.Match[str]) -> str:
        return "\n".join(_commands() if place[1] == cli.__name__ else _package(place[1]))

    source[0] = re.sub(r"^<!-- reference: (\S+) -->$", text, source[0], flags=re.MULTILINE)


def _as_restructured_text(app: Sphinx, *details: Any) -> None:
    """Our docstrings write `code` as Markdown does, and may put a plural's s after it."""
    lines = details[-1]
    lines[:] = [re.sub(r"(?<=[\s(])(`\w+`)(?=\w)", r"\1\\ ", line) for line in lines]


def _is_bare_field(app: Sphinx, owner: str, name: str, member: object, *_: Any) -> bool | None:
    """Python's own docstring for a named tuple's field says nothing. None leaves it to Sphinx."""
    return str(member.__doc__).startswith("Alias for field") or None


def setup(app: Sphinx) -> None:
    app.connect("source-read", _fill)
    app.connect("autodoc-process-docstring", _as_restructured_text)
    app.connect("autodoc-skip-member", _is_bare_field)
