"""Executing a notebook with papermill."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

from ._exhibits import LIST_VARIABLE, declared
from ._folder import ResultsFolder
from ._pages import notebook_page
from ._runs import FORMAT_VERSION
from ._writing import read_json, replacing, write_json, write_text

_LONGEST_SOCKET_FOLDER = 60
"""The whole path of a socket must fit in about 100 bytes."""
_QUICK_EXIT = "import atexit, gc; atexit.register(gc.freeze); del atexit, gc"
"""The kernel, like a job, need not look for garbage on its way out."""


def notebook(results: ResultsFolder, name: str, source: str) -> None:
    """The job that executes a notebook, makes its page, and lists what it gives the report."""
    listing = (results.state / "notebooks" / f"{name}.saved").absolute()
    with suppress(FileNotFoundError, ValueError):  # What it saved last time may be gone from it.
        for exhibit in declared(listing).exhibits:
            for path in results.files_of(exhibit).values():
                path.unlink(missing_ok=True)
    listing.write_bytes(b"")
    os.environ[LIST_VARIABLE] = str(listing)
    # The whole path lets a reader run the executed notebook again from any folder.
    folder = str(results.folder.absolute())
    execute_notebook(Path(source), results.notebook_file(name), {"folder": folder})
    page = notebook_page(name, read_json(results.notebook_file(name)))
    write_text(results.notebook_page(name), page)
    document = {"format_version": FORMAT_VERSION, **declared(listing).as_json()}
    write_json(results.exhibits_file(name), document, indent=2)


def execute_notebook(source: Path, target: Path, parameters: dict[str, Any]) -> None:
    """Run `source` in this Python environment, and save it with its outputs as `target`."""
    has_sockets = os.name == "posix"  # On Windows the kernel listens on ports of 127.0.0.1.
    too_long = has_sockets and len(os.fsencode(gettempdir())) > _LONGEST_SOCKET_FOLDER
    with (
        TemporaryDirectory(dir="/tmp" if too_long else None) as sockets,
        replacing(target) as draft,
    ):

        class LocalKernelManager(AsyncKernelManager):
            def __init__(self, **options: Any) -> None:
                # Without kernel_dirs, a user's own "python3" kernel cannot win over this one.
                # Local sockets spare parallel jobs a race for ports.
                specs = KernelSpecManager(kernel_dirs=[])
                if has_sockets:
                    options |= {"transport": "ipc", "ip": str(Path(sockets) / "kernel")}
                super().__init__(kernel_spec_manager=specs, **options)

        executed = Path(sockets) / target.name
        papermill.execute_notebook(
            source,
            executed,
            parameters,
            kernel_name="python3",
            language="python",
            kernel_manager_class=LocalKernelManager,
            progress_bar=False,
            request_save_on_cell_execute=False,
            start_timeout=300,
            extra_arguments=[f"--IPKernelApp.exec_lines={_QUICK_EXIT}"],
        )
        draft.write_bytes(executed.read_bytes())
