# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# The published budgets. This needs a cluster: see docs/cluster.md.
search:
  budget:
    dfs:
      work_limit: null
      time_limit: 300
      # The thesis also allowed 5,000,000 backtracks, but always ran out of time first. These
      # solvers would meet that limit within seconds. To apply it, write 5_000_000 here.
      backtrack_limit: null
    sweep:
      work_limit: null
      time_limit: 300
      memory_limit: 2

games:
  curves:
    graphs: ["king:11x11", "grid:11x11", tunnels]
    variants:
      - classic
      - drunk
      - evasive
      - fast
      - fast-evasive
      - {name: one zombie, game: zombies}
    rounds: 25
  seeing:
    horizon: [5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25]
    work_limit: 20_000_000_000
  memory_limit: 4

pathology:
  independent:
    granularity: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20,
      21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40,
      41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60,
      80, 100, 150, 200, 300]
  dependent:
    branching: [2, 3, 4, 5, 6, 7, 8, 9, 10]
    granularity: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20,
      21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40,
      41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60]
    similarity: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]
  threshold:
    similarity: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]
    sampled_limit: 300
  puzzle:
    moves: [all]
    granularity: [2, 3, 4, 5, 7, 10, 15, 20, 30, 50]
