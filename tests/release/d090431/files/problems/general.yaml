graph: king:5x5
prior: {12: 2, 18: 1}
pod: 0.4
horizon: 5
motion: {steps: [{drift: [[0, 0, 0.5], [0, 1, 0.4]]}, {stay: 0.7}], cycle: true}
visibility: [1, 1, 0.5, 0.5, 1]
reward: [5, 4, 3, 2, 1]
done: [[1], []]
searchers:
  - {start: 0, wait: false, sees: [[6, 12, 0.5]]}
  - {start: 24, end: [18, 24], radius: 1, pod: 0.2, travel: [[24, 18, 1]]}
