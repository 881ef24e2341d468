from ._config import Config as Config
from ._config import schema as schema
from ._machinery import Batch as Batch
from ._machinery import Record as Record
from ._machinery import Run as Run
from ._machinery import plain as plain
from ._machinery import use_style as use_style
from ._results import Results as Results
