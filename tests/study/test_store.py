from dataclasses import replace

import pytest
from process_harness import posix_only

from copwin._processes import _functions
from copwin.experiment import Record, Run
from copwin.experiment._batch import run_batch
from copwin.experiment._store import Store
from copwin.experiment._writing import replacing
from copwin.study._readers import _built, _extension, read_problem
from copwin.study.search import batches

RUN = Run(function="builtins:dict", settings={"a": 1, "b": {0: 1, "x": 2}}, sources=("graphs",))
FILL_THE_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))"


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def keyed(*runs):
    return {run.key: run for run in runs}


def executing(*codes):
    """Runs that execute the given code, by key."""
    common = {"setup": "import os, signal", "number": 1}
    settings = (common | {"stmt": f"{code}  # {place}"} for place, code in enumerate(codes))
    return keyed(*(Run(function="timeit:timeit", settings=s, sources=()) for s in settings))


def test_a_key_ignores_labels_and_the_order_of_settings():
    assert replace(RUN, labels={"name": "x"}, settings={"b": {"x": 2, 0: 1}, "a": 1}).key == RUN.key


def test_a_key_follows_the_function_settings_source_and_files(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(name)
    others = [
        replace(RUN, function="builtins:list"),
        replace(RUN, settings={"a": 2}),
        replace(RUN, sources=("search",)),
        replace(RUN, libraries=("numpy",)),
        replace(RUN, files=(str(tmp_path / "a"),)),
        replace(RUN, files=(str(tmp_path / "b"),)),
    ]
    assert len({run.key for run in [RUN, *others]}) == 7


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("os._exit(3)", "exited with status 3"),
        ("raise SystemExit", "exited with status 0"),
        pytest.param("signal.raise_signal(signal.SIGKILL)", "signal (Killed", marks=posix_only),
    ],
)
def test_a_crash_is_stored_against_its_run_alone_and_retried(store, tmp_path_factory, code, error):
    mended = tmp_path_factory.mktemp("flag") / "mended"
    runs = executing("pass", f"if not os.path.exists({str(mended)!r}): {code}", "pass")
    run_batch(runs, store)
    assert list(map(store.has, runs)) == [True, False, True]
    first, crashed, _ = map(store.load, runs)
    assert error in crashed.error

    mended.touch()
    run_batch(runs, store)
    assert [store.load(key).error for key in runs] == [None] * 3
    assert store.load(next(iter(runs))) == first
    assert len(list(store.folder.iterdir())) == 3


@pytest.mark.parametrize(
    "code",
    [
        "raise KeyboardInterrupt",
        pytest.param("signal.raise_signal(signal.SIGTERM)", marks=posix_only),
        pytest.param(FILL_THE_DISK, marks=posix_only),
    ],
)
def test_an_interruption_or_a_failed_write_loses_only_the_run_in_progress(store, code):
    runs = executing("pass", code, "pass")
    with pytest.raises(SystemExit, match="1"):
        run_batch(runs, store)
    assert [path.name for path in store.folder.iterdir()] == [f"{next(iter(runs))}.json"]


@pytest.mark.parametrize("forks", {False, _functions.CAN_FORK})
def test_what_runs_say_reaches_the_log_however_they_are_started(store, monkeypatch, caplog, forks):
    monkeypatch.setattr(_functions, "CAN_FORK", forks)
    warn = "import logging; logging.getLogger('copwin').warning('dou\u0142t')"
    runs = executing(warn, "os._exit(3)", "import sys; print('remark', file=sys.stderr)")
    with caplog.at_level("INFO", "copwin"):
        run_batch(runs, store)
    assert list(map(store.has, runs)) == [True, False, True]
    assert [message.split()[-1] for message in caplog.messages[1:]] == ["dou\u0142t", "3", "remark"]


@pytest.mark.parametrize("remains", ["", '{"format": 1, "lab', "[]", "\0\0"])
def test_a_damaged_record_is_set_aside_and_solved_again(store, remains):
    store.save(RUN.key, Record(labels={}, settings={}, result=1))
    (store.folder / f"{RUN.key}.json").write_text(remains)
    run_batch(keyed(RUN), store)
    assert store.load(RUN.key).result["a"] == 1
    assert (store.folder / f"{RUN.key}.damaged").read_text() == remains


def test_a_new_version_of_a_library_makes_a_new_key(monkeypatch):
    before = replace(RUN, libraries=("numpy",)).key
    monkeypatch.setattr("copwin.experiment._runs._version", lambda name: "99")
    assert replace(RUN, libraries=("numpy",)).key != before


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def write_half(path):
        with replacing(path) as draft:
            draft.write_text("ne")
            raise OSError("No space left")

    (tmp_path / "file").write_text("old")
    with pytest.raises(OSError, match="No space"):
        write_half(tmp_path / "file")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("file", "other"),
    [
        ("g.csv", "from,to\n" + "".join(f"{v},{v + 1}\n" for v in range(7))),
        ("helper.py", "BOUND = 0.0"),
    ],
)
def test_a_run_is_never_stored_under_content_that_it_did_not_read(
    configure, store, tmp_path, monkeypatch, file, other
):
    monkeypatch.chdir(tmp_path)
    files = {
        "g.csv": "from,to\n0,1\n1,2\n2,3\n",
        "helper.py": "BOUND = 1.0",
        "mine.py": "import helper\ndef bound(*state): return helper.BOUND",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    graph = {"name": "g", "graph": "g.csv", "start": 0, "prior": "uniform"}
    config = configure(graphs=[graph], pod=[0.6], rho=[0.6], horizon=[4], solvers=["mine.py:bound"])
    (run,) = (run for run in batches(config.search)[0].runs if run.labels["table"] == "runs")
    planned = keyed(run)
    _extension.cache_clear()  # A job is a new process.
    _built.cache_clear()

    (tmp_path / file).write_text(other)
    run_batch(planned, store)
    assert not store.has(run.key)
    assert "has changed since the workflow started" in store.load(run.key).error

    (tmp_path / file).write_text(files[file])
    run_batch(planned, store)
    assert store.load(run.key).result["value"] == pytest.approx(0.5643, abs=5e-5)


def test_a_solver_that_edits_its_problem_leaves_the_next_run_unharmed():
    keys = {"graph": "path:3", "start": 0, "prior": "uniform", "pod": 0.5, "horizon": 2}
    keys["motion"] = {"stay": 1}
    first, before = read_problem(keys)
    first.pod[0] = 1
    second, after = read_problem(keys)
    assert (list(second.pod), after) == ([0.5] * 3, before)
