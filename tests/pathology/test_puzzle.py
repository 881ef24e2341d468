from collections import Counter
from itertools import combinations

import pytest

from copwin._errors import InputError
from copwin.pathology import Puzzle, _board, puzzle_variants

ALL_EIGHT = "N S W E NW NE SW SE"
ALL_BUT_SE = "N S W E NW NE SW"


def test_the_variants_are_the_move_sets_that_a_full_search_finds():
    solvable = {}
    for size in range(1, 9):
        for moves in combinations(_board.STEPS, size):
            # A further move cannot lose a position, so there is nothing left to search for.
            has_all = any(solvable.get(fewer) == 362_880 for fewer in combinations(moves, size - 1))
            solvable[moves] = 362_880 if has_all else int((_board.distances(moves) >= 0).sum())
    kept = {moves: count for moves, count in solvable.items() if count >= 181_440}
    assert {puzzle.moves for puzzle in puzzle_variants()} == set(kept)
    assert Counter(kept.values()) == {181_440: 31, 362_880: 95}


def test_the_variants_fall_into_thirteen_branching_groups():
    ninths = [round(9 * puzzle.branching) for puzzle in puzzle_variants()]
    assert ninths == sorted(ninths)
    assert set(ninths) == {*range(14, 37, 2), 40}


@pytest.mark.parametrize(
    ("moves", "solvable", "farthest", "clustering", "plain", "rounded"),
    [
        ("N S W E", 181_440, 31, 0.265964, (0.418840, 0.355533), (0.458367, 0.436104)),
        (ALL_EIGHT, 362_880, 20, 0.374119, (0.303427, 0.180426), (0.395240, 0.335902)),
        (ALL_BUT_SE, 362_880, 24, 0.349023, (0.311329, 0.195269), (0.410656, 0.375323)),
        ("S E NW", 362_880, 44, 0.327788, (0.128445, 0.068764), (0.141063, 0.123610)),
    ],
)
def test_manhattan_reference_values(moves, solvable, farthest, clustering, plain, rounded):
    puzzle = Puzzle(moves)
    assert (puzzle.solvable, puzzle.max_distance) == (solvable, farthest)
    for granularity, errors in [(None, plain), (5, rounded)]:
        found = puzzle.measure(granularity=granularity)
        assert (found.error_shallow, found.error_deep) == pytest.approx(errors, abs=1e-6)
        assert found.clustering == pytest.approx(clustering, abs=1e-6)


@pytest.mark.parametrize(
    ("moves", "granularity", "expected"),
    [
        ("N S W E", None, 0.772),
        (ALL_EIGHT, None, 0.812),
        (ALL_BUT_SE, None, 0.755),
        ("N S W E", 5, 1.05),
        (ALL_BUT_SE, 2, 1.19),
    ],
)
def test_noisy_reference_values(moves, granularity, expected):
    found = Puzzle(moves).measure("noisy", granularity=granularity)
    assert found.pathology == pytest.approx(expected, abs=0.015)
    assert 0 < found.pathology_se < 0.01


def test_a_perfect_heuristic_never_errs():
    found = Puzzle("S E NW").measure("noisy", noise=0, replicates=1)
    assert (found.error_shallow, found.error_deep, found.pathology) == (0, 0, None)


def test_a_search_that_reaches_the_goal_from_everywhere_never_errs():
    # Manhattan never overestimates with the straight moves, and 31 moves solve any position.
    assert Puzzle().measure(deep=32).error_deep == 0


def test_the_spelling_of_the_moves_changes_nothing():
    spellings = ["e, n, w, s", ["S", "N", "E", "W"]]
    first, second = (Puzzle(moves).measure("noisy", replicates=1) for moves in spellings)
    assert first == second
    assert first != Puzzle().measure("noisy", replicates=1, seed=1)


@pytest.mark.parametrize(
    ("moves", "options", "message"),
    [
        ("N S up", {}, "a move must be one of N, S"),
        ("N S", {}, "fewer than half"),
        ("", {}, "fewer than half"),
        ("N S W E", {"heuristic": "euclid"}, "manhattan, noisy"),
        ("N S W E", {"granularity": 1}, "granularity must"),
        ("N S W E", {"deep": 1}, "deep must"),
        ("N S W E", {"replicates": 0}, "replicates must"),
    ],
)
def test_bad_input_is_refused(moves, options, message):
    with pytest.raises(InputError, match=message):
        Puzzle(moves).measure(**options)
