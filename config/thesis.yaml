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
