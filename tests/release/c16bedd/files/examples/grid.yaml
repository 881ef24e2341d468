# A target starts in the middle of an 11 x 11 grid and wanders. The searcher starts in a corner.
graph: grid:11x11
start: 0
prior: {60: 1}
pod: 0.6
motion: {stay: 0.6}
horizon: 17
