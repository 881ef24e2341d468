"""The degree of pathology, and how far to trust it.

With errors x (shallow) and y (deep) on each of n samples, p = mean(y) / mean(x): a ratio of means,
never a mean of ratios. The delta method gives SE(p) = sd(y - p x) / (mean(x) sqrt(n)).
"""

import hashlib
import math
from dataclasses import dataclass

import numpy as np

from ._checks import MAX_SEED, whole
from ._model import Floats

MIN_ERRORS = 100


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """How often the shallow and the deep search pick a wrong move.

    Attributes:
        error_shallow, error_deep: the probability of a wrong move.
        pathology: error_deep / error_shallow, above 1 if depth hurts; None if that is x / 0.
        error_shallow_se, error_deep_se, pathology_se: standard errors; 0 if nothing was sampled,
            None if there are too few samples to tell.
        reliable: False if the ratio is undefined or rests on fewer than 100 shallow errors.
        method: how the errors were found.
        samples: the trees drawn, or the puzzle's replicates; None if nothing was sampled.
        clustering: the clustering factor f, if the method finds it and it is defined.

    Example:
        >>> from copwin.pathology import Model, measure
        >>> print(measure(Model(branching=3, granularity=10)))
        shallow error  0.179808
        deep error     0.270562
        pathology      1.50472 (deeper search is worse)
        method         exact
    """

    error_shallow: float
    error_deep: float
    pathology: float | None
    error_shallow_se: float | None
    error_deep_se: float | None
    pathology_se: float | None
    reliable: bool
    method: str
    samples: int | None = None
    clustering: float | None = None

    def summary(self) -> str:
        """The estimate as a few lines of text."""
        rows = {
            "shallow error": _with_error(self.error_shallow, self.error_shallow_se),
            "deep error": _with_error(self.error_deep, self.error_deep_se),
            "pathology": f"{_with_error(self.pathology, self.pathology_se)} ({self._reading()})",
        }
        if self.clustering is not None:
            rows["clustering"] = f"{self.clustering:.4f}"
        rows["method"] = self.method + (f", n = {self.samples:,}" if self.samples else "")
        return "\n".join(f"{name:<15}{text}" for name, text in rows.items())

    def __str__(self) -> str:
        return self.summary()

    def _reading(self) -> str:
        if self.pathology is None:
            return "the shallow search never erred"
        if not self.reliable:
            return f"unreliable: fewer than {MIN_ERRORS} shallow errors"
        if self.pathology_se is None or abs(self.pathology - 1) <= 2 * self.pathology_se:
            return "too close to 1 to call"
        return "deeper search is worse" if self.pathology > 1 else "deeper search is better"


def _with_error(value: float | None, error: float | None) -> str:
    if value is None:
        return "undefined"
    return f"{value:.4g} ± {error:.2g}" if error else f"{value:.6g}"


def exact_estimate(shallow: float, deep: float) -> Estimate:
    defined = shallow > 1e-300  # nearer to underflow, no digit of the ratio is left
    return Estimate(
        error_shallow=shallow,
        error_deep=deep,
        pathology=deep / shallow if defined else None,
        error_shallow_se=0.0,
        error_deep_se=0.0,
        pathology_se=0.0 if defined else None,
        reliable=defined,
        method="exact",
    )


class Tally:
    """Running moments of paired errors, so that memory does not grow with the samples."""

    def __init__(self) -> None:
        self.samples = 0
        self._sums = np.zeros(2)
        self._products = np.zeros((2, 2))

    def add(self, errors: Floats) -> None:
        """Count a 2 x n array: the shallow errors, then the deep ones."""
        self.samples += errors.shape[1]
        self._sums += errors.sum(axis=1)
        self._products += np.einsum("in,jn->ij", errors, errors)

    def estimate(self, method: str, *, decisions_per_sample: int = 1) -> Estimate:
        shallow, deep = (self._sums / self.samples).tolist()
        ratio = deep / shallow if shallow else None
        return Estimate(
            error_shallow=shallow,
            error_deep=deep,
            pathology=ratio,
            error_shallow_se=self._standard_error(1, 0),
            error_deep_se=self._standard_error(0, 1),
            pathology_se=(
                None if ratio is None else self._standard_error(-ratio / shallow, 1 / shallow)
            ),
            reliable=bool(self._sums[0] * decisions_per_sample >= MIN_ERRORS),
            method=method,
            samples=self.samples,
        )

    def _standard_error(self, *weights: float) -> float | None:
        """That of the mean of a weighted sum of the two errors."""
        n, w = self.samples, np.array(weights)
        if n < 2:
            return None
        squares = w @ self._products @ w - (w @ self._sums) ** 2 / n
        return math.sqrt(max(squares, 0.0) / (n * (n - 1)))


def generator(seed: int, *parameters: object) -> np.random.Generator:
    """A random stream that depends on the seed and the parameters, and on nothing else."""
    key = repr((whole("seed", seed, 0, MAX_SEED), *parameters))
    return np.random.default_rng(int.from_bytes(hashlib.sha256(key.encode()).digest()))
