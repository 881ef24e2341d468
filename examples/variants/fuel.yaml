# Two helicopters with fuel for 7 steps each. The second has no crew until step 8.
graph: king:7x7
start: 42
end: 42
endurance: 7
searchers: [{}, {ready: 8}]
pod: 0.6
horizon: 15
prior: {18: 1}
motion: {stay: 0.7}
