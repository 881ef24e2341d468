"""What can be checked of the manual at once. `make test-docs` builds it and runs its examples."""

import importlib
import inspect
import pkgutil
import re
from functools import cached_property

import pytest
import typer.main
import yaml
from manual_pages import PAGES, ROOT, blocks, text_of

import copwin
from copwin import cli
from copwin.experiment._config_files import read_config
from copwin.problem import ProblemFile
from copwin.study._config import Config, parse_config

PACKAGES = ["copwin"] + [
    found.name
    for found in pkgutil.walk_packages(copwin.__path__, "copwin.")
    if found.ispkg and "._" not in found.name
]
YAML = [(page, code) for page in PAGES for _, code in blocks(page, "yaml")]


def test_the_written_pages_stay_short():
    assert sum(len(text_of(page).split()) for page in PAGES) < 36_000


def test_the_readme_lists_every_page_for_the_menu():
    listed = set(re.findall(r"\]\((\S+\.md)\)", text_of("README.md").split("## Manual")[1]))
    assert listed == {page.as_posix() for page in PAGES[1:]}


def test_the_reference_has_every_package():
    marks = [m for page in PAGES for m in re.findall(r"<!-- reference: (\S+) -->", text_of(page))]
    assert sorted(marks) == sorted(PACKAGES)


@pytest.mark.parametrize("package", PACKAGES)
def test_every_public_function_class_and_member_has_a_docstring(package):
    """Constants keep no docstring at run time, so the site's build checks theirs."""
    module = importlib.import_module(package)
    public = {name: value for name in module.__all__ if callable(value := getattr(module, name))}
    for name, owner in list(public.items()):
        for key, member in vars(owner).items() if inspect.isclass(owner) else ():
            is_code = inspect.isroutine(member) or isinstance(member, property | cached_property)
            if is_code and not key.startswith("_"):
                public[f"{name}.{key}"] = getattr(owner, key)
    # A dataclass or a named tuple without a docstring is given its signature as one.
    texts = {name: inspect.getdoc(value) or f"{name}(" for name, value in public.items()}
    assert [name for name, text in texts.items() if text.startswith(f"{name}(")] == []


def test_every_command_and_argument_has_help():
    commands = typer.main.get_command(cli.app).commands.values()
    assert [each.name for c in commands for each in (c, *c.params) if not each.help] == []


def test_the_signature_of_a_problem_can_be_read():
    assert max(len(str(p)) for p in inspect.signature(copwin.Problem).parameters.values()) < 60


def test_every_table_that_code_writes_has_rows():
    marked = r"<!-- table: (\S+) -->(.*?)<!-- end of table -->"
    tables = [each for page in PAGES for each in re.findall(marked, text_of(page), re.DOTALL)]
    assert tables
    assert [name for name, table in tables if table.count("\n|") < 3] == []


@pytest.mark.parametrize(("page", "code"), YAML, ids=[str(page) for page, _ in YAML])
def test_a_block_of_yaml_is_valid_as_part_of_a_problem_or_a_config(page, code, tmp_path):
    keys = yaml.safe_load(code)
    if isinstance(keys, list):
        keys = {"search": {"solvers": keys}}
    if keys.keys() <= Config.model_fields.keys():
        (file := tmp_path / "config.yaml").write_text(yaml.safe_dump(keys), encoding="utf-8")
        parse_config(read_config([ROOT / "config/config.yaml", file], names=Config.NAME_KEYS))
    else:
        ProblemFile.model_validate({"graph": "grid:3x3", "horizon": 3} | keys)


@pytest.mark.parametrize(
    ("page", "file"),
    [
        ("start", "first.yaml"),
        ("general", "patrol.yaml"),
        ("data", "harbour/problem.yaml"),
        ("workbench", "next-paper/config.yaml"),
    ],
)
def test_a_page_shows_an_example_as_it_is(page, file):
    (_, shown), *_ = blocks(f"docs/{page}.md", "yaml")
    assert yaml.safe_load(shown) == yaml.safe_load(text_of(f"examples/{file}"))
