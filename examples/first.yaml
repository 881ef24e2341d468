graph: grid:5x5      # the cells are numbered row by row, from 0 to 24
start: 0             # the searcher begins in the top left corner
prior: {12: 1}       # the target begins in the centre
pod: 0.6             # a search of the target's cell finds it 60% of the time
motion: {stay: 0.6}  # the target stays put 60% of the time, or else steps to a neighbour
horizon: 8           # the searcher makes eight searches
