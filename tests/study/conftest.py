from pathlib import Path

import pytest
import yaml
from snakemake.utils import update_config

from copwin.study._config import parse_config

PRESETS = Path(__file__).parents[2] / "config"


@pytest.fixture
def configure():
    """Make a config as Snakemake does: the default, then a preset, then changes to `search`."""

    def merged(preset="config", **search):
        mapping = yaml.safe_load((PRESETS / "config.yaml").read_text(encoding="utf-8"))
        changes = yaml.safe_load((PRESETS / f"{preset}.yaml").read_text(encoding="utf-8"))
        update_config(mapping, changes)
        update_config(mapping, {"search": search})
        return parse_config(mapping)

    return merged
