"""What the games study's variants are, for the report's first screen."""

from ..._files import validated
from ...experiment import ResultsFolder
from ._config import GamesConfig

_GAMES = {
    "classic": "The robber sees the cops, and stays or takes one edge, as they do.",
    "drunk": "The robber makes a random walk.",
    "evasive": "One cop, who captures only with some probability when he reaches the robber.",
    "fast": "The robber takes several edges in a round, and the cops capture from a distance.",
    "fast-evasive": "The robber takes any number of edges in a round, but gets across one that "
    "the cop watches only with some probability.",
    "zombies": "The pursuers start at random, and each takes a random step towards the robber.",
}


def terms(results: ResultsFolder) -> dict[str, str]:
    """The rules of each game that the study plays, in a sentence.

    Args:
        results: The folder that the workflow wrote.

    Example:
        >>> from copwin.study import Results, games
        >>> games.terms(Results("results"))["drunk game"]
        'The robber makes a random walk.'
    """
    config = validated(GamesConfig, results.provenance["config"]["games"])
    variants = [*config.curves.variants, *config.cop_numbers.variants, config.play.variant]
    played = {variant.game for variant in variants}
    return {f"{game} game": rules for game, rules in _GAMES.items() if game in played}
