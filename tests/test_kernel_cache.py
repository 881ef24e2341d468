"""The cache of compiled kernels, on a toy package that each test runs in new processes."""

import os
import shutil
import subprocess
import sys
import time
from pkgutil import resolve_name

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
ANNOUNCEMENT = (
    "compiling the solver for this processor; this takes some seconds, and is done only once"
)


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
        return self.start(before).communicate()[0].replace(ANNOUNCEMENT, "").strip()


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)


def test_processes_and_copies_share_one_compilation_despite_unrelated_edits(toy):
    racers = [toy.start(), toy.start()]
    said = sorted(racer.communicate()[0].splitlines()[-1] for racer in racers)
    assert said == ["20 compiled", "20 loaded"]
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


def test_only_a_run_that_compiles_says_so(toy):
    assert toy.start().communicate()[0].splitlines() == [ANNOUNCEMENT, "20 compiled"]
    assert toy.start().communicate()[0].splitlines() == ["20 loaded"]


def test_kernels_that_are_old_or_too_many_are_evicted_but_not_those_in_use(toy):
    def age(file, days):
        os.utime(file, (time.time() - days * 86_400,) * 2)

    toy.run()
    (used,) = toy.cache.glob("copwin/kernels/*")
    age(used, 40)
    assert toy.run() == "20 loaded"
    for name, days, size in [
        ("new", 1, 1),
        ("old", 31, 1),
        ("big", 2, 1.5e8),
        ("bigger", 3, 1.6e8),
    ]:
        with used.with_name(name).open("wb") as file:
            file.truncate(int(size))
        age(used.with_name(name), days)
    toy.edit("callee", "x + 1", "x + 2")
    toy.run()
    left = {file.name for file in used.parent.iterdir()}
    assert len(left) == 4
    assert left > {used.name, "new", "big"}


def test_the_clock_stands_still_while_a_kernel_compiles(toy):
    before = """
import time
from copwin._compiling import clock
began = clock(), time.perf_counter()
run(Pair(1, 5))
print(round((clock() - began[0]) / (time.perf_counter() - began[1])))
"""
    assert toy.run(before).split() == ["0", "20", "compiled"]


@pytest.mark.skipif(os.cpu_count() == 1, reason="it takes a second core")
def test_another_process_compiles_ahead(toy):
    (toy.folder / "toy/later.py").write_text(
        "from copwin._jit import kernel\n"
        "@kernel\ndef double(x):\n    return 2 * x\n"
        "def exercise():\n    double(1)\n    open('ready', 'w').close()\n"
    )
    before = """
import os, time
from copwin._compiling import compiling_ahead
from toy.later import double, exercise
with compiling_ahead([exercise]):
    run(Pair(1, 5))
    for _ in range(1200):
        if not os.path.exists("ready"):
            time.sleep(0.1)
print(double(4), len(double.stats.cache_hits))
"""
    assert toy.run(before).split() == ["8", "1", "20", "compiled"]


def test_a_job_of_the_workflow_starts_no_other_process(toy):
    toy.environment["COPWIN_WORKFLOW_PID"] = str(os.getpid())
    before = """
import psutil, time
from copwin._compiling import compiling_ahead
with compiling_ahead([time.time]):
    run(Pair(1, 5))
    print(len(psutil.Process().children()))
"""
    assert toy.run(before).split() == ["0", "20", "compiled"]


@pytest.mark.parametrize(
    "part",
    [
        "numba.core.caching:NullCache.load_overload",
        "numba.core.caching:NullCache.save_overload",
        "numba.core.codegen:JITCodeLibrary._finalize_final_module",
        "numba.core.codegen:JITCodeLibrary._optimize_final_module",
        "numba.core.codegen:JITCodeLibrary._optimize_functions",
        "numba.core.codegen:JITCodeLibrary.get_pointer_to_function",
        "numba.core.codegen:JITCPUCodegen._pass_builder",
        "numba.core.codegen:JITCPUCodegen.magic_tuple",
        "numba.core.codegen:JITCPUCodegen.set_env",
        "numba.core.compiler:CompileResult._rebuild",
        "numba.core.compiler:CompileResult._reduce",
        "numba.core.compiler_lock:global_compiler_lock",
        "numba.core.dispatcher:Dispatcher.compile",
        "numba.core.serialize:dumps",
        "numba.core.typed_passes:NopythonRewrites",
        "numba.core.untyped_passes:InlineClosureLikes",
    ],
)
def test_numba_has_the_private_parts_that_we_use(part):
    try:
        resolve_name(part)
    except (ImportError, AttributeError):
        pytest.fail(f"this Numba has no {part}: adapt lib/copwin/_jit before you raise its limit")
