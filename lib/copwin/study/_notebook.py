"""Executing a notebook with papermill."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

from ._files import replacing


def execute_notebook(source: Path, target: Path, parameters: dict[str, Any]) -> None:
    """Run `source` in this Python environment, and save it with its outputs as `target`."""
    with TemporaryDirectory() as sockets, replacing(target) as draft:

        class LocalKernelManager(AsyncKernelManager):
            def __init__(self, **options: Any) -> None:
                # Without kernel_dirs, a user's own "python3" kernel cannot win over this one.
                # Local sockets spare parallel jobs a race for ports.
                specs = KernelSpecManager(kernel_dirs=[])
                address = str(Path(sockets) / "kernel")
                super().__init__(kernel_spec_manager=specs, transport="ipc", ip=address, **options)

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
        )
        draft.write_bytes(executed.read_bytes())
