# A target that walks in the open, and now and then lies still under cover.
graph: grid:7x7
start: 0
pod: 0.6
horizon: 10
prior: {24: 1}
modes:
  open: {motion: {stay: 0.5}, switch: {hidden: 0.2}}
  hidden: {motion: {stay: 1}, switch: {open: 0.3}, seen: 0, weight: 0}
searchers:
  - {}
  - {pod: 0.4, seen: {hidden: 1}} # a thermal camera, which cover does not stop
