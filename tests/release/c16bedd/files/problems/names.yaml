# Names that YAML 1.1 would change, a list of edges, and a target that can leave the map.
graph: {edges: [[no, 010], [010, 1.10], [1.10, 12:30], [12:30, no]]}
start: [no, 010]
prior: {1.10: 3, 12:30: 1}
pod: {no: 0.2, 010: 0.4, 1.10: 0.6, 12:30: 8e-1}
motion: {transitions: [[1.10, 12:30, 0.5], [1.10, 1.10, 0.4], [12:30, no, 1], [no, no, 1]]}
horizon: 4
