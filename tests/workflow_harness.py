"""A private copy of the project, in which tests run the workflow and edit its source."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import yaml
from process_harness import SLOWNESS

ROOT = Path(__file__).parents[1]
# Without bytecode, each job would spend half a second on compiling copwin's source.
ENVIRONMENT = {name: os.environ[name] for name in os.environ.keys() - {"PYTHONDONTWRITEBYTECODE"}}
# Snakemake's other scheduler solves a MILP to order the jobs. The smoke study runs with that one.
OPTIONS = "--scheduler", "greedy", "--configfile", "grid.yaml"

TINY_GRID = {
    "graphs": [{"name": "ring", "graph": "ring.csv", "start": "a", "prior": {"c": 1, "d": 2}}],
    "pod": [0.5, 0.9],
    "rho": [0.6],
    "horizon": [4],
    "solvers": ["copwin", "dmean+td", "sweep"],
}
OWN_SOLVERS = """
import os, random, time

def walk(problem, *, seed, time_limit):
    rng, here, path = random.Random(seed), problem.starts[0], []
    for _ in range(problem.horizon):
        path.append(here := rng.choice(problem.neighbours(here)))
    print("walked with the seed", seed)
    return [problem.vertices[index] for index in path]

def hang(problem):
    yield [problem.vertices[problem.starts[0]]] * problem.horizon
    time.sleep(600)

def crash(problem):
    os.kill(os.getpid(), 9)
"""
WORKBENCH_GRID = {
    "pod": [0.5],
    "axes": {"start": ["a", "b"]},
    "solvers": [
        "milp",
        {"name": "walk", "python": "own.py:walk", "seeds": [1, 2]},
        {"name": "hang", "python": "own.py:hang", "budget": {"time_limit": SLOWNESS}},
        {"name": "program", "command": [sys.executable, "-c", """print('{"path": [1,2,3,3]}')"""]},
    ],
}
SMALL_STUDY_RULES = """
pipeline.add_notebook("small", title="Small", summary="One table.", reads=search_results)
"""
SMALL_NOTEBOOK = """
from copwin.study import Results
from copwin.study.search import load_search
results = Results(folder)
results.save_table(load_search(results).runs[["solver", "status"]], "n", caption="Count.")
"""


class Project:
    """A folder with the workflow, the library, a tiny grid and one quick notebook."""

    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results"

    @classmethod
    def create(cls, folder):
        for part in ("config", "lib", "workflow"):
            shutil.copytree(ROOT / part, folder / part)
        shutil.copy(ROOT / "Snakefile", folder)
        (folder / "workflow/rules/analysis.smk").write_text(SMALL_STUDY_RULES)
        (folder / "ring.csv").write_text("from,to\na,b\nb,c\nc,d\nd,e\ne,f\nf,a\n")
        (folder / "own.py").write_text(OWN_SOLVERS)
        (folder / "notebooks").mkdir()
        project = cls(folder)
        project.write_notebook(SMALL_NOTEBOOK)
        project.configure()
        return project

    def write_notebook(self, code):
        parameters = nbformat.v4.new_code_cell("folder = ''", metadata={"tags": ["parameters"]})
        notebook = nbformat.v4.new_notebook(cells=[parameters, nbformat.v4.new_code_cell(code)])
        nbformat.write(notebook, self.folder / "notebooks/small.ipynb")

    def configure(self, **changes):
        config = {"studies": ["search"], "search": TINY_GRID | changes}
        (self.folder / "grid.yaml").write_text(yaml.safe_dump(config))

    def append(self, file, text):
        with (self.folder / file).open("a", encoding="utf-8") as stream:
            stream.write(text)

    def start(self, *arguments, before=(), **variables):
        return subprocess.Popen(
            [*before, sys.executable, "-m", "snakemake", *arguments, *OPTIONS],
            cwd=self.folder,
            env=ENVIRONMENT | {"PYTHONPATH": str(self.folder / "lib")} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,
        )

    def run(self, *arguments, succeeds=True, **options):
        """Run the workflow to its end, and return all that it printed."""
        process = self.start(*arguments, **options)
        output, _ = process.communicate(timeout=900)
        assert (process.returncode == 0) == succeeds, output
        return output

    def report(self):
        return (self.results / "report.html").read_text("utf-8")

    def stored(self):
        """Each finished run, with the time at which it was made."""
        files = (self.results / "store/search").glob("*.json")
        return {(f.name, f.stat().st_mtime_ns) for f in files if ".error" not in f.name}

    def table(self, name="runs"):
        return pd.read_csv(self.results / f"{name}.csv")
