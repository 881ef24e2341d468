import numpy as np
import pytest
import rasterio

from copwin.problem import build_problem


@pytest.fixture
def pose(tmp_path):
    def pose(**keys):
        usual = {"start": 0, "prior": "uniform", "pod": 0.5, "motion": {"stay": 1}, "horizon": 50}
        content = {key: value for key, value in (usual | keys).items() if value is not None}
        return build_problem(content, base=tmp_path)

    return pose


@pytest.fixture
def save(tmp_path):
    """Write a raster whose top left corner is at (x, y), and return its name."""

    def save(values, x=5e5, y=6.65e6, size=100, crs="EPSG:32631", name="map.tif", **options):
        bands = np.asarray(values).reshape(-1, *np.shape(values)[-2:])
        profile = {
            "driver": "AAIGrid" if name.endswith(".asc") else "GTiff",
            "transform": rasterio.Affine(size, 0, x, 0, -size, y),
            "crs": crs,
            "dtype": bands.dtype,
            **dict(zip(["count", "height", "width"], bands.shape, strict=True)),
        }
        with rasterio.open(tmp_path / name, "w", **profile | options) as raster:
            raster.write(bands)
        return name

    return save
