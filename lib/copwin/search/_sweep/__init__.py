from .._bounds import BOUNDS, ORDERS
from .._dfs import depth_first


def sweep(meter, threads):
    return depth_first(meter, {"dmean": BOUNDS["dmean"]}, ORDERS["td"])
