from ._config import ProofsConfig as ProofsConfig
from ._grid import batches as batches
from ._grid import check_config as check_config
from ._jobs import warm_up as warm_up
from ._results import findings as findings
from ._results import load_proofs as load_proofs
from ._results import summary as summary
