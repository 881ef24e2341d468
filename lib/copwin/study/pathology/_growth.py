"""How the threshold grows with branching: least squares on log g* = a + c b, and a + c log b."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

MIN_POINTS = 4


@dataclass(frozen=True)
class Law:
    """g* = scale * exp(rate * b) if exponential, else scale * b^rate."""

    exponential: bool
    scale: float
    rate: float
    misfit: float
    """The root mean square of the residuals of log g*."""

    def __call__(self, branching: ArrayLike) -> NDArray[np.float64]:
        b = np.asarray(branching, float)
        return self.scale * np.exp(self.rate * (b if self.exponential else np.log(b)))


def fit_laws(thresholds: pd.DataFrame) -> tuple[Law, Law] | None:
    """The exponential and the power law through the exact thresholds, if there are enough."""
    exact = thresholds[thresholds["similarity"] == 0].dropna(subset="threshold")
    if len(exact) < MIN_POINTS:
        return None
    b, log_threshold = (
        exact["branching"].to_numpy(float),
        np.log(exact["threshold"].to_numpy(float)),
    )

    def fit(exponential: bool) -> Law:
        x = b if exponential else np.log(b)
        rate, offset = np.polyfit(x, log_threshold, 1)
        misfit = np.sqrt(np.mean((offset + rate * x - log_threshold) ** 2))
        return Law(exponential, float(np.exp(offset)), float(rate), float(misfit))

    return fit(True), fit(False)
