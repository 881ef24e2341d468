# Cells of 100 m and steps of three minutes make 2 km/h, so the search lasts three hours.
graph:
  area: prior.tif
  cell: 100
  mask: {file: lake.geojson, strict: true}
prior: prior.tif
motion: {stay: 1}
horizon: 60
start: {lon: 10.3007, lat: 60.4097}
searchers:
  - {sweep_width: 60}   # a line of walkers
  - {sweep_width: 150}  # a dog and its handler
