"""A figure that a drawing function can return to a notebook."""

from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure


class ShownOnce(Figure):
    """A notebook shows a cell's last value, and then every figure that pyplot still holds.

    This one leaves pyplot when it is shown. In a script it stays, for `plt.show()`.
    """

    def _repr_mimebundle_(self, **_: Any) -> None:
        if "inline" in plt.get_backend():
            plt.close(self)
