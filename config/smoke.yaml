# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# Every rule and notebook, on a grid too small to mean anything.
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

pathology:
  trees: 2000
  independent: {branching: [2, 3, 4, 5], granularity: [2, 5, 10, 50]}
  dependent: {branching: [2, 3], granularity: [2, 5, 10], similarity: [0, 0.8]}
  threshold: {limit: 300, similarity: [0.8], sampled_limit: 10}
  puzzle: {moves: [S E NW], granularity: [5, 10], replicates: 2}
