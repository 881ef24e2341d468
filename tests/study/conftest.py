from pathlib import Path

import pytest
from snakemake.utils import update_config

from copwin.experiment._config_files import read_config
from copwin.study._config import Config, parse_config

PRESETS = Path(__file__).parents[2] / "config"


@pytest.fixture
def configure():
    """Make a config as Snakemake does: the default, then a preset, then changes to `search`."""

    def merged(preset="config", **search):
        files = [PRESETS / "config.yaml", PRESETS / f"{preset}.yaml"]
        mapping = read_config(files, names=Config.NAME_KEYS)
        update_config(mapping, {"search": search})
        return parse_config(mapping)

    return merged
