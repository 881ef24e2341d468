"""When a function is forked, and what happens while a new Python starts."""

import os
import subprocess
import sys
import time
from functools import partial

import pytest
from process_harness import assert_ended, needs_fork

from copwin._processes import CannotSend, _functions, ending, start_function
from copwin._processes._tree import ProcessTree

IS_FORKED = """
from copwin._processes import start_function
sys.inherited = True
with start_function(lambda send: send([hasattr(sys, "inherited")])) as child:
    print(*next(filter(None, child.messages())))
"""


class OnLoad:
    """Calls a function in the process that unpickles it."""

    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


@pytest.fixture
def new_python(monkeypatch):
    monkeypatch.setattr(_functions, "CAN_FORK", False)


@needs_fork
@pytest.mark.parametrize(
    ("before", "forked"),
    [
        ("import numpy as np; np.ones((600, 600)) @ np.ones((600, 600))", True),
        ("import zmq; socket = zmq.Context().socket(zmq.PAIR)", True),  # as in a notebook
        ("import pyarrow", True),
        ("from threading import *; Thread(target=Event().wait, daemon=True).start()", True),
        ("from multiprocessing.pool import ThreadPool; pool = ThreadPool(2)", False),
        (
            "import ctypes; c = ctypes.CDLL(None)\n"
            "c.pthread_create(ctypes.byref(ctypes.c_void_p()), None, c.pause, None)",
            False,
        ),
    ],
)
def test_only_a_pool_of_threads_rules_out_a_fork(before, forked):
    command = [sys.executable, "-c", f"import sys\n{before}\n{IS_FORKED}"]
    output = subprocess.check_output(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "2"})
    assert output.decode().strip() == str(forked)


@pytest.mark.usefixtures("new_python")
def test_what_a_function_prints_or_loads_is_never_taken_for_a_message(capsys):
    def speak(send):
        print("é")
        os.write(1, b"from C\n")
        send({"long": "ł" * 100_000})

    with start_function(speak, needs=OnLoad(print, "loading")) as child:
        assert list(filter(None, child.messages())) == [{"long": "ł" * 100_000}]
    assert child.status == 0
    assert capsys.readouterr().err.split()[-3:] == ["é", "from", "C"]


@pytest.mark.usefixtures("new_python")
@pytest.mark.parametrize(
    ("load", "cause"),
    [(OnLoad(__import__, "missing"), "No module named 'missing'"), (OnLoad(os._exit, 7), "7")],
)
def test_a_function_that_does_not_load_is_told_why(load, cause):
    with pytest.raises(CannotSend, match=cause):
        start_function(print, needs=load)


@pytest.mark.usefixtures("new_python")
def test_memory_taken_at_once_counts_however_late_we_first_look(monkeypatch):
    def eat(send):
        held = b"x" * 200_000_000
        send([len(held)])
        time.sleep(600)

    discount = ProcessTree.discount_memory
    monkeypatch.setattr(ProcessTree, "discount_memory", lambda it: time.sleep(1) or discount(it))
    with start_function(eat) as child:
        next(filter(None, child.messages()))
        assert child.tree.exceeds(150e6)


@pytest.mark.usefixtures("new_python")
def test_a_slow_start_can_be_cancelled():
    with start_function(print, cancelled=lambda: True, needs=OnLoad(time.sleep, 600)) as child:
        assert child.running
    assert child.status


@pytest.mark.usefixtures("new_python")
def test_a_module_that_starts_its_own_function_on_import_is_refused(tmp_path, monkeypatch):
    (tmp_path / "endless.py").write_text(
        "from copwin._processes import _functions\n"
        "def work(send): pass\n"
        "_functions.CAN_FORK = False\n"
        "_functions.start_function(work)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CannotSend, match="importing its file runs it"):
        __import__("endless")


def test_a_child_of_a_child_ends_with_it():
    def hang(send):
        send([os.getpid()])
        time.sleep(600)

    def relay(function, send):
        with start_function(function) as inner:
            for message in filter(None, inner.messages()):
                send(message)

    with start_function(partial(relay, hang)) as child:
        (pid,) = next(filter(None, child.messages()))
    assert_ended(pid)


def test_a_crash_on_windows_is_named_as_its_documentation_names_it():
    assert ending(3221225477) == "exited with status 0xc0000005"
