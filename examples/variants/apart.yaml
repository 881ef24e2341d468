# Three drones that may never share a cell or pass through each other.
graph: grid:5x5
start: 2
searchers: [{}, {}, {}]
apart: true
pod: 0.3
horizon: 6
prior: {17: 1}
motion: {stay: 0.9}
