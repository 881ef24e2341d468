# Cells of 500 m and steps of two minutes make 8 knots, so the sortie lasts two and a half hours.
graph: {area: drift.nc, cell: 500, lattice: king}
motion: {tracks: drift.nc, from: 2025-06-01T08:00Z, step: 120}
horizon: 75
end: &harbour {lon: 4.72, lat: 60.32}
searchers:
  - {start: *harbour, pod: 0.8}             # a lifeboat
  - {start: *harbour, pod: 0.2, radius: 1}  # a drone, which sees more and less surely
