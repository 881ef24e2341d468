"""A program or a script written against a release keeps working."""

import json
from pathlib import Path
from pkgutil import resolve_name

import pytest
from public_surface import breaks, command_breaks, commands, describe

RELEASES = {
    file.parent.name: json.loads(file.read_text(encoding="utf-8"))
    for file in sorted(Path(__file__).parent.glob("*/surface.json"))
}
RELEASED = RELEASES["c16bedd"]
ENTRIES = [(release, name) for release in RELEASES for name in RELEASES[release]]


@pytest.mark.parametrize(("release", "name"), [entry for entry in ENTRIES if ":" in entry[1]])
def test_a_public_name_is_kept(release, name):
    package, _, attribute = name.partition(":")
    assert attribute in resolve_name(package).__all__
    assert list(breaks(RELEASES[release][name], describe(resolve_name(name)))) == []


@pytest.mark.parametrize(("release", "words"), [entry for entry in ENTRIES if ":" not in entry[1]])
def test_a_command_is_kept(release, words):
    assert list(command_breaks(RELEASES[release][words], commands()[words])) == []


@pytest.mark.parametrize(
    ("changed", "faults"),
    [
        (lambda a, b=1, new=0, *, c=2, newer=0: 0, []),
        (lambda a=0, b=None, c=2: 0, []),
        (lambda a, b=1: 0, ["lost c"]),
        (lambda a, new=0, b=1, *, c=2: 0, ["b moved"]),
        (lambda a, *, b=1, c=2: 0, ["b is now KEYWORD_ONLY"]),
        (lambda a, b=5, *, c: 0, ["b lost its default", "c lost its default"]),
        (lambda a, b=1, *, c=2, new: 0, ["requires new"]),
    ],
)
def test_only_compatible_changes_of_a_function_pass(changed, faults):
    assert list(breaks(describe(lambda a, b=1, *, c=2: 0), describe(changed))) == faults


def test_a_lost_member_or_flag_is_noticed():
    problem = describe(resolve_name("copwin:Problem"))
    del problem["members"]["prior"]
    assert list(breaks(RELEASED["copwin:Problem"], problem)) == ["lost prior"]
    solve = commands()["copwin solve"]
    del solve["options"]["--json"]
    assert list(command_breaks(RELEASED["copwin solve"], solve)) == ["lost --json"]
