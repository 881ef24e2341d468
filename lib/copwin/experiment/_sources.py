"""Which of copwin's files a piece of code runs, as its imports tell.

An import from a package leads to the module that defines the name, and not to the whole package.
The search stops at a module that sets `_RUN_KEYS_STOP_HERE`, because what its imports make is in a
run's key already: a problem by its content, and a solver by its own sources.
"""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
_STOP = "_RUN_KEYS_STOP_HERE"


def source_files(*parts: str) -> list[Path]:
    """These files and folders of the package, such as `"search"`, and all that they import."""
    roots = [(PACKAGE / part).resolve(strict=True) for part in parts]
    files = [file for root in roots for file in [root, *root.rglob("*")] if _is_source(file)]
    for file in files:  # It grows as imports are met.
        if file.suffix == ".py" and PACKAGE not in roots:
            files += {*_imported_by(file)}.difference(files)
    return sorted(set(files), key=Path.as_posix)


def module_source(name: str) -> list[str]:
    """The part for `source_files` that holds a module, if that is one of copwin's."""
    top, *inner = name.split(".")
    return [str(_file_of(PACKAGE.joinpath(*inner)))] if top == PACKAGE.name else []


def _is_source(path: Path) -> bool:
    is_litter = path.parent.name == "__pycache__" or path.name[0] == "." or path.name[-1] == "~"
    return path.is_file() and not is_litter


def _file_of(module: Path) -> Path:
    return module / "__init__.py" if module.is_dir() else module.with_suffix(".py")


@cache
def _imports(file: Path) -> list[tuple[str, Path, str]]:
    """Each import of copwin's code, in a function too: its new name, module and old name."""
    source = file.read_bytes()
    if f"\n{_STOP} = True".encode() in source:
        return []
    found = []
    for node in _statements(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            base = file.parents[node.level - 1] if node.level else PACKAGE.parent
            if (module := base.joinpath(*(node.module or "").split("."))).is_relative_to(PACKAGE):
                found += [(alias.asname or alias.name, module, alias.name) for alias in node.names]
    return found


def _statements(tree: ast.AST) -> list[ast.AST]:
    """All that `ast.walk` finds but for expressions, which hold no import and are most of it."""
    nodes = [tree]
    for node in nodes:
        nodes += [inner for inner in ast.iter_child_nodes(node) if not isinstance(inner, ast.expr)]
    return nodes


def _imported_by(file: Path) -> Iterator[Path]:
    for listing in file, file.with_suffix(".pyi"):  # A lazy package has its imports in a stub.
        for _, module, name in _imports(listing) if listing.exists() else ():
            yield _defining(module, name)


def _defining(module: Path, name: str) -> Path:
    """The file behind `from module import name`."""
    file = _file_of(module)
    if not module.is_dir():
        return file
    if (inner := _file_of(module / name)).exists():
        return inner
    stub = file.with_suffix(".pyi")
    for bound, origin, old_name in _imports(stub if stub.exists() else file):
        if bound == name:
            return _defining(origin, old_name)
    return file
