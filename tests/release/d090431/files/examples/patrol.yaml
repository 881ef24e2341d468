# Two unlike searchers: one sees the cells beside it, and one is slow to set out and must return.
graph: grid:7x7
prior: {24: 1, 26: 1}
pod: 0.5
motion: {stay: 0.6}
horizon: 8
searchers:
  - {start: 0, radius: 1, pod: 0.3}
  - {start: 40, end: 40, travel: [[40, 33, 1], [40, 39, 1]]}
