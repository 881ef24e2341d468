# A drone that cannot hover, turns by at most 45 degrees, and must avoid three cells at first.
graph: king:9x9
start: {row: 8, col: 0}
wait: false
turn: 45
closed: [[48, 1, 6], [49, 1, 6], [39, 1, 6]]
pod: 0.6
horizon: 14
prior: {40: 1}
motion: {stay: 0.8}
