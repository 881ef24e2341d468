import resource
import signal
from dataclasses import replace

import pytest

from copwin import InputError
from copwin.study import Record, Run
from copwin.study._batch import run_batch
from copwin.study._files import replacing
from copwin.study._runs import Store

RUN = Run(function="builtins:dict", settings={"a": 1, "b": {0: 1, "x": 2}}, sources=("graphs",))
FILE_SIZES = resource.getrlimit(resource.RLIMIT_FSIZE)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def tasks(*codes):
    """Runs that execute the given code, under the keys 0, 1, ..."""
    return [
        {"key": str(key), "function": "timeit:timeit", "labels": {}}
        | {"settings": {"stmt": code, "setup": "import os, resource, signal", "number": 1}}
        for key, code in enumerate(codes)
    ]


def test_a_key_ignores_labels_and_the_order_of_settings():
    assert replace(RUN, labels={"name": "x"}, settings={"b": {"x": 2, 0: 1}, "a": 1}).key == RUN.key


def test_a_key_follows_the_function_settings_source_and_files(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(name)
    others = [
        replace(RUN, function="builtins:list"),
        replace(RUN, settings={"a": 2}),
        replace(RUN, sources=("search",)),
        replace(RUN, files=(str(tmp_path / "a"),)),
        replace(RUN, files=(str(tmp_path / "b"),)),
    ]
    assert len({run.key for run in [RUN, *others]}) == 6


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("os._exit(3)", "exited with status 3"),
        ("raise SystemExit", "exited with status 0"),
        ("signal.raise_signal(signal.SIGKILL)", "signal: Killed"),
    ],
)
def test_a_crash_is_stored_against_its_run_alone_and_retried(store, code, error):
    run_batch(tasks("pass", code, "pass"), store)
    assert [store.has(key) for key in "012"] == [True, False, True]
    assert error in store.load("1").error

    run_batch(tasks("1 / 0", "pass", "1 / 0"), store)
    assert [store.load(key).error for key in "012"] == [None] * 3
    assert len(list(store.folder.iterdir())) == 3


@pytest.mark.parametrize(
    "code",
    [
        "raise KeyboardInterrupt",
        f"signal.raise_signal({signal.SIGTERM})",
        f"resource.setrlimit(resource.RLIMIT_FSIZE, (10, {FILE_SIZES[1]}))",  # Like a full disk.
    ],
)
def test_an_interruption_or_a_failed_write_loses_only_the_run_in_progress(store, code):
    with pytest.raises(SystemExit, match="1"):
        run_batch(tasks("pass", code, "pass"), store)
    assert [path.name for path in store.folder.iterdir()] == ["0.json"]


def test_an_empty_file_is_no_result_and_a_damaged_one_is_named(store):
    store.save("key", Record(labels={}, settings={}, result=1))
    (store.folder / "key.json").write_text("")
    assert not store.has("key")
    (store.folder / "key.json").write_text('{"format": 1, "lab')
    with pytest.raises(InputError, match=r"key\.json is damaged"):
        store.load("key")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def write_half(path):
        with replacing(path) as draft:
            draft.write_text("ne")
            raise OSError("No space left")

    (tmp_path / "file").write_text("old")
    with pytest.raises(OSError, match="No space"):
        write_half(tmp_path / "file")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
