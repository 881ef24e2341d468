"""The examples in the studies' docstrings run in a folder that holds a small `results/`."""

import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent


@pytest.fixture(scope="session")
def folder_with_results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    shutil.copytree(ROOT / "tests/release/c16bedd/files", folder, dirs_exist_ok=True)
    shutil.unpack_archive(ROOT / "tests/release/c16bedd/results.tar.xz", folder, filter="data")
    return folder


@pytest.fixture(autouse=True)
def _beside_results(request, monkeypatch):
    if not request.path.is_relative_to(ROOT / "lib/copwin/study"):
        yield
        return
    import matplotlib.pyplot as plt

    monkeypatch.chdir(request.getfixturevalue("folder_with_results"))
    yield
    plt.close("all")
