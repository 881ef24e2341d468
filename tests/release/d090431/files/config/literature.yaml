# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# The instances of other papers. Add your own solver to the list, to set it beside ours.
studies: [search]

search:
  graphs: []
  problems: ["literature:*"]
  solvers:
    - {name: copwin, method: auto, budget: {work_limit: 150_000_000_000, memory_limit: 4}}
