# A fugitive was last seen at one of two stations. The searcher may set out from either of two others.
graph: tube
start: [Richmond, Stratford]
prior: {Baker Street: 2, King's Cross St. Pancras: 1}
pod: 0.6
motion: {stay: 0.6}
horizon: 13
