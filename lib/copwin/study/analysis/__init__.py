"""The exhibits of `copwin.study.compare` and `copwin.study.thesis`, under one name."""

from ...experiment import Table
from .. import compare, thesis
from ..compare import *  # noqa: F403
from ..thesis import *  # noqa: F403

__all__ = ["Table"]
__all__ += compare.__all__
__all__ += thesis.__all__
