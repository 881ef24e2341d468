graph: {area: prior.tif, cell: 200, mask: land.tif}
prior: prior.tif
start: {lon: 9.001, lat: 45.1528}
pod: 0.6
motion: {stay: 0.8}
horizon: 6
