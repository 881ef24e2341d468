# Two helicopters with fuel for 9 steps each. The second has no crew until step 8.
graph: king:7x7
start: 42
end: 42
endurance: 9
searchers: [{}, {ready: 8}]
pod: 0.6
horizon: 16
prior: {24: 1}
motion: {stay: 0.7}
