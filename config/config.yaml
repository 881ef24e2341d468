# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# The default study. A file given with --configfile needs only the keys that it changes.
studies: [search, games, pathology]

search:
  graphs:
    - {name: king, graph: "king:11x11", start: 0, prior: {60: 1}} # G* in the thesis
    - {name: grid, graph: "grid:11x11", start: 0, prior: {60: 1}} # G+, assumed size
    - {name: hex, graph: "hex:7x7", start: 0, prior: {54: 1}} # GH, assumed size
    - {name: hex-spokes, graph: "hex-spokes:7x7", start: 0, prior: {54: 1}} # GV, assumed size
    - {name: tube, graph: tube, start: Richmond, prior: {Baker Street: 1}} # GT, assumed ends
    - {name: tunnels, graph: tunnels, start: 0, prior: {5: 1}} # a stand-in for GL
  pod: [0.3, 0.6, 0.9]
  rho: [0.3, 0.6, 0.9]
  horizon: [5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25]
  solvers: [copwin, dmean, copwin+td, dmean+td, copwin-tight, sweep]
  budget:
    dfs:
      work_limit: 150_000_000
      time_limit: null
      node_limit: null
      backtrack_limit: null
      memory_limit: 0.5
    sweep:
      work_limit: 1_500_000_000
      time_limit: null
      node_limit: null
      backtrack_limit: null
      memory_limit: 0.5
  cuts:
    bounds: [copwin, dmean]
    horizon: 17
  unbounded_horizons: [9, 13, 17]

games: {}

pathology:
  trees: 30000
  seed: 0
  model: {noise: 0.1, shallow: 1, deep: 5, tree_depth: 5, top_share: 0.5, requantise: false}
  independent:
    branching: [2, 3, 4, 5, 6, 7, 8, 9, 10]
    granularity: [2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 60, 100, 150, 200, 300]
  dependent:
    branching: [2, 3, 5, 10]
    granularity: [2, 3, 5, 7, 10, 15, 30]
    similarity: [0, 0.2, 0.4, 0.6, 0.8, 1]
  threshold: {limit: 5000, similarity: [0.4, 0.6, 0.8], sampled_limit: 40}
  puzzle:
    moves: [S E NW, N S W E, N S W E NW NE SW]
    granularity: [2, 3, 5, 7, 10, 20]
    noise: 2.5
    replicates: 8
    match_granularity: 10
