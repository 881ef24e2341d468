"""The `pathology` section of the config."""

from typing import Annotated

from pydantic import Field

from ...experiment import Axis, Section

Branching = Annotated[int, Field(ge=2, le=1000)]
Granularity = Annotated[int, Field(ge=2, le=100_000)]
Similarity = Annotated[float, Field(ge=0, le=1)]


class TreeOptions(Section):
    """What all trees of the study share. The keys are those of `copwin.pathology.Model`."""

    noise: float
    """The standard deviation of the heuristic's error."""
    shallow: int
    """The depth of the shallow search, in the trees and in the 8-puzzle."""
    deep: int
    """The depth of the deep search, in the trees and in the 8-puzzle."""
    tree_depth: int
    """The level of the leaves."""
    top_share: float
    """The share of the root's children that has the top value in an independent tree."""
    requantise: bool
    """Whether heuristic values are rounded to classes too."""


class IndependentGrid(Section):
    """Independent trees, which are computed exactly (Figure 1)."""

    branching: Axis[Branching]
    granularity: Axis[Granularity]


class DependentGrid(Section):
    """Trees with similar siblings, which are sampled (Figure 2)."""

    branching: Axis[Branching]
    granularity: Axis[Granularity]
    similarity: Axis[Similarity]


class ThresholdGrid(Section):
    """The least granularity without pathology (Figure 3b)."""

    limit: Granularity
    """The greatest granularity to try at similarity 0, for each of `independent.branching`."""
    similarity: Axis[Annotated[float, Field(gt=0, le=1)]]
    """The further similarities, for each of `dependent.branching`."""
    sampled_limit: Granularity
    """The greatest granularity to try at those."""


class PuzzleGrid(Section):
    """Variants of the 8-puzzle, each beside the tree model that is most like it (Figure 4)."""

    moves: Axis[str]
    """Move sets such as `N S W E`. The entry `all` stands for the 126 variants."""
    granularity: Axis[Granularity]
    noise: Annotated[float, Field(ge=0, le=100)]
    """The standard deviation of the noisy heuristic, in moves."""
    replicates: Annotated[int, Field(ge=2, le=10_000)]
    """How many noisy heuristics to draw."""
    match_granularity: Granularity
    """The granularity at which the model's clustering factor is matched to the puzzle's."""


class PathologyConfig(Section):
    """The study of lookahead pathology in minimin search."""

    trees: Annotated[int, Field(ge=2)]
    """The trees to draw for each sampled cell."""
    seed: Annotated[int, Field(ge=0, lt=2**64)]
    """Mixed with each cell's parameters, so that each cell has a random stream of its own."""
    model: TreeOptions
    independent: IndependentGrid
    dependent: DependentGrid
    threshold: ThresholdGrid
    puzzle: PuzzleGrid
