# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# Every rule and notebook of the default study, on a grid too small to mean anything.
search:
  graphs:
    - {name: king, graph: "king:11x11", start: 0, prior: {60: 1}}
    - {name: tunnels, graph: tunnels, start: 0, prior: {5: 1}}
  pod: [0.3, 0.9]
  rho: [0.6]
  horizon: [7, 17]
  budget:
    dfs: {work_limit: 30_000_000}
    sweep: {work_limit: 200_000_000}

games:
  curves: {graphs: ["cycle:6"], rounds: 6}
  cop_numbers: {graphs: ["cycle:8"], probability: [0.5, 1], rounds: [1, null], max_cops: 2}
  randomness:
    families: [{name: paths, graphs: ["path:4", "path:8"]}]
  census_order: 4
  seeing:
    problems: [{name: tunnels, graph: tunnels, start: 0, prior: {5: 1}, pod: 0.6, rho: 0.6}]
    horizon: [3, 5]
  play: {graph: "grid:3x3"}

pathology:
  trees: 2000
  independent: {branching: [2, 3, 4, 5], granularity: [2, 5, 10, 50]}
  dependent: {branching: [2, 3], granularity: [2, 5, 10], similarity: [0, 0.8]}
  threshold: {limit: 300, similarity: [0.8], sampled_limit: 10}
  puzzle: {moves: [S E NW], granularity: [5, 10], replicates: 2}
