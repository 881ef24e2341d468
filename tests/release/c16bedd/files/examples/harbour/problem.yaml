# A made-up harbour, all in CSV files. A patrol looks for a skiff that the ebb carries seawards.
graph: {file: channels.csv, positions: places.csv}
start: [Lifeboat slip, Customs quay]
prior: sightings.csv
pod: visibility.csv
motion: ebb.csv
horizon: 8
