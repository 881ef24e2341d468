# A boat is either drifting east without power, or lying at anchor in the south.
graph: king:7x9
start: {row: 3, col: 0}
pod: 0.7
horizon: 12
modes:
  adrift:
    weight: 0.6
    prior: {10: 1}
    motion: {drift: [[0, 1, 0.6], [0, 0, 0.3], [1, 1, 0.1]]}
  anchored:
    weight: 0.4
    prior: {50: 2, 51: 1, 59: 1}
    motion: {stay: 1}
