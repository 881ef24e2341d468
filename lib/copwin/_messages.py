"""Helpers for error messages that say where the fault is and how to mend it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import islice

from ._errors import InputError

_MOST_CANDIDATES = 20_000


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put `place` (a file, a key, a line) in front of any InputError raised in the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def suggestion(text: str, known: Iterable[str]) -> str:
    """`"; did you mean 'x'?"` for the known name nearest to `text`, or nothing if none is near."""
    by_folded = {name.casefold(): name for name in islice(known, _MOST_CANDIDATES)}
    nearest = get_close_matches(text.casefold(), by_folded, n=1)
    return f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
