"""The `games` section of the config."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ...experiment import Amount, Axis, Count, Named, Probability, Section


class NamedGraph(Section):
    """A graph. A built-in's name or a path is short for an entry with that name."""

    name: str = Field(min_length=1)
    graph: Any
    """As in a problem file."""


class Variant(Section):
    """A game's rules. A variant's name is short for that variant with its default options."""

    name: str = Field(min_length=1)
    game: str
    """classic, drunk, evasive, fast, fast-evasive or zombies."""
    options: dict[str, float | int | str] = Field(default_factory=dict)
    """The variant's options in Python, such as `cops` or `walk`."""


def _short_for(key: str, model: type[Section]) -> BeforeValidator:
    return BeforeValidator(
        lambda value: {"name": value, key: value} if isinstance(value, str) else value,
        json_schema_input_type=model | str,
    )


GraphEntry = Annotated[NamedGraph, _short_for("graph", NamedGraph)]
VariantEntry = Annotated[Variant, _short_for("game", Variant)]


class Curves(Section):
    """The probability of capture against rounds, for each variant on each graph."""

    graphs: Named[GraphEntry]
    variants: Named[VariantEntry]
    rounds: Annotated[Count, Field(le=100_000)]


class CopNumbers(Section):
    """The (p, n)-cop numbers of each variant on each graph."""

    graphs: Named[GraphEntry]
    variants: Named[VariantEntry]
    probability: Axis[Probability]
    rounds: Axis[Count | None]
    """`null` stands for no limit."""
    max_cops: Count
    """Larger teams are not tried."""


class GraphSeries(Section):
    """Graphs that share a line in the figure."""

    name: str = Field(min_length=1)
    graphs: Named[GraphEntry]


class Randomness(Section):
    """The cost of randomness, by family of graphs."""

    families: Named[GraphSeries]
    walk: Literal["simple", "lazy"]


class SearchEntry(Section):
    """A search problem but for its horizon. The target makes a lazy walk."""

    name: str = Field(min_length=1)
    graph: Any
    start: Any
    prior: Any
    pod: Probability
    rho: Probability
    """The probability that the target stays where it is."""

    def problem(self, horizon: int) -> dict[str, Any]:
        """The keys of its problem file."""
        keys = self.model_dump(exclude={"name", "rho"})
        return keys | {"motion": {"stay": self.rho}, "horizon": horizon}


class Seeing(Section):
    """The best search for a hidden target, against the game in which he is visible."""

    problems: Named[SearchEntry]
    horizon: Axis[Count]
    work_limit: Count
    """For each search. Where it is too little for a proof, the figure shows the gap."""


class Playing(Section):
    """One game to play out and draw."""

    graph: GraphEntry
    variant: VariantEntry
    seed: int = Field(ge=0)


class GamesConfig(Section):
    """The games study."""

    curves: Curves
    cop_numbers: CopNumbers
    randomness: Randomness
    census_order: int = Field(ge=1, le=7)
    """All connected graphs with up to this many vertices are counted."""
    seeing: Seeing
    play: Playing
    memory_limit: Amount
    """Gigabytes, for each game."""

    def options_of(self, variant: Variant) -> dict[str, Any]:
        """The options that build a variant. Its own memory limit wins over the study's."""
        return {"memory_limit": self.memory_limit, **variant.options}
