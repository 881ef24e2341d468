"""The `pathology` section of the config."""

from .._section import Section


class PathologyConfig(Section):
    """The pathology study."""
