"""The cache of compiled kernels, on a toy package that each test runs in new processes."""

import os
import shutil
import subprocess
import sys

import pytest

MODULES = {
    "__init__": "",
    "reader": "SCALE = 10\nUNUSED = 1\n",
    "shapes": "from collections import namedtuple\nPair = namedtuple('Pair', 'a b')\n",
    "callee": "from copwin._jit import subroutine\n@subroutine\ndef step(x):\n    return x + 1\n",
    "main": """
from copwin._jit import kernel
from .callee import step
from .reader import SCALE, UNUSED
@kernel
def run(pair):
    return SCALE * step(pair.a)
""",
}
PROGRAM = """
from toy.main import run
from toy.shapes import Pair
{before}
print(run(Pair(1, 5)), "loaded" if run.stats.cache_hits else "compiled")
"""


class Toy:
    def __init__(self, folder):
        self.folder, self.cache = folder / "first", folder / "cache"
        self.environment = os.environ | {"NUMBA_CACHE_DIR": str(self.cache)}
        (self.folder / "toy").mkdir(parents=True)
        for name, source in MODULES.items():
            (self.folder / f"toy/{name}.py").write_text(source)

    def edit(self, name, old, new):
        file = self.folder / f"toy/{name}.py"
        file.write_text(file.read_text().replace(old, new))

    def start(self, before=""):
        command = [sys.executable, "-B", "-c", PROGRAM.format(before=before)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes)

    def run(self, before=""):
        return self.start(before).communicate()[0].strip()


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)


def test_processes_and_copies_share_one_compilation_despite_unrelated_edits(toy):
    racers = [toy.start(), toy.start()]
    assert [racer.communicate()[0].split()[0] for racer in racers] == ["20", "20"]
    toy.folder = shutil.copytree(toy.folder, toy.folder.with_name("second"))
    toy.edit("reader", "UNUSED = 1", "UNUSED = 2")
    assert toy.run() == "20 loaded"
    assert len(list(toy.cache.glob("copwin/kernels/*"))) == 1


def test_an_edit_to_a_callee_a_constant_or_a_field_takes_effect(toy):
    assert toy.run() == "20 compiled"
    toy.edit("callee", "x + 1", "x + 2")
    assert toy.run() == "30 compiled"
    toy.edit("reader", "SCALE = 10", "SCALE = 20")
    assert toy.run() == "60 compiled"
    toy.edit("shapes", "a b", "b a")
    assert toy.run() == "140 compiled"


def test_an_edit_after_the_import_does_not_get_the_old_code(toy):
    edited = MODULES["callee"].replace("x + 1", "x + 2")
    assert toy.run(f"open('toy/callee.py', 'w').write({edited!r})") == "20 compiled"
    assert toy.run() == "30 compiled"


def test_another_processor_gets_its_own_compilation(toy):
    toy.run()
    toy.environment["NUMBA_CPU_NAME"] = "generic"
    assert toy.run() == "20 compiled"


def test_an_empty_or_damaged_file_heals(toy):
    toy.run()
    (file,) = toy.cache.glob("copwin/kernels/*")
    whole = file.read_bytes()
    for damaged in b"", whole[:500] + bytes(b ^ 1 for b in whole[500:510]) + whole[510:]:
        file.write_bytes(damaged)
        assert toy.run() == "20 compiled"
    assert toy.run() == "20 loaded"


def test_with_nowhere_to_write_kernels_still_run(toy):
    toy.cache.write_text("A file: not even root can make a folder in it.")
    toy.environment |= {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": "", "HOME": str(toy.cache)}
    output = toy.run()
    assert output.endswith("20 compiled")
    assert output.count("set NUMBA_CACHE_DIR") == 1
