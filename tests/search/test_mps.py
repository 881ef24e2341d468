"""The exported MILP, solved by four engines and compared with enumeration."""

import re
import subprocess
import sys
from shutil import which

import highspy
import pyscipopt
import pytest
from general_oracle import mixes

from copwin.cli import main
from copwin.search import write_mps


def by_highs(file):
    highs = highspy.Highs()
    highs.silent()
    highs.readModel(str(file))
    highs.setOptionValue("mip_rel_gap", 0)
    highs.run()
    assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return highs.getObjectiveValue()


def by_scip(file):
    model = pyscipopt.Model()
    model.hideOutput()
    model.readProblem(str(file))
    model.optimize()
    assert model.getStatus() == "optimal"
    return model.getObjVal()


def output_of(program, *arguments):
    if not which(program):
        pytest.skip(f"needs {program}")
    return subprocess.run([program, *arguments], capture_output=True, text=True, check=True).stdout


def by_cbc(file):
    output_of("cbc", file, "solve", "solution", solution := file.with_suffix(".cbc"))
    return float(re.match(r"Optimal - objective value (\S+)", solution.read_text())[1])


def by_glpk(file):
    output_of("glpsol", "--freemps", file, "--output", solution := file.with_suffix(".glpk"))
    return float(re.search(r"INTEGER OPTIMAL\nObjective: +\S+ = (\S+)", solution.read_text())[1])


@pytest.mark.parametrize("engine", [by_highs, by_scip, by_cbc, by_glpk])
def test_every_engine_finds_minus_the_optimum(engine, tmp_path):
    for seed, _, problem, _, values in mixes(40):
        write_mps(problem, file := tmp_path / f"{seed}.mps", minimize=True)
        assert -engine(file) == pytest.approx(values.max(), abs=1e-5), seed


@pytest.mark.parametrize(("flags", "sign"), [([], 1), (["--minimize"], -1)])
def test_the_command_warns_of_the_form_that_some_engines_misread(flags, sign, tmp_path, capsys):
    problem, file = tmp_path / "problem.yaml", tmp_path / "model.mps"
    problem.write_text(
        "{graph: 'path:3', start: 0, prior: {1: 1}, pod: 0.5, motion: {stay: 1}, horizon: 2}"
    )
    with pytest.raises(SystemExit, match="0"):
        main(["export", str(problem), str(file), *flags])
    assert ("add --minimize" in capsys.readouterr().err) == (not flags)
    assert by_highs(file) == pytest.approx(sign * 0.75)


def test_only_the_milp_can_be_minimized(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["export", "examples/patrol.yaml", str(tmp_path / "problem.json"), "--minimize"])
    assert "only to a .mps file" in capsys.readouterr().err


def test_the_milp_runs_after_a_user_has_run_highs_with_threads(tmp_path):
    script = """if True:
    import copwin, highspy
    keys = {"start": 0, "prior": {1: 1}, "pod": 0.5, "motion": {"stay": 1}, "horizon": 2}
    problem = copwin.Problem("path:3", **keys)
    copwin.search.write_mps(problem, "model.mps")
    highs = highspy.Highs()
    highs.silent(), highs.setOptionValue("threads", 4), highs.readModel("model.mps"), highs.run()
    result = copwin.solve(problem, method="milp", time_limit=60)
    print(result.status, result.value)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.stdout.split() == [b"optimal", b"0.75"], done.stderr
