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
  axes: {} # For these two and `compare`, see docs/workbench.md.
  problems: []
  solvers: [copwin, dmean, copwin+td, dmean+td, copwin-tight, sweep]
  compare: []
  budget:
    dfs:
      work_limit: 80_000_000
      time_limit: null
      node_limit: null
      backtrack_limit: null
      memory_limit: 0.5
    sweep:
      work_limit: 3_000_000_000
      time_limit: null
      node_limit: null
      backtrack_limit: null
      memory_limit: 0.5
  cuts:
    bounds: [copwin, dmean]
    horizon: 17
  unbounded_horizons: [9, 13, 17]

games:
  curves:
    graphs: ["path:12", "cycle:12", "grid:6x6"]
    variants:
      - classic
      - drunk
      - {name: "evasive, p = 0.3", game: evasive, options: {capture_probability: 0.3}}
      - fast
      - {name: "fast-evasive, q = 0.7", game: fast-evasive, options: {survival: 0.7, zone: touch}}
      - {name: two zombies, game: zombies, options: {cops: 2}}
    rounds: 20
  cop_numbers:
    graphs: ["cycle:12", "grid:4x4", petersen]
    variants: [classic, drunk, zombies]
    probability: [0.5, 0.75, 0.9, 1]
    rounds: [1, 2, 3, 5, 10, null]
    max_cops: 4
  randomness:
    families:
      - {name: paths, graphs: ["path:4", "path:8", "path:16", "path:32", "path:64"]}
      - {name: cycles, graphs: ["cycle:4", "cycle:8", "cycle:16", "cycle:32", "cycle:48"]}
      - name: complete graphs
        graphs: ["complete:4", "complete:8", "complete:16", "complete:32", "complete:64"]
      - {name: grids, graphs: ["grid:2x2", "grid:3x3", "grid:4x4", "grid:6x6", "grid:8x8"]}
      - {name: king's graphs, graphs: ["king:2x2", "king:3x3", "king:4x4", "king:6x6", "king:8x8"]}
      - {name: hypercubes, graphs: ["hypercube:2", "hypercube:3", "hypercube:4"]}
    walk: simple
  census_order: 7
  seeing:
    problems:
      - {name: king, graph: "king:11x11", start: 0, prior: {60: 1}, pod: 0.6, rho: 0.6}
      - {name: grid, graph: "grid:11x11", start: 0, prior: {60: 1}, pod: 0.6, rho: 0.6}
      - {name: tunnels, graph: tunnels, start: 0, prior: {5: 1}, pod: 0.6, rho: 0.6}
    horizon: [3, 5, 7, 9, 11, 13, 15]
    work_limit: 1_000_000_000
  play:
    graph: "grid:6x6"
    variant: {name: two cops, game: classic, options: {cops: 2}}
    seed: 0
  memory_limit: 1

pathology:
  trees: 30000
  seed: 0
  model: {noise: 0.1, shallow: 1, deep: 5, tree_depth: 5, top_share: 0.5, requantise: false}
  independent:
    branching: [2, 3, 4, 5, 6, 7, 8, 9, 10]
    granularity: [2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 60, 100, 150, 200, 300]
  dependent:
    branching: [2, 3, 5, 10]
    granularity: [2, 3, 5, 7, 10, 20]
    similarity: [0, 0.2, 0.4, 0.6, 0.8, 1]
  threshold: {limit: 5000, similarity: [0.4, 0.6, 0.8], sampled_limit: 40}
  puzzle:
    moves: [S E NW, N S W E, N S W E NW NE SW]
    granularity: [2, 3, 5, 7, 10, 20]
    noise: 2.5
    replicates: 8
    match_granularity: 10
