"""Problem files, and the files that they name."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from copwin import InputError
from copwin.problem import referenced_files
from copwin.search import read_problem

USUAL = {
    "graph": "grid:2x3",
    "start": "0",
    "prior": "uniform",
    "pod": "0.5",
    "motion": "{stay: 0.6}",
    "horizon": "2",
}


@pytest.fixture
def read(tmp_path):
    def read(data=b"", extra="", **changes):
        for suffix in ("csv", "npy", "npz"):
            (tmp_path / f"data.{suffix}").write_bytes(
                data.encode() if isinstance(data, str) else data
            )
        lines = [f"{key}: {value}\n" for key, value in (USUAL | changes).items() if value]
        (tmp_path / "p.yaml").write_text("".join(lines) + extra, encoding="utf-8")
        return read_problem(tmp_path / "p.yaml")

    return read


def saved(save, *arguments, **options):
    stream = io.BytesIO()
    save(stream, *arguments, **options)
    return stream.getvalue()


def test_yaml_never_respells_a_name(read):
    names = ["no", "010", "8", "1e3", "1.10", "1.1", "12:30", "null", "2024-01-01", "0x1F", "1_0"]
    edges = "".join(f"\n    - [{name}, on]" for name in names)
    problem = read(
        graph=f"\n  directed: no\n  edges:{edges}", start="010", prior="{no: 1e-3, 1.10: 3e-3}"
    )
    assert set(problem.vertices) == {*names, "on"}
    assert problem.vertices[problem.starts[0]] == "010"
    assert problem.prior[[problem.index("no"), problem.index("1.10")]] == pytest.approx(
        [0.25, 0.75]
    )
    assert not problem.graph.is_directed()


def test_json(tmp_path):
    content = USUAL | {
        "start": [0, "5"],
        "pod": [0, 1e-1, 1, 1, 1, 1],
        "motion": {"transitions": [[0, 1, 0.5]]},
    }
    file = tmp_path / "p.json"
    file.write_text(json.dumps(content, indent="\t"), encoding="utf-8-sig")
    problem = read_problem(file)
    assert (problem.starts, problem.pod[1], problem.motion[0, 1]) == ((0, 5), 0.1, 0.5)
    file.write_text('{"pod": 1, "pod": 0}')
    with pytest.raises(InputError, match="duplicate key 'pod'"):
        read_problem(file)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"extra": "pod: 0.1"}, "line 7: duplicate key 'pod'"),
        ({"prior": "{1: 1, '1': 2}"}, "line 3: duplicate key '1'"),
        ({"extra": "horizn: 3"}, "unknown key 'horizn'; did you mean 'horizon'"),
        ({"horizon": None}, "horizon: this is missing"),
        ({"horizon": "2.5"}, "horizon: should be a valid integer"),
        ({"pod": "six"}, "pod: needs a number"),
        ({"prior": "{1: 0,5}"}, "prior.5: the number is missing"),
        ({"prior": "{}"}, "prior: it is empty"),
        ({"prior": "nowhere.csv"}, "prior: .*nowhere.csv: No such file"),
        ({"motion": "{stya: 1}"}, "motion: unknown key 'stya'"),
        ({"motion": "{stay: 1, transitions: []}"}, "motion: give either"),
        ({"motion": "{transitions: [[0, 1]]}"}, "motion.transitions.0: write a transition"),
        ({"graph": "{edges: [[0, 1, 2]]}"}, "graph.edges.0: write an edge"),
        ({"start": "[0"}, "line 3"),
        ({"start": "!!python/name:os.getcwd"}, "line 2: could not determine a constructor"),
        ({"start": "[" * 5000}, ".*depth"),
    ],
)
def test_mistakes_are_named_in_one_line(read, changes, message):
    with pytest.raises(InputError, match=f"p.yaml: {message}") as refusal:
        read(**changes)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    "data",
    [
        "vertex,value\n1,0.25\n5,0.75\n",
        "1,0.25\n5,0.75\n",
        "1 2.5e-1\n5 .75",
        "\ufeffLast seen, roughly;\r\n\r\nKnoten;Gewicht\r\n1;0,25\r\n;\r\n5;0,75\r\n",
        "POD,Prior,Node\n0.9,25%,1.0\n0.9,75%,5.0\n",
        'vertex,value\n1,"0,25"\n5,"0,75"\n',
        "0,1,0\n0,0,3\n",
        "A map;;\n0;0,5;NaN\n\n;0;1,5\n",
        "0,1,0,\n0,0,3,\n,,,\n",
        "0 0 1 1 0 0\n0 0 0 0 2 4\n",
        "nan,NA,\n0,1,0\nnan,nan,nan\n0,0,3\n",
    ],
)
def test_every_way_to_save_a_prior_gives_the_same_one(read, data):
    assert read(data, prior="data.csv").prior == pytest.approx([0, 0.25, 0, 0, 0, 0.75])


def test_an_empty_row_that_completes_the_grid_is_part_of_the_raster(read):
    assert read(",,\n1,,3\n", prior="data.csv").prior == pytest.approx([0, 0, 0, 0.25, 0, 0.75])


def test_rasters_from_numpy(read):
    raster = np.asfortranarray([[0, 0.25, 0], [0, 0.5, 0.25]], dtype=">f4")
    problem = read(saved(np.save, raster), prior="data.npy", pod="{file: data.npy}")
    assert problem.prior.tolist() == problem.pod.tolist() == [0, 0.25, 0, 0, 0.5, 0.25]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("vertex,value\n1,1\n1,2\n", "line 3: duplicate row for '1'"),
        ("vertex,value\n1,-1\n", "line 2: '1' has the negative value"),
        ("vertex,value\n1,1\nTotal,1\n", "line 3: the graph has no vertex 'Total'"),
        ("vertex,value\n1,0,5\n", "line 2 has 3 cells"),
        ("vertex,value\n", "it is empty"),
        ("1,oops\n2,1\n", "line 1: 'oops' is not a number"),
        ('vertex,value\n1,"1,500"\n2,700\n', "decimal or thousands"),
        ("vertex;value\n1;1.500\n2;0,5\n", "use one decimal mark"),
        ("row,col,value\n0,1,5\n", "line 1 is a header, but not a known one"),
        ("0,1,2\n0.1,0.2,0.3\n0.1,0.2,0.3\n", "seems to number the columns"),
        (",0,1,2\n0,5,5,5\n1,5,5,5\n", "seems to number the columns"),
        ("1,1,1\n1,1\n", "line 2 has 2 cells"),
        ("1,1,1\n1,-1,1\n", "row 2, column 2 has the negative value"),
        ("1,1,1,1\n,,,\n", "a whole row or column is empty"),
    ],
)
def test_a_faulty_prior_is_refused_by_line(read, data, message):
    with pytest.raises(InputError, match=f"prior: .*data.csv: .*{message}"):
        read(data, prior="data.csv")


def test_two_columns_on_a_grid_of_two_columns(read):
    with pytest.raises(InputError, match="may be a raster, or vertices and values"):
        read("0,1\n2,3\n", graph="grid:2x2", prior="data.csv")
    assert read("0.5,1\n0,1\n", graph="grid:2x2", pod="data.csv").pod.tolist() == [0.5, 1, 0, 1]


def test_motion_from_files(read):
    matrix = sparse.coo_array(([0.5, 0.25], ([0, 4], [1, 0])), shape=(6, 6))
    for data, name in [
        ("from,to,probability\n0,1,0.5\n4,0,0.25\n", "data.csv"),
        ("P;Target;Source\n0,5;1;0\n0,25;0;4\n", "{transitions: data.csv}"),
        (saved(np.savetxt, [[0, 1, 0.5], [4, 0, 0.25]]), "data.csv"),
        (saved(sparse.save_npz, matrix.tocsc()), "data.npz"),
        (saved(np.save, matrix.toarray()), "data.npy"),
    ]:
        assert np.array_equal(read(data, motion=name).motion.toarray(), matrix.toarray())
    with pytest.raises(InputError, match=r"data\.csv: the steps from vertex '4' sum to 1\.1"):
        read("4,0,0.5\n4,1,0.6\n", motion="data.csv")


class Tripwire:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_is_unpickled(read, tmp_path):
    objects = np.array([Tripwire(tmp_path / "tripped")])
    with pytest.raises(InputError, match="pickled"):
        read(saved(np.save, objects), prior="data.npy")
    with pytest.raises(InputError, match="not a matrix"):
        read(saved(np.savez, format=objects), motion="data.npz")
    assert not (tmp_path / "tripped").exists()


def test_damaged_arrays(read):
    parts = {"format": "csr", "shape": (6, 6), "data": [1.0], "indptr": [0, 1, 1, 1, 1, 1, 1]}
    with pytest.raises(InputError, match="not a matrix"):
        read(saved(np.savez, indices=[10**6], **parts), motion="data.npz")
    with pytest.raises(InputError, match="cut short"):
        read(saved(np.save, np.ones((2, 3)))[:-4], prior="data.npy")


def test_an_oversized_raster_is_refused_from_its_header(read, tmp_path):
    np.lib.format.open_memmap(tmp_path / "huge.npy", "w+", np.uint8, (10_000, 10_000))
    with pytest.raises(InputError, match=r"100,000,000 cells would take 800\.0 MB"):
        read(prior="huge.npy")


def test_referenced_files():
    content = {"graph": "g.csv", "prior": "uniform", "pod": "0.6", "motion": {"file": "m.npz"}}
    assert referenced_files(content, base="maps") == [Path("maps/g.csv"), Path("maps/m.npz")]
