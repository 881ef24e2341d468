graph: grid:3x3
start: 0
pod: 0.7
horizon: 3
motion: {tracks: tracks.csv}
