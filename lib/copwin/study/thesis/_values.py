"""The thesis's Figures 4.5 and 4.9: one search's values against another's."""

import pandas as pd
from matplotlib.figure import Figure

from ...experiment import notice, with_data
from ..compare import Runs, draw_duels
from ._study import UNBOUNDED, Study, by_value_as_published


def value_duels(study: Study, *, order: str = "index") -> pd.DataFrame:
    """The points of Figure 4.5: a row for each instance and each kind of equal effort.

    `COPWIN` and `DMEAN` hold the two values, and `outcome` is COPWIN's: win, tie, loss, or error
    if a run crashed. There are no rows if the grid lacks either search.

    Args:
        study: What `read_study` returns.
        order: The order in which both searches try moves.

    Example:
        >>> import copwin
        >>> from copwin.study import thesis
        >>> study = thesis.read_study(copwin.load_results("results"))
        >>> thesis.value_duels(study).columns[-4:].tolist()
        ['equal', 'COPWIN', 'DMEAN', 'outcome']
    """
    duels = _duels(study, study.runs_with("copwin", order), study.runs_with("dmean", order))
    return _points(study, duels, "COPWIN", "DMEAN")


def draw_values(study: Study, *, order: str = "index") -> Figure:
    """Figure 4.5, or 4.9 in the order `td`: COPWIN's value against DMEAN's, at equal effort.

    Args:
        study: What `read_study` returns.
        order: The order in which both searches try moves.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> thesis.draw_values(study).axes[0].get_xlabel()
        'value, COPWIN'
    """
    duels = _duels(study, study.runs_with("copwin", order), study.runs_with("dmean", order))
    if not duels:
        return notice(f"This figure needs the bounds copwin and dmean, in the order {order}.")
    suffix = "" if order == "index" else f" with {order.upper()}"
    return _scatter(study, duels, f"COPWIN{suffix}", f"DMEAN{suffix}")


def draw_against_none(study: Study) -> Figure:
    """Figure 4.5 with a search that never cuts in DMEAN's place.

    Args:
        study: What `read_study` returns.

    Example:
        >>> from copwin.study import Results, thesis
        >>> study = thesis.read_study(Results("results"))
        >>> thesis.draw_against_none(study).axes[0].get_ylabel()
        'value, no bound'
    """
    duels = _duels(study, study.runs_with("copwin"), study.runs_with(UNBOUNDED))
    if not duels:
        return notice("This figure needs the solver copwin, and some unbounded_horizons.")
    return _scatter(study, duels, "COPWIN", "no bound")


def _duels(study: Study, first: Runs | None, second: Runs | None) -> dict[str, pd.DataFrame]:
    if not (first and second):
        return {}
    return {effort: by_value_as_published(first, second, effort) for effort in study.efforts}


def _points(study: Study, duels: dict[str, pd.DataFrame], first: str, second: str) -> pd.DataFrame:
    names = {"equal": "equal", "first": first, "second": second, "outcome": "outcome"}
    parts = [duel.assign(equal=effort) for effort, duel in duels.items()]
    points = pd.concat(parts) if parts else pd.DataFrame(index=study.instances.index[:0])
    return study.with_settings(points.reindex(columns=list(names)).rename(columns=names))


def _scatter(study: Study, duels: dict[str, pd.DataFrame], first: str, second: str) -> Figure:
    titled = {f"At equal {effort}": duel for effort, duel in duels.items()}
    return with_data(draw_duels(study, titled, first, second), _points(study, duels, first, second))
