"""Each page's examples run in order, as a reader would type them in a clone.

Of a shell block, the lines that begin with `cd`, `python` or `copwin` run. Those that start the
workflow do not, since tests/workflow covers it; a small `results/` stands in for what it writes.
A `console` block must also print what it shows, where `...` stands for any lines.
"""

import doctest
import re
import runpy
import shlex
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from manual_pages import PAGES, ROOT, blocks

from copwin import read_problem
from copwin.cli import main

pytestmark = pytest.mark.manual
LANGUAGES = "python", "sh", "console", "yaml"


def printed_by(line, capsys, monkeypatch):
    command, _, target = line.replace(".venv/bin/", "").partition(" > ")
    match shlex.split(command, comments=True):
        case ["cd", folder]:
            monkeypatch.chdir(folder)
        case ["python", script] if not script.startswith("benchmarks/"):
            runpy.run_path(script, run_name="__main__")
        case ["copwin", *arguments] if arguments[0] != "reproduce":
            with pytest.raises(SystemExit) as ended:
                main(arguments)
            assert not ended.value.code, f"{line}\n{capsys.readouterr().err}"
    output = capsys.readouterr().out
    if target:
        Path(target.split()[0]).write_text(output, encoding="utf-8")
    return output


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, *LANGUAGES)], ids=str)
def test_the_examples_of_a_page(page, folder_with_results, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(shutil.copytree(folder_with_results, tmp_path / "clone"))
    shutil.copytree(ROOT / "examples", "examples", dirs_exist_ok=True)
    names = {"__name__": "__main__"}
    for language, code in blocks(page, *LANGUAGES):
        if language == "python":
            exec(compile(code, str(page), "exec"), names)
        elif language == "sh":
            for line in code.replace("\\\n", "").splitlines():
                printed_by(line, capsys, monkeypatch)
        elif language == "console":
            for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE):
                output = printed_by(line, capsys, monkeypatch)
                flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
                assert doctest.OutputChecker().check_output(shown, output, flags), output
        elif page.name == "problems.md":  # The other pages' problems are files in examples/.
            Path("shown.yaml").write_text(code, encoding="utf-8")
            read_problem("shown.yaml")
    plt.close("all")
