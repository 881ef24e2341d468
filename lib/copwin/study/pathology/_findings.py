"""What the pathology study found, in sentences for the report's first screen."""

from ...experiment import Finding
from ._claims import verdicts
from ._results import Study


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
