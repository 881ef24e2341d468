"""The manual's worked examples are their files, and have the values that it gives."""

import re
from pathlib import Path

import pytest
import yaml

from copwin import Problem, read_problem, solve

MANUAL = Path("docs/variants.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("file", sorted(Path("examples/variants").glob("*.yaml")), ids=str)
def test_a_worked_example_is_proved_at_the_value_in_the_manual(file):
    (section,) = [part for part in MANUAL.split("\n## ") if f"(variants-{file.stem}.png)" in part]
    keys = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", section, re.DOTALL)[0])
    assert keys == yaml.safe_load(file.read_text(encoding="utf-8"))
    result = solve(read_problem(file))
    values = [result.value]
    if keys.pop("apart", False):
        values.append(solve(Problem(**keys)).value)
    assert result.status == "optimal"
    assert all(f" {value:.3f}" in section for value in values)


def test_the_manual_of_heuristics_runs(capsys):
    text = Path("docs/heuristics.md").read_text(encoding="utf-8")
    exec(re.findall(r"```python\n(.*?)```", text, re.DOTALL)[0], {})
    greedy = solve(read_problem("examples/patrol.yaml"), method="greedy")
    assert capsys.readouterr().out.startswith(str(greedy.paths))
