# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# The sweep's long budget, to prove the optima that the default leaves open.
studies: [search]

search:
  budget:
    sweep:
      work_limit: null
      time_limit: 20
      memory_limit: 2
