"""Whatever a solver writes checks, and no accident leaves a file that passes for a proof."""

import errno
import json
import signal
from pathlib import Path

import pytest
from general_oracle import mixes, variant_keys, variant_mixes
from proof_harness import CUT, read_proof
from search_oracle import roomy_problem, solved, thesis_problem

from copwin import InputError, Problem, read_problem, solve, verify_proof
from copwin.cli import main
from copwin.search._proof_file import ProofFile

FIXTURES = Path(__file__).with_name("fixtures")
SWEEP = FIXTURES / "sweep.yaml"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "plan.proof"


def checked(problem, file, **options):
    result = solve(problem, proof=file, **options)
    verdict = verify_proof(problem, file)
    assert verdict.value == pytest.approx(result.value, abs=1e-12)
    assert result.proof_bound - 1e-15 <= verdict.upper_bound <= result.proof_bound + 1e-7
    assert list(file.parent.iterdir()) == [file]
    return verdict


@pytest.mark.parametrize("count", [60, pytest.param(800, marks=pytest.mark.adversary)])
def test_a_proof_with_any_keys_gives_the_enumerated_optimum(count, file):
    cases = [
        (*solved(seed), method) for seed in range(count // 2) for method in ("sweep", "branch")
    ]
    for seed, _, problem, _, values in [*mixes(count), *variant_mixes(count)]:
        cases.append((problem, values.max(), "branch" if seed % 4 else "auto"))
    for problem, optimum, method in cases:
        if optimum >= 0:
            verdict = checked(problem, file, method=method)
            assert verdict.status == "optimal"
            assert optimum <= verdict.upper_bound <= verdict.value + 1e-7


@pytest.mark.parametrize("count", [12, pytest.param(120, marks=pytest.mark.adversary)])
@pytest.mark.parametrize("method", ["sweep", "branch"])
def test_a_stopped_solve_proves_its_plan_and_a_bound(method, count, file):
    stopped = 0
    for seed in range(count):
        problem = roomy_problem(seed)
        whole = checked(problem, file, method=method)
        assert whole.status == "optimal"
        for limit in {"node_limit": 1 + seed * 7 % 90}, {"work_limit": 2e5 * (1 + seed % 9)}:
            verdict = checked(problem, file, method=method, **limit)
            assert verdict.upper_bound >= whole.value
            stopped += verdict.status == "limit"
    assert stopped > count / 3


@pytest.mark.parametrize("options", [{}, {"threads": 3}, {"work_limit": 4e7}, {"gap": 0.02}])
def test_a_sweep_with_cuts_symmetries_and_scouts_checks(options, file):
    verdict = checked(thesis_problem("king:11x11", 0.3, 0.9, 20), file, **options)
    assert read_proof(file)[0]["symmetries"]
    assert (verdict.status == "optimal") == (not options.keys() & {"work_limit", "gap"})
    assert verdict.upper_bound <= verdict.value * (1.001 + options.get("gap", 1))


def test_the_cyclic_cuts_of_a_large_team_check(file):
    keys = {"prior": {8: 1}, "pod": 0.1, "motion": {"stay": 0.6}, "horizon": 6}
    verdict = checked(Problem("grid:3x3", searchers=[{"start": 0}] * 12, **keys), file)
    claim, states = read_proof(file)
    tables = {rule[1] for state in states[1:] for rule in state[1:] if rule[0] == CUT}
    assert (verdict.status, [len(claim["lines"][each]) for each in tables]) == ("optimal", [1024])


def test_a_proof_that_nothing_can_be_found_ends_the_solve(file):
    result = solve(thesis_problem("grid:11x11", 0.3, 0.3, 5), proof=file, work_limit=1e9)
    assert (result.status, result.value, result.work < 1e8) == ("optimal", 0, True)


def test_under_apart_two_starts_may_lead_to_one_place_under_way(file):
    problem = Problem(**variant_keys(93))
    assert checked(problem, file, method="branch").status == "optimal"


def test_a_cropped_map_checks_on_the_whole_map(file):
    keys = {"prior": {130: 1, 1500: 1}, "pod": 0.5, "motion": {"stay": 0.7}, "horizon": 10}
    verdict = checked(Problem("grid:40x40", start=210, **keys), file)
    assert verdict.status == "optimal"
    assert verdict.states > 1


def test_with_no_room_to_search_the_output_says_which_bound_the_proof_gives(file):
    keys = {"prior": "uniform", "pod": 0.5, "motion": {"stay": 0.7}, "horizon": 10}
    problem = Problem("grid:30x30", start=0, **keys)
    result = solve(problem, proof=file, memory_limit=1e-4)
    assert result.upper_bound < 0.5 < verify_proof(problem, file).upper_bound
    assert f"gives only the bound {result.proof_bound:.6f}" in result.summary()


def test_a_problem_too_large_for_the_checker_is_refused_before_it_is_solved(file):
    keys = {"start": 0, "prior": "uniform", "pod": 0.5, "motion": {"stay": 0.7}}
    problem = Problem("grid:30x30", horizon=5000, **keys)
    with pytest.raises(InputError, match="no proof of this problem could be checked"):
        solve(problem, proof=file)
    with pytest.raises(InputError, match="over 50 million entries"):
        verify_proof(problem, SWEEP.with_suffix(".proof"))


def after_writes(monkeypatch, count, action):
    write, calls = ProofFile.write, iter(range(count))

    def counted(self, block):
        write(self, block)
        if next(calls, None) is None:
            action()

    monkeypatch.setattr(ProofFile, "write", counted)


def test_ctrl_c_leaves_a_true_proof_of_a_bound(file, monkeypatch):
    after_writes(monkeypatch, 3, lambda: signal.raise_signal(signal.SIGINT))
    assert checked(read_problem(SWEEP), file).status == "limit"


def test_a_solve_that_is_torn_down_leaves_no_file(file, monkeypatch):
    def killed():
        (part, *_) = file.parent.iterdir()
        with pytest.raises(InputError, match="not a whole proof file"):
            verify_proof(read_problem(SWEEP), part)
        raise SystemExit

    after_writes(monkeypatch, 3, killed)
    with pytest.raises(SystemExit):
        solve(read_problem(SWEEP), proof=file)
    assert not list(file.parent.iterdir())


@pytest.mark.parametrize("share", [0, 0.02, 0.5, 0.97, 0.9999])
def test_a_full_disk_leaves_no_file(share, file, monkeypatch):
    problem, opened = read_problem(SWEEP), Path.open
    solve(problem, proof=file)
    room = share * file.stat().st_size
    file.unlink()

    def on_a_small_disk(path, mode="r", *others, **keywords):
        stream = opened(path, mode, *others, **keywords)
        write = stream.write

        def limited(data):
            if stream.tell() + len(data) > room:
                raise OSError(errno.ENOSPC, "No space left on device")
            return write(data)

        if path.parent == file.parent:
            stream.write = limited
        return stream

    monkeypatch.setattr(Path, "open", on_a_small_disk)
    with pytest.raises(InputError, match="the proof cannot be written: No space left"):
        solve(problem, proof=file)
    assert not list(file.parent.iterdir())


def test_a_file_that_is_cut_off_anywhere_is_no_proof(file):
    problem, whole = read_problem(SWEEP), SWEEP.with_suffix(".proof").read_bytes()
    for size in [*range(0, len(whole), len(whole) // 10), len(whole) - 1]:
        file.write_bytes(whole[:size])
        with pytest.raises(InputError, match="not a whole proof file"):
            verify_proof(problem, file)


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    return ended.value.code, *capsys.readouterr()


def test_the_commands_write_and_check_a_proof(file, capsys):
    solved = json.loads(run(capsys, "solve", SWEEP, "--proof", file, "--json")[1])
    status, printed, _ = run(capsys, "verify", SWEEP, file, "--json")
    verdict = json.loads(printed)
    assert (status, verdict["status"]) == (0, "optimal")
    assert verdict["value"] == pytest.approx(solved["value"], abs=1e-12)
    assert verdict["upper_bound"] == pytest.approx(solved["proof_bound"], abs=1e-8)
    assert f"value        {solved['value']:.9f}" in run(capsys, "verify", SWEEP, file)[1]


def test_a_proof_of_another_problem_exits_with_1_and_names_the_step(tmp_path, capsys):
    other = tmp_path / "other.yaml"
    other.write_text(SWEEP.read_text("utf-8").replace("pod: 0.4", "pod: 0.41"), "utf-8")
    status, printed, error = run(capsys, "verify", other, SWEEP.with_suffix(".proof"))
    assert (status, printed) == (1, "")
    assert "is refused at state " in error


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        (["verify", SWEEP, SWEEP], "is not a whole proof file"),
        (["verify", SWEEP, "missing.proof"], "missing.proof: No such file"),
        (["verify", SWEEP, SWEEP, "--memory-limit", "nan"], "must be a number above 0"),
        (["verify", SWEEP, SWEEP.with_suffix(".proof"), "--memory-limit", "1e-5"], "in 1e-05 GB"),
        (["solve", SWEEP, "--proof", SWEEP], "would overwrite an input"),
        (["solve", SWEEP, "--proof", "no/a.proof"], "the folder no does not exist"),
        (["solve", SWEEP, "--proof", "a.proof", "--method", "dfs"], "dfs writes no proof"),
        (["solve", SWEEP, "--proof", "a.proof", "--holdout", "0.2"], "leave out --holdout"),
    ],
)
def test_bad_input_exits_with_2(arguments, fault, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, error = run(capsys, *arguments)
    assert (status, fault in error, list(tmp_path.iterdir())) == (2, True, [])
