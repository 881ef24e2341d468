# A new heuristic against three exact solvers. From the top of the checkout:
#   make reproduce ARGS="--configfile examples/next-paper/config.yaml"
studies: [search]

search:
  graphs:
    - {name: grid, graph: "grid:7x7", start: 0, prior: {16: 2, 33: 1}}
    - {name: king, graph: "king:9x9", start: 0, prior: {30: 2, 52: 1}}
  pod: [0.3, 0.8]
  rho: [0.6]
  horizon: [8, 14, 20]
  axes: {start: [0, 24]}
  solvers:
    - name: anneal
      python: examples/next-paper/anneal.py:solve
      options: {heat: 0.01}
      seeds: [1, 2, 3]
      budget: &same {time_limit: 0.75}
    - {name: sweep, budget: *same}
    - {name: DMEAN, bound: dmean, budget: *same}
    - {name: MILP, method: milp, budget: *same}
  compare: [[anneal, sweep], [anneal, DMEAN], [anneal, MILP]]
