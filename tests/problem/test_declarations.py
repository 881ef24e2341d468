"""A key is declared once, and no field of the core can be overlooked."""

import inspect
from dataclasses import dataclass, fields, replace

import pytest

from copwin import InputError, Problem, read_problem
from copwin.problem import PROBLEM_KEYS, Core, Kind, Searcher, build_problem, referenced_files

KEYS = {"graph": "path:4", "prior": "uniform", "pod": 0.5, "motion": {"stay": 0.5}, "horizon": 3}


def test_the_keywords_of_problem_are_the_declared_keys():
    assert set(inspect.signature(Problem).parameters) == set(PROBLEM_KEYS)
    assert [key for key in PROBLEM_KEYS if f"\n        {key}: " not in Problem.__doc__] == []


def with_a_new_field(part, value):
    @dataclass(frozen=True, eq=False)
    class Grown(type(part)):
        novelty: object = None

    return Grown(*(getattr(part, field.name) for field in fields(part)), value)


@pytest.mark.parametrize("owner", [Core, Searcher, Kind])
@pytest.mark.parametrize(("value", "expected"), [(None, ()), (0.5, ("novelty",))])
def test_a_new_field_is_an_extension_until_it_is_explained(owner, value, expected):
    core = Problem(**KEYS, start=0).core
    (searcher,) = core.searchers
    if owner is Kind:
        searcher = replace(searcher, kind=with_a_new_field(searcher.kind, value))
    if owner is Searcher:
        searcher = with_a_new_field(searcher, value)
    core = with_a_new_field(core, value) if owner is Core else replace(core, searchers=(searcher,))
    assert core.extensions == expected


@pytest.mark.parametrize("build", [build_problem, lambda keys: Problem(**keys)])
def test_searchers_inherit_start(build):
    inherited = build(KEYS | {"start": 1, "searchers": [{}, {"start": 3}, {"radius": 1}]})
    spelled = [{"start": 1}, {"start": 3}, {"start": 1, "radius": 1}]
    assert inherited.digest == build(KEYS | {"searchers": spelled}).digest
    assert inherited.starts == (1, 3)
    with pytest.raises(InputError, match=r"searchers\.1: start: this is missing"):
        build(KEYS | {"searchers": [{"start": 3}, {}]})


def test_a_key_at_its_default_makes_no_new_kind():
    team = [{}, {"wait": True}, {"radius": 0}]
    assert len({each.kind for each in Problem(**KEYS, start=0, searchers=team).core.searchers}) == 1


def test_every_file_is_found_at_any_depth(tmp_path):
    keys = {
        "prior": {"file": "a.csv"},
        "motion": {"steps": ["b.csv", {"transitions": "c.csv"}]},
        "searchers": [{"pod": "d.csv", "sees": "e.csv", "start": "no.csv"}, {"travel": "f.csv"}],
    }
    assert [file.stem for file in referenced_files(keys, base=tmp_path)] == list("abcdef")


@pytest.mark.parametrize("build", [lambda keys: Problem(**keys), build_problem])
def test_a_key_of_the_whole_problem_is_sent_to_the_top_level(build):
    keys = {"graph": "path:3", "start": 0, "prior": "uniform", "pod": 1, "horizon": 2}
    with pytest.raises(InputError, match="'apart' for one searcher; give it at the top level"):
        build(keys | {"motion": {"stay": 1}, "searchers": [{"apart": True}, {}]})


def test_a_mode_in_a_file_may_have_no_keys(tmp_path):
    keys = KEYS | {"start": 0}
    text = "".join(f"{key}: {value}\n" for key, value in keys.items())
    (file := tmp_path / "problem.yaml").write_text(f"{text}modes:\n  a:\n  b: {{seen: 0}}\n")
    assert read_problem(file).digest == Problem(**keys, modes={"a": {}, "b": {"seen": 0}}).digest
