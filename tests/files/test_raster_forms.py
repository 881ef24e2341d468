"""Priors that pass for a plain raster and are something else."""

import logging

import numpy as np
import pandas as pd
import pytest

from copwin import InputError
from copwin.problem import build_problem

MAP = np.array([[0, 0.1, 0, 0.05], [0.2, 0, 0.3, 0], [0, 0.25, 0.1, 0]])
FRAME = pd.DataFrame(MAP, index=[48.3, 48.2, 48.1], columns=[-5.4, -5.3, -5.2, -5.1])
POINTS = FRAME.stack().reset_index().set_axis(["lat", "lon", "p"], axis=1)


@pytest.fixture
def read(tmp_path):
    def read(data, graph="grid:3x4", key="prior", **options):
        if isinstance(data, str):
            (tmp_path / (name := "map.csv")).write_text(data)
        else:
            np.save(tmp_path / (name := "map.npy"), data)
        usual = {"start": 0, "prior": "uniform", "pod": 1, "motion": {"stay": 1}, "horizon": 9}
        content = usual | {"graph": graph, key: {"file": name, **options}}
        return getattr(build_problem(content, base=tmp_path), key)

    return read


@pytest.mark.parametrize("key", ["prior", "pod"])
@pytest.mark.parametrize(
    ("data", "advice", "options"),
    [
        (FRAME.to_csv(), "labels: both", {"labels": "both"}),
        (FRAME.iloc[::-1, ::-1].to_csv(), "labels: both", {"labels": "both"}),
        (FRAME.to_csv(header=False), "labels: rows", {"labels": "rows"}),
        (FRAME.to_csv(index=False), "labels: columns", {"labels": "columns"}),
        (pd.DataFrame(MAP).to_csv(), "`both`", {"labels": "both"}),
        (pd.DataFrame(MAP, [*"abc"], [*"WXYZ"]).to_csv(), "labels|number", {"labels": "both"}),
        (np.column_stack([range(1, 4), MAP]), "labels: rows", {"labels": "rows"}),
        (POINTS.to_csv(index=False), "`columns`", {"columns": ["lat", "lon", "value"]}),
        (POINTS[::-1].to_numpy(), "list of points", {"columns": ["y", "x", "value"]}),
        (
            np.column_stack([*np.indices(MAP.shape).reshape(2, -1), MAP.ravel()]),
            "list of points",
            {"columns": ["row", "col", "value"]},
        ),
    ],
)
def test_the_option_that_a_refusal_names_gives_the_map(read, caplog, key, data, advice, options):
    with pytest.raises(InputError, match=advice):
        read(data, key=key)
    assert read(data, key=key, **options) == pytest.approx(MAP.ravel())
    assert not caplog.messages


@pytest.mark.parametrize("code", [9.96921e36, 1e20, -9999, -3.4028235e38])
def test_a_no_data_value_is_named_and_then_left_out(read, code):
    data = np.where(MAP, MAP, code).astype(np.float32)
    with pytest.raises(InputError, match="give `nodata: "):
        read(data)
    assert read(data, nodata=code) == pytest.approx(MAP.ravel())
    assert read(data.ravel(), nodata=code) == pytest.approx(MAP.ravel())


@pytest.mark.parametrize(
    ("data", "graph", "doubt"),
    [
        (np.where(MAP, MAP, 255), "grid:3x4", "nodata: 255"),
        (FRAME.to_csv(header=False), "grid:6x8", "labels: rows"),
        (np.random.default_rng(0).random((40, 2)), "grid:3x4", "stretched"),
    ],
)
def test_what_may_be_meant_gets_a_warning(read, caplog, data, graph, doubt):
    read(data, graph)
    assert doubt in caplog.text


@pytest.mark.parametrize(
    "data",
    [
        np.arange(12).reshape(3, 4),
        np.outer([1, 2, 3], [4, 3, 2, 1]),
        np.ones((30, 40)),
        MAP[None],
        MAP[..., None],
        "prior\n" + "\n".join(map(str, MAP.ravel())),
        *(np.random.default_rng(seed).random((9, 7)) for seed in range(3)),
    ],
)
def test_plain_rasters_pass_without_a_warning(read, caplog, data):
    assert read(data).sum() == pytest.approx(1)
    assert not caplog.messages


def test_a_trailing_separator_adds_no_column_to_a_labelled_raster(read):
    assert read(FRAME.to_csv().replace("\n", ",\n"), labels="both") == pytest.approx(MAP.ravel())


def test_columns_may_not_contradict_the_header(read):
    with pytest.raises(InputError, match="elsewhere than `columns`"):
        read(POINTS.to_csv(index=False), columns=["lon", "lat", "value"])


def test_one_value_a_line_is_in_index_order(read):
    assert read("1\n0\n3\n", "path:3").tolist() == [0.25, 0, 0.75]
    with pytest.raises(InputError, match="each of the 4 vertices"):
        read("1\n0\n3\n", "path:4")


def test_particles_are_counted_in_their_cells_if_those_can_be_known(read):
    counted = read("0 1\n2 3\n0 1\n0 1\n", columns=["row", "col"])
    assert counted[[1, 11]].tolist() == [0.75, 0.25]
    with pytest.raises(InputError, match="point 2 is at row 3"):
        read("1 1\n3 4\n", columns=["row", "col"])
    cloud = np.random.default_rng(0).normal([-5.2, 48.2], 0.05, (50, 2))
    with pytest.raises(InputError, match="list of points"):
        read(cloud)
    with pytest.raises(InputError, match="on an `area`"):
        read(cloud, columns=["lon", "lat"])


def test_one_line_says_how_a_raster_was_resampled(read, caplog, tmp_path):
    caplog.set_level(logging.INFO, "copwin")
    read(np.ones((6, 6)))
    assert caplog.messages == [
        f"read {tmp_path / 'map.npy'}: the prior, as a NumPy array; a raster of 6 x 6; "
        "stretched over the grid's 3 x 4 cells, and pooled by area"
    ]
