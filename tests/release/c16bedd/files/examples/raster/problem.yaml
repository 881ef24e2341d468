# A 12 x 12 probability map, pooled to a coarser grid. NaN marks a lake.
graph: king:8x8
start: 56
prior: map.csv
pod: 0.7
motion: {stay: 0.8}
horizon: 12
