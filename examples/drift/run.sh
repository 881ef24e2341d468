#!/bin/sh
# The worked example of docs/drift.md. It remakes the two pictures and the figures quoted there.
set -e
cd "$(dirname "$0")"
python make_tracks.py
copwin solve first.yaml --holdout 0.2 --work-limit 3e9 --json > first.json
copwin score first.yaml --plan first.json --gpx first.gpx --plot first.png --remaining first.tif
python replan.py
copwin solve second.yaml --holdout 0.2 --work-limit 3e9 --gpx second.gpx --plot second.png
