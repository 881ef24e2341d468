"""A verdict on each claim of the paper, computed from the runs.

Every measurement is an interval. Those of the ratios are widened by Bonferroni's rule, so that all
hold together with probability 0.95, and a larger grid does not find more exceptions by chance. A
claim that something rises with a parameter is tested on every two cells that differ in it alone.
The pair agrees or disagrees if its intervals are apart, and is undecided if they overlap. Ratios
that rest on too few errors take no part.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ...experiment import Finding
from ._growth import MIN_POINTS, fit_laws
from ._results import Study

_RISK = 0.05
_ROUNDING = 1e-9
_CLOSE_FACTOR = 1.5
_SYMBOLS = {"branching": "b", "granularity": "g", "similarity": "s"}
_PUZZLE_CURVE = ["moves", "heuristic"]


@dataclass(frozen=True)
class Comparisons:
    """The comparisons for and against one claim."""

    agree: int = 0
    undecided: int = 0
    disagree: int = 0
    evidence: str = ""

    @classmethod
    def of(cls, signs: pd.Series, evidence: str = "") -> "Comparisons":
        """From comparisons that are positive if they agree and negative if they disagree."""
        counts = (signs > 0).sum(), (signs == 0).sum(), (signs < 0).sum()
        return cls(int(counts[0]), int(counts[1]), int(counts[2]), evidence)

    @property
    def verdict(self) -> str:
        if not self.agree + self.disagree:
            return "undecided" if self.undecided else "not tested"
        if not self.disagree:
            return "reproduced"
        return "in part" if self.agree > self.disagree else "not reproduced"


def verdicts(study: Study) -> pd.DataFrame:
    """A row for each claim: reproduced, in part, not reproduced, undecided or not tested.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, pathology
        >>> results = Results("results")
        >>> study = pathology.read_study(results.config.pathology, results.records("pathology"))
        >>> pathology.verdicts(study).columns[:2].tolist()
        ['claim', 'verdict']
    """
    independent, mixed = _ratios(study.independent), _ratios(study.dependent)
    dependent = mixed[mixed["similarity"] > 0]
    thresholds = _thresholds(study.thresholds)
    puzzles = _ratios(study.puzzles.dropna(subset="granularity"))
    model, real = (puzzles[(puzzles["heuristic"] == "model") == side] for side in (True, False))

    findings = {
        "Independent trees with few values are pathological": _coarsest(independent),
        "Pathology rises with branching, in independent trees": _trend(independent, "branching", 1),
        "Pathology rises with branching, in dependent trees": _trend(dependent, "branching", 1),
        "Pathology falls with granularity, in independent trees": (
            _trend(independent, "granularity", -1)
        ),
        "Pathology falls with granularity, in dependent trees": (
            _trend(dependent, "granularity", -1)
        ),
        "Pathology falls with similarity": _trend(mixed, "similarity", -1),
        "The threshold rises with branching": _trend(thresholds, "branching", 1),
        "The threshold falls with similarity": _trend(thresholds, "similarity", -1),
        "The threshold grows exponentially with branching": _exponential(study.thresholds),
        "The model rises and falls with the 8-puzzle": _same_course(real, model),
        "The model's pathology is close to the 8-puzzle's": _closeness(real, model),
        "The model fits the 8-puzzle worse at low granularity": _worse_when_coarse(real, model),
    }
    return pd.DataFrame(
        {"claim": claim, "verdict": finding.verdict, **vars(finding)}
        for claim, finding in findings.items()
    )


def _ratios(table: pd.DataFrame) -> pd.DataFrame:
    rows = table[table["reliable"]]
    sampled = max(1, (rows["pathology_se"] > 0).sum())
    standard_errors = -ndtri(_RISK / 2 / sampled)
    value, margin = rows["pathology"], standard_errors * rows["pathology_se"] + _ROUNDING
    return rows.assign(value=value, low=value - margin, high=value + margin)


def _thresholds(table: pd.DataFrame) -> pd.DataFrame:
    names = {"threshold": "value", "at_least": "low", "at_most": "high"}
    rows = table[~table["crashed"]].astype(dict.fromkeys(names, float))
    return rows.rename(columns=names).fillna(np.inf)


def _steps(rows: pd.DataFrame, axis: str, fixed: list[str]) -> pd.DataFrame:
    """Each row beside each one before it on `axis`, with `sign` 1 for a rise and -1 for a fall."""
    rows = rows[[*fixed, axis, "value", "low", "high"]]
    pairs = rows.merge(rows, on=fixed, suffixes=("", "_before"))
    steps = pairs[pairs[axis] > pairs[f"{axis}_before"]]
    rise, fall = steps["low"] > steps["high_before"], steps["high"] < steps["low_before"]
    return steps.assign(sign=rise.astype(int) - fall.astype(int))


def _trend(rows: pd.DataFrame, axis: str, direction: int) -> Comparisons:
    fixed = [name for name in _SYMBOLS if name in rows and name != axis]
    steps = _steps(rows, axis, fixed)
    signs = direction * steps["sign"]
    against = steps[signs < 0]
    if against.empty:
        return Comparisons.of(signs, f"No exception in {len(steps):,} pairs." if len(steps) else "")
    worst = against.iloc[int((against["value"] - against["value_before"]).abs().argmax())]
    place = ", ".join(f"{_SYMBOLS[name]} = {worst[name]:g}" for name in fixed)
    least = against["similarity"].min()
    return Comparisons.of(
        signs,
        (f"No exception below s = {least:g}. " if least > steps["similarity"].min() else "")
        + f"At {place} it goes from {worst['value_before']:.3g} to {worst['value']:.3g} as "
        f"{_SYMBOLS[axis]} goes from {worst[f'{axis}_before']:g} to {worst[axis]:g}.",
    )


def _coarsest(independent: pd.DataFrame) -> Comparisons:
    if independent.empty:
        return Comparisons()
    least = independent["granularity"].min()
    ratios = independent.loc[independent["granularity"] == least, "value"]
    evidence = f"At g = {least}, p lies between {ratios.min():.3g} and {ratios.max():.3g}."
    return Comparisons.of(ratios - 1, evidence)


def _exponential(thresholds: pd.DataFrame) -> Comparisons:
    laws = fit_laws(thresholds)
    if laws is None:
        return Comparisons(evidence=f"This needs {MIN_POINTS} thresholds of independent trees.")
    exponential, power = laws
    return Comparisons.of(
        pd.Series([power.misfit - exponential.misfit]),
        f"The root mean square error in log g* is {exponential.misfit:.2f} for the best "
        f"exponential, and {power.misfit:.2f} for a power law with exponent {power.rate:.1f}.",
    )


def _same_course(real: pd.DataFrame, model: pd.DataFrame) -> Comparisons:
    puzzle_steps, model_steps = (
        _steps(rows, "granularity", _PUZZLE_CURVE) for rows in (real, model)
    )
    steps = puzzle_steps.merge(model_steps, on=["moves", "granularity", "granularity_before"])
    evidence = "Compares the direction of change between every two granularities."
    return Comparisons.of(steps["sign_x"] * steps["sign_y"], evidence)


def _gaps(real: pd.DataFrame, model: pd.DataFrame) -> pd.DataFrame:
    """How far each point of a puzzle is from the model's, as a factor and as a difference."""
    pairs = real.merge(model[["moves", "granularity", "value"]], on=["moves", "granularity"])
    values = pairs[["value_x", "value_y"]]
    high, low = values.max(axis=1), values.min(axis=1)
    return pairs.assign(factor=high / low, difference=high - low)


def _closeness(real: pd.DataFrame, model: pd.DataFrame) -> Comparisons:
    factors = _gaps(real, model)["factor"]
    if factors.empty:
        return Comparisons()
    return Comparisons.of(
        _CLOSE_FACTOR - factors,
        f"Close means within a factor of {_CLOSE_FACTOR}. "
        f"The median factor is {factors.median():.1f}.",
    )


def _worse_when_coarse(real: pd.DataFrame, model: pd.DataFrame) -> Comparisons:
    gaps = _gaps(real, model).sort_values("granularity")
    curves = gaps.groupby(_PUZZLE_CURVE).filter(lambda curve: len(curve) > 1)
    if curves.empty:
        return Comparisons()
    differences = curves.groupby(_PUZZLE_CURVE)["difference"]
    coarse, fine = differences.first(), differences.last()
    return Comparisons.of(
        coarse - fine,
        f"The median difference in p is {coarse.median():.2f} at a curve's lowest usable g, "
        f"and {fine.median():.2f} at its highest.",
    )


def findings(study: Study) -> list[Finding]:
    """How often the deeper search is the worse one, and how the paper's claims fare.

    Args:
        study: What `read_study` returns.

    Example:
        >>> import copwin
        >>> from copwin.study import pathology
        >>> pathology.findings(copwin.load_results("results").pathology)[0].evidence
        ['pathology-verdicts']
    """
    ratios = study.cells.loc[study.cells["reliable"], "pathology"]
    counts = verdicts(study)["verdict"].value_counts()
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
    text = (
        f"A deeper search errs more often than a shallow one on {(ratios > 1).sum():,} of the "
        f"{len(ratios):,} kinds of random tree that could be measured. "
        f"The paper's {counts.sum()} claims: {tally}."
    )
    return [Finding(text, ["pathology-verdicts"])]
