# A grid with a graph and a bound of your own. From the top of the checkout:
#   make reproduce ARGS="--configfile examples/extend.yaml"
studies: [search]

search:
  graphs:
    - name: Harbour patrol
      graph: {file: examples/harbour/channels.csv, positions: examples/harbour/places.csv}
      start: Lifeboat slip
      prior: examples/harbour/sightings.csv
    - {name: random, graph: "random-geometric:30:5:1", start: 0, prior: uniform}
  pod: [0.5, 0.8]
  rho: [0.6]
  horizon: [6, 8]
  solvers:
    - copwin
    - dmean
    - sweep
    - name: reach
      bound: examples/my_bound.py:reach_bound
      order: examples/my_bound.py:greedy_order
