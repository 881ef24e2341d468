"""Tables that code writes into Markdown pages.

A page marks a table's place with the lines `<!-- table: NAME -->` and `<!-- end of table -->`.
"""

import re
from collections.abc import Callable

_PLACE = re.compile(r"(<!-- table: (\S+) -->\n)(?:(?!<!-- ).)*(<!-- end of table -->)", re.DOTALL)


def with_tables(page: str, table_named: Callable[[str], str | None]) -> str:
    """A page's text with its marked tables replaced. A name that gives None keeps its table."""

    def filled(place: re.Match[str]) -> str:
        opening, name, closing = place.groups()
        table = table_named(name)
        # Without the blank lines, some Markdown parsers take a comment for a row.
        return place[0] if table is None else f"{opening}\n{table.strip()}\n\n{closing}"

    return _PLACE.sub(filled, page)
