"""Keeping a user's text from being run as a formula."""

from ._files import PLAIN_INTEGER

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def inert(text: str) -> str:
    """`text` as a cell of a CSV file: with an apostrophe in front if it looks like a formula."""
    is_formula = text.lstrip(" ").startswith(_FORMULA_STARTS) and not PLAIN_INTEGER.match(text)
    return f"'{text}" if is_formula else text
