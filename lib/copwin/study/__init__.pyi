from ._results import Results
from ._runs import Batch, Record, Run
from ._style import plain, use_style

__all__ = ["Batch", "Record", "Results", "Run", "plain", "use_style"]
