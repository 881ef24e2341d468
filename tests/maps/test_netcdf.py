"""What a NetCDF variable's numbers mean: which are missing, their axis and their unit."""

from types import SimpleNamespace

import netCDF4
import numpy as np
import pytest

from copwin.maps._netcdf import axis_of, metres_in, numbers, opened


def write(file, name, stored, **attributes):
    if "n" not in file.dimensions:
        file.createDimension("n", len(stored))
    fill = attributes.pop("_FillValue", None)
    variable = file.createVariable(name, stored.dtype, "n", fill_value=fill)
    variable.set_auto_maskandscale(False)
    variable.setncatts(attributes)
    variable[:] = stored


def test_the_missing_values_are_those_that_netcdf4_masks(tmp_path):
    rng = np.random.default_rng(0)
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        for name in range(150):
            kind = rng.choice(["i1", "u1", "i2", "u2", "i4", "u4", "i8", "f4", "f8"])
            stored = np.arange(12).astype(kind)
            offers = [
                {"_FillValue": stored[3]},
                {"missing_value": stored[[5, 7][: rng.integers(1, 3)]]},
                [{"valid_range": stored[[1, 9]]}, {"valid_min": stored[2]}][rng.integers(2)],
                {"scale_factor": 0.25},
                {"add_offset": -3.0},
            ]
            chosen = {k: v for offer in offers if rng.random() < 0.4 for k, v in offer.items()}
            if kind[1] != "1" and "_FillValue" not in chosen:
                stored[-1] = netCDF4.default_fillvals[kind]
            elif kind[0] == "i" and "_FillValue" in chosen:
                stored[-1], chosen["_Unsigned"] = -2, "true"
            write(file, f"v{name}", stored, **chosen)
    with netCDF4.Dataset(tmp_path / "a.nc") as file:
        masked = {name: file[name][:].astype(float).filled(np.nan) for name in file.variables}
    with opened(tmp_path / "a.nc") as dataset:
        for name, expected in masked.items():
            np.testing.assert_allclose(numbers(dataset[name]), expected, err_msg=str(dataset[name]))


@pytest.mark.parametrize(
    ("stored", "attributes", "values"),
    [
        (np.uint8([1, 255]), {}, [1, 255]),
        (np.uint16([1, 65535]), {"valid_range": np.uint16([0, 65535])}, [1, 65535]),
        (np.int16([100, 101]), {"scale_factor": 0.01, "valid_range": [0.0, 1.0]}, [1, np.nan]),
        (np.uint8([100, 251]), {"scale_factor": 0.01, "valid_range": [0.0, 100.0]}, [1, np.nan]),
        (np.float32([1, 2]), {"missing_value": "none"}, [1, 2]),
        (np.float32([1, -99.9]), {"missing_value": -99.9}, [1, np.nan]),
        (np.float32([1, -99]), {"missing_value": "-99"}, [1, np.nan]),
        (np.float32([0.1, 0.2]), {"valid_max": 0.1}, [0.1, np.nan]),
    ],
)
def test_bytes_and_attributes_of_the_wrong_type(tmp_path, stored, attributes, values):
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        write(file, "v", stored, **attributes)
    with opened(tmp_path / "a.nc") as dataset:
        np.testing.assert_allclose(numbers(dataset["v"]), values)


@pytest.mark.parametrize(
    ("name", "attributes", "axis"),
    [
        ("i", {"units": "degreesE"}, "lon"),
        ("y", {"units": "degree_N", "axis": "Y"}, "lat"),
        ("Longitude", {"axis": "X"}, "lon"),
        ("x", {"axis": "Y"}, "y"),
        ("lat", {"standard_name": "grid_latitude"}, "y"),
        ("depth", {"units": "m"}, None),
    ],
)
def test_attributes_name_the_axis_before_the_name_does(name, attributes, axis):
    assert axis_of(SimpleNamespace(name=name, attrs=attributes)) == axis


def test_units_of_length():
    lengths = {"m": 1, "Meters": 1, "kilometres": 1e3, "KM": 1e3, "100 km": 1e5, "1e3m": 1e3}
    lengths |= {"feet": 0.3048, "US_survey_foot": 1200 / 3937, "0.3048 metre": 0.3048}
    assert {units: metres_in(units) for units in lengths} == pytest.approx(lengths)
    assert {metres_in(units) for units in (None, "", "1", "degrees", "m s-1", "? m")} == {None}
