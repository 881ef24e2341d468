"""Write prior.tif, a made-up probability map of a lost walker, as a GIS would export it."""

import numpy as np
import rasterio

PIXEL = 25  # metres
WEST, NORTH = 570_000, 6_700_000  # in UTM zone 32

south, east = (np.indices((96, 128)) + 0.5) * PIXEL
from_last_seen = np.hypot(east - 1500, south - 1250)
from_trail = np.abs(south - 500 - 150 * np.sin(east / 450))
weights = np.exp(-from_last_seen / 700) * (1 + 5 * np.exp(-((from_trail / 120) ** 2)))

with rasterio.open(
    "prior.tif",
    "w",
    driver="GTiff",
    height=weights.shape[0],
    width=weights.shape[1],
    count=1,
    dtype="float32",
    crs="EPSG:32632",
    transform=rasterio.Affine(PIXEL, 0, WEST, 0, -PIXEL, NORTH),
) as raster:
    raster.write(weights.astype(np.float32), 1)
