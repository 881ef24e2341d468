"""What the games study found, in sentences for the report's first screen."""

from ...experiment import Finding
from ._results import GamesResults


def findings(data: GamesResults) -> list[Finding]:
    """What the robber gains by choosing, and the searcher by seeing. Crashed runs take no part.

    Args:
        data: What `load_games` returns.

    Example:
        >>> import copwin
        >>> from copwin.study import games
        >>> games.findings(copwin.load_results("results").games)[0].evidence
        ['games-randomness', 'games-seeing']
    """
    said = {}
    costs = data.randomness["cost"].dropna()
    if len(costs):
        ends = dict.fromkeys(f"{cost:.1f}" for cost in (costs.min(), costs.max()))
        said["games-randomness"] = (
            f"A robber who chooses lasts {' to '.join(ends)} times as long as a drunk one."
        )
    proved = data.seeing[data.seeing["status"] == "optimal"]
    leads = proved["visible"] - proved["hidden"]
    if (leads > 0.01).any():  # A smaller lead might not show in two decimals.
        most = proved.iloc[leads.argmax()]
        said["games-seeing"] = (
            f"Seeing the target helps a searcher most on {most['problem']} at T = "
            f"{most['horizon']}: {most['visible']:.2f} against a proved {most['hidden']:.2f}."
        )
    return [Finding(" ".join(said.values()), list(said))] if said else []
