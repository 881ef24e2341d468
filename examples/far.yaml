# A target that was last seen far from the searcher's start.
graph: grid:15x15
start: 0
prior: {144: 1}
pod: 0.6
motion: {stay: 0.5}
horizon: 50
