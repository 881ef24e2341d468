graph: {area: drift.nc, cell: 500, lattice: king}
motion: {tracks: drift.nc, from: 2025-06-01T08:00Z, step: 600}
start: {lon: 4.56, lat: 60.32}
pod: 0.8
horizon: 6
