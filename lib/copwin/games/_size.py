"""How much memory a game needs, and the refusal of games that need too much."""

from decimal import Decimal

from copwin._errors import InputError

MEMORY_LIMIT = 4.0  # GB
MAX_TRANSITIONS = 2**31 - 1  # the arrays hold 32-bit indices
MAX_EXACT_TRANSITIONS = 1_000_000

# Peak use while solving for the capture time, which is the hungriest task.
_BYTES_PER_STATE = 300
_BYTES_PER_ACTION = 14
_BYTES_PER_OUTCOME = 100


def _rounded(count: int | Decimal) -> str:
    return f"{count:,.0f}" if count < 10**12 else f"{Decimal(count):.1e}"


def check_memory(what: str, size: int, memory_limit: float) -> None:
    """Refuse `what` if its `size` in bytes is above `memory_limit` in GB."""
    if not memory_limit > 0:
        raise InputError(f"the memory limit must be positive, not {memory_limit}")
    if size > memory_limit * 1e9:
        gigabytes = Decimal(size) / 10**9
        shown = f"{gigabytes:.3g}" if gigabytes < 100 else _rounded(gigabytes)
        raise InputError(
            f"{what} needs about {shown} GB, above the memory limit of {memory_limit:g} GB: "
            "make the game smaller or raise the limit"
        )


def game_bytes(states: int, actions: int, outcomes: int) -> int:
    """`outcomes` counts the successors of random actions only."""
    return _BYTES_PER_STATE * states + _BYTES_PER_ACTION * actions + _BYTES_PER_OUTCOME * outcomes


def check_game_size(states: int, actions: int, outcomes: int, memory_limit: float) -> None:
    transitions = actions + outcomes
    what = f"a game of {_rounded(states)} states and up to {_rounded(transitions)} transitions"
    check_memory(what, game_bytes(states, actions, outcomes), memory_limit)
    if transitions > MAX_TRANSITIONS:
        raise InputError(f"{what} is too large: the most is {MAX_TRANSITIONS:,} transitions")


def check_exact_size(transitions: int) -> None:
    if transitions > MAX_EXACT_TRANSITIONS:
        raise InputError(
            f"exact fractions are for games of up to {MAX_EXACT_TRANSITIONS:,} transitions, "
            f"and this one has {transitions:,}"
        )
