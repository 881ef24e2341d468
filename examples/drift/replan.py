"""Write second.yaml: twice the horizon of first.yaml, with the plan in first.json done in vain."""

import json
from pathlib import Path

import yaml

problem = yaml.safe_load(Path("first.yaml").read_text())
problem["done"] = json.loads(Path("first.json").read_text())["paths"]
problem["horizon"] *= 2
Path("second.yaml").write_text(yaml.safe_dump(problem, default_flow_style=None, sort_keys=False))
