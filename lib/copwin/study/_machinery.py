"""The names of `copwin.experiment` that this package offers too."""

from ..experiment import Batch, Record, Run, plain, use_style

__all__ = ["Batch", "Record", "Run", "plain", "use_style"]
