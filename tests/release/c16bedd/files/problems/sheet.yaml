# A headerless list of weighted edges, and one spreadsheet for both the prior and the pod.
graph: weighted.txt
start: 1
prior: sheet.csv
pod: sheet.csv
motion: {stay: 0.5}
horizon: 4
