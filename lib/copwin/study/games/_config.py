"""The `games` section of the config."""

from .._section import Section


class GamesConfig(Section):
    """The games study."""
