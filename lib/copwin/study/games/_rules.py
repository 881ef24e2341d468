"""What the games study's variants are, for a caption."""

from ..._files import validated
from ...experiment import ResultsFolder
from ._config import GamesConfig

_GAMES = {
    "classic": "the robber sees the cops, and stays or takes one edge, as they do.",
    "drunk": "the robber makes a random walk.",
    "evasive": "one cop, who captures only with some probability when he reaches the robber.",
    "fast": "the robber takes several edges in a round, and the cops capture from a distance.",
    "fast-evasive": "the robber takes any number of edges in a round, but gets across one that "
    "the cop watches only with some probability.",
    "zombies": "the pursuers start at random, and each takes a random step towards the robber.",
}


def rules(results: ResultsFolder) -> str:
    """The rules of each game that the study plays, a sentence for each.

    Args:
        results: The folder that the workflow wrote.

    Example:
        >>> from copwin.study import Results, games
        >>> "Drunk: the robber makes a random walk." in games.rules(Results("results"))
        True
    """
    config = validated(GamesConfig, results.provenance["config"]["games"])
    variants = [*config.curves.variants, *config.cop_numbers.variants, config.play.variant]
    played = {variant.game for variant in variants}
    return " ".join(f"{game.capitalize()}: {_GAMES[game]}" for game in _GAMES if game in played)
