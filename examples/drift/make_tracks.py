"""Write drift.nc: made-up tracks of a person in the water, laid out as OpenDrift's are.

Each particle goes with a current and a turning tide, and with the wind, to the left or the right
of it as drifting bodies do. So the cloud swings, spreads and parts in two.
"""

import numpy as np
import xarray as xr

PARTICLES, HOURS, SECONDS_APART = 5000, 8, 600
LAST_SEEN_LON, LAST_SEEN_LAT = 4.55, 60.30
METRES_PER_DEGREE = 111_200

random = np.random.default_rng(0)
seconds = np.arange(0, HOURS * 3600 + 1, SECONDS_APART)


def scatter(*shape):
    return random.normal(size=shape) + 1j * random.normal(size=shape)


# Velocities in m/s and places in metres are complex numbers: east + i north.
water = 0.20j + 0.15 * np.exp(-2j * np.pi * seconds / (12.42 * 3600))
leeway = 0.04 + random.choice([-0.13, 0.13], (PARTICLES, 1)) + 0.03 * scatter(PARTICLES, 1)
eddies = 0.25 * scatter(PARTICLES, len(seconds))
moves = (water + leeway + eddies) * SECONDS_APART
places = 1000 * scatter(PARTICLES, 1) + moves.cumsum(axis=1) - moves

lat = LAST_SEEN_LAT + places.imag / METRES_PER_DEGREE
lon = LAST_SEEN_LON + places.real / METRES_PER_DEGREE / np.cos(np.radians(lat))
along = "trajectory", "time"
xr.Dataset(
    {
        "lon": (along, lon, {"standard_name": "longitude", "units": "degrees_east"}),
        "lat": (along, lat, {"standard_name": "latitude", "units": "degrees_north"}),
    },
    {"time": ("time", seconds, {"units": "seconds since 2025-06-01 06:00:00"})},
    {"featureType": "trajectory"},
).to_netcdf("drift.nc")
