"""A plug-in, and the modules that it imports from its folder."""

import pytest

from copwin import InputError
from copwin.search import load_extension, read_extension

IMPORTS = {
    "import helper\ndef f(): return helper.X": "helper.py",
    "def f():\n    from helper import X\n    return X": "helper.py",
    "from . import helper\ndef f(): return helper.X": "helper.py",
    "import tools.deep\ndef f(): return tools.deep.X": "tools/deep.py",
    "import tools.deep as deep\ndef f(): return deep.X": "tools/deep.py",
    "from tools import deep\ndef f(): return deep.X": "tools/deep.py",
    "from kit import *\ndef f(): return X": "kit/inner.py",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(("plug_in", "module"), IMPORTS.items())
def test_the_hash_is_of_the_code_that_runs(tmp_path, plug_in, module):
    write(tmp_path, {"p.py": plug_in, module: "X = 1", "kit/__init__.py": "from .inner import X"})
    first, before = read_extension("p.py:f", base=tmp_path)
    write(tmp_path, {module: "X = 2"})
    second, after = read_extension("p.py:f", base=tmp_path)
    assert (first(), second()) == (1, 2)
    assert before != after
    write(tmp_path, {"unused.py": "X = 3"})
    assert read_extension("p.py:f", base=tmp_path)[1] == after


def test_a_neighbour_does_not_hide_the_standard_library(tmp_path):
    write(tmp_path, {"random.py": "import random\ndef f(): return random.Random(1).random()"})
    assert 0 < load_extension("random.py:f", base=tmp_path)() < 1


def test_a_fault_in_an_imported_module_is_named(tmp_path):
    write(tmp_path, {"p.py": "import helper", "helper.py": "def ("})
    with pytest.raises(InputError, match=r"p\.py fails to load: SyntaxError.*helper\.py"):
        load_extension("p.py:f", base=tmp_path)
