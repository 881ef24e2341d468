"""Loads a user's function from their own Python file.

The file, and every module that it imports from its folder, are read once. They run from that copy,
as a package named by its hash. So the hash is of the code that really runs, no cached bytecode can
miss an edit, and two plug-ins may each have a `helpers.py`.
"""

import ast
import builtins
import sys
from collections.abc import Callable, Iterator
from hashlib import sha256
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

from copwin._errors import InputError
from copwin._files import resolve


def is_extension(name: object) -> bool:
    """Whether a name is that of a user's function, `FILE.py:FUNCTION`."""
    return isinstance(name, str) and ":" in name


def load_extension(
    reference: str, *, base: str | PathLike[str] | None = None
) -> Callable[..., Any]:
    """A user's function. Its file may import modules from its own folder.

    Args:
        reference: `"FILE.py:FUNCTION"`.
        base: The folder that a relative path starts from; by default the working folder.

    Example:
        >>> import colorsys
        >>> load_extension(f"{colorsys.__file__}:rgb_to_hsv")(1.0, 0.0, 0.0)
        (0.0, 1.0, 1.0)
    """
    return read_extension(reference, base=base)[0]


def read_extension(
    reference: str, *, base: str | PathLike[str] | None = None
) -> tuple[Callable[..., Any], str]:
    """A user's function, and a hash of its name and of all the user's code that was read for it."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py") or not name:
        raise InputError(f"{reference!r} names no function; write it as FILE.py:FUNCTION")
    path = resolve(file, Path(base or "."))
    try:
        package = _Package(path)
        module = package.load()
    except Exception as error:
        if isinstance(error, OSError) and error.filename == str(path):
            raise InputError(f"{path}: {error.strerror}") from error
        raise InputError(f"{path} fails to load: {type(error).__name__}: {error}") from error
    function = getattr(module, name, None)
    if not callable(function):
        raise InputError(f"{path} defines no function {name!r}")
    return function, f"{package.name}:{name}"


def loaded_extensions() -> list[Loader]:
    """What a new process must unpickle before it can unpickle a user's function."""
    return [finder for finder in sys.meta_path if isinstance(finder, _Package)]


class _Package(Loader):
    """A plug-in's code as it was read, and the importer that serves it."""

    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        self.modules: dict[tuple[str, ...], tuple[Path, bytes]] = {}
        self._read((), path)
        content = sorted((parts, code.splitlines()) for parts, (_, code) in self.modules.items())
        self.name = f"copwin_extension_{sha256(repr(content).encode()).hexdigest()[:32]}"

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        sys.meta_path.insert(0, self)

    def load(self) -> ModuleType:
        """Run the plug-in afresh."""
        for name in [name for name in sys.modules if name.startswith(self.name)]:
            del sys.modules[name]
        others = [finder for finder in sys.meta_path if getattr(finder, "name", "") != self.name]
        sys.meta_path[:] = [self, *others]
        return import_module(self.name)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        top, *parts = name.split(".")
        if top != self.name or not self._has(*parts):
            return None
        file, _ = self.modules.get(tuple(parts), (None, b""))
        is_package = not parts or file is None or file.name == "__init__.py"
        return ModuleSpec(name, self, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        parts = tuple(module.__name__.split(".")[1:])
        if parts in self.modules:  # Otherwise it is a folder without an __init__.py.
            file, source = self.modules[parts]
            own_builtins = vars(builtins) | {"__import__": self._import}
            vars(module).update(__file__=str(file), __builtins__=own_builtins)
            exec(compile(source, file, "exec"), vars(module))

    def _has(self, *parts: str) -> bool:
        return any(known[: len(parts)] == parts for known in self.modules)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not self._has(top):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.name}.{name}", fromlist=fromlist)
        return module if fromlist else sys.modules[f"{self.name}.{top}"]

    def _read(self, parts: tuple[str, ...], file: Path) -> None:
        source = file.read_bytes()
        self.modules[parts] = file, source
        for wanted in _imports(ast.parse(source, file), file.parent.relative_to(self.folder).parts):
            for end in range(1, len(wanted) + 1):
                stem = self.folder.joinpath(*wanted[:end])
                for candidate in stem / "__init__.py", stem.with_suffix(".py"):
                    if wanted[:end] not in self.modules and candidate.is_file():
                        self._read(wanted[:end], candidate)


def _imports(tree: ast.AST, package: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Each module that any import statement may mean, but for the standard library's."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None)
            start = package[: len(package) + 1 - level] if level else ()
            for alias in node.names:
                parts = f"{module}.{alias.name}".split(".") if module else alias.name.split(".")
                if level or parts[0] not in sys.stdlib_module_names:
                    yield (*start, *parts)
