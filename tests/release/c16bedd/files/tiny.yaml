# The config that made results.tar.xz: every study, with files and a plug-in of the user's.
search:
  graphs:
    - name: Harbour patrol
      graph: {file: examples/harbour/channels.csv, positions: examples/harbour/places.csv}
      start: Lifeboat slip
      prior: examples/harbour/sightings.csv
      pod: examples/harbour/visibility.csv
      motion: examples/harbour/ebb.csv
    - {name: tunnels, graph: tunnels, start: 0, prior: {5: 1}}
  pod: [0.6]
  rho: [0.3, 0.9]
  horizon: [5]
  solvers:
    - copwin
    - dmean
    - dmean+td
    - sweep
    - {name: reach, bound: "examples/my_bound.py:reach_bound"}

games:
  curves: {graphs: ["cycle:5"], variants: [classic, drunk], rounds: 4}
  cop_numbers:
    {graphs: ["cycle:5"], variants: [classic], probability: [0.5, 1], rounds: [1, null], max_cops: 2}
  randomness:
    families: [{name: paths, graphs: ["path:4"]}]
  census_order: 3
  seeing:
    problems: [{name: tunnels, graph: tunnels, start: 0, prior: {5: 1}, pod: 0.6, rho: 0.6}]
    horizon: [4]
  play: {graph: "grid:3x3"}

pathology:
  trees: 500
  independent: {branching: [2, 3], granularity: [2, 10]}
  dependent: {branching: [2], granularity: [2], similarity: [0, 0.8]}
  threshold: {limit: 30, similarity: [0.8], sampled_limit: 4}
  puzzle: {moves: [S E NW], granularity: [5], replicates: 2}
