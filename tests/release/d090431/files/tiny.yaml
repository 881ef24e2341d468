# The config that made results.tar.xz: teams, a map, an axis and seeds.
studies: [search]

search:
  graphs:
    - {name: grid, graph: "grid:3x3", start: 0, prior: {4: 1, 8: 1}}
  pod: [0.6]
  rho: [0.6]
  horizon: [4]
  axes: {radius: [null, 1]}
  problems: [problems/general.yaml, problems/tracks.yaml, problems/area.yaml]
  solvers:
    - {name: auto, budget: {work_limit: 1_000_000_000}}
    - {name: milp, budget: {time_limit: 60}}
    - {name: sweep, budget: {work_limit: 1_000_000_000}}
    - {name: random, seeds: [1, 2], budget: {work_limit: 1_000_000_000}}
  compare: [[auto, random]]
