r"""A data frame as LaTeX that fits the page of a default article, with only the booktabs package.

A small table is a bare `tabular`. Any other is set in 8 points, with its titles and long texts
wrapped. If it is still too wide it is cut into parts that repeat the columns which name a row, and
if too long, into blocks that repeat the header.
"""

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

import pandas as pd

from ._latex_text import breakable, ems, escaped, least_ems, wrapped
from ._table_formats import Column, Formats, printed, spans

# An article's text is 345 by 550 points. Widths are in ems of the table's type.
_PLAIN_WIDTH, _PLAIN_GAP, _PLAIN_LINES = 31.0, 1.2, 32
"""They leave room for an indent, a caption, and the class's options 11pt and 12pt."""
_POINTS_PER_EM = 8.5
"""Computer Modern at 8 points is as wide as this much of its 10-point design."""
_WIDTH, _GAP, _LINES = 342 / _POINTS_PER_EM, 6 / _POINTS_PER_EM, 48
_SMALL = r"\fontsize{8}{9.5}\selectfont\setlength{\tabcolsep}{3pt}"
_NEEDS = "% Needs \\usepackage{booktabs}.\n"
_NO_FLOAT = "% It may take several pages, so input it outside a table environment.\n"


class _Sized(NamedTuple):
    column: Column
    least: float
    """Its width with everything wrapped."""
    text: float
    """The width of its widest cell on one line."""

    @property
    def most(self) -> float:
        return max(self.least, self.text)


def to_latex(table: pd.DataFrame, formats: Formats, bold: pd.DataFrame | None) -> str:
    r"""A file to `\input`."""
    columns = [_sized(column) for column in printed(table, formats, bold)]
    if not columns:
        return _NEEDS
    whole = [max(each.most, ems(each.column.titles[-1])) for each in columns]
    whole = _under_titles(columns, whole)
    if sum(whole) + _PLAIN_GAP * len(whole) <= _PLAIN_WIDTH and len(table) <= _PLAIN_LINES:
        (tabular,) = _blocks(columns, whole)
        return f"{_NEEDS}{tabular}\n"
    blocks = [block for part in _parts(columns) for block in _blocks(part, _widths(part))]
    body = "\n\\par\\medskip\n".join(f"\\noindent{block}" for block in blocks)
    return f"{_NEEDS}{_NO_FLOAT * (len(blocks) > 1)}{{{_SMALL}%\n{body}}}\n"


def _sized(column: Column) -> _Sized:
    cells = set(zip(column.cells, column.bold, strict=True))
    text = max((ems(*cell) for cell in cells), default=0)
    least = text
    has_words = any(character.isalpha() for cell, _ in cells for character in cell)
    # A short cell of figures alone, such as "12 / 3 / 40", would be misread if it were broken.
    if not column.is_number and (has_words or text > _WIDTH / 4):
        # The longer a text, the wider and the taller its paragraph.
        word = max((least_ems(*cell) for cell in cells), default=0)
        least = max(word, min(text, sqrt(3 * text), _WIDTH / 2))
    return _Sized(column, max(least, least_ems(column.titles[-1])), text)


def _under_titles(part: Sequence[_Sized], widths: Sequence[float]) -> list[float]:
    """`widths`, with room for the longest word of each title that spans columns."""
    grown = list(widths)
    for level in range(len(part[0].column.titles) - 1):
        end = 0
        for title, span in spans([each.column for each in part], level):
            end += span
            grown[end - 1] += max(0, least_ems(title) - _across(grown[end - span : end]))
    return grown


def _across(widths: Sequence[float]) -> float:
    return sum(widths) + _GAP * (len(widths) - 1)


def _least(part: Sequence[_Sized]) -> list[float]:
    return _under_titles(part, [each.least for each in part])


def _parts(columns: list[_Sized]) -> Iterator[list[_Sized]]:
    """Sets of columns that each fit the page."""
    if _across(_least(columns)) <= _WIDTH:
        yield columns
        return
    keys, rest = _keys(columns)
    part = list(keys)
    for group in _groups(rest):
        is_small = _across(_least(keys + group)) <= _WIDTH
        for unit in [group] if is_small else [[each] for each in group]:
            if len(part) > len(keys) and _across(_least(part + unit)) > _WIDTH:
                yield part
                part = list(keys)
            part += unit
    yield part


def _keys(columns: list[_Sized]) -> tuple[list[_Sized], list[_Sized]]:
    """The first columns that tell the rows apart, or else the rows' numbers; and the others."""
    first = columns[0].column
    rows = len(first.cells)
    for count in range(1, len(columns)):
        keys, rest = columns[:count], columns[count:]
        if len(set(zip(*(each.column.cells for each in keys), strict=True))) == rows:
            if all(_across(_least([*keys, each])) <= _WIDTH for each in rest):
                return keys, rest
            break
    titles = (*[""] * (len(first.titles) - 1), "row")
    numbers = Column(titles, [str(row + 1) for row in range(rows)], [False] * rows, True)
    return [_sized(numbers)], columns


def _groups(columns: list[_Sized]) -> Iterator[list[_Sized]]:
    """The columns under each title of the header's first row."""
    end = 0
    for _, span in spans([each.column for each in columns], 0):
        end += span
        yield columns[end - span : end]


def _widths(part: Sequence[_Sized]) -> list[float]:
    """The least widths, with the spare room given to short texts, long texts and then titles."""
    widths = _least(part)
    wanting = [place for place, each in enumerate(part) if each.text > widths[place]]
    wanting.sort(key=lambda place: part[place].text - widths[place])
    for served, place in enumerate(wanting):
        share = max(0, _WIDTH - _across(widths)) / (len(wanting) - served)
        widths[place] = min(part[place].text, widths[place] + share)
    for place, each in enumerate(part):
        wanted = ems(each.column.titles[-1]) - widths[place]
        if 0 < wanted <= _WIDTH - _across(widths):
            widths[place] += wanted
    return widths


def _blocks(part: Sequence[_Sized], widths: Sequence[float]) -> Iterator[str]:
    """A `tabular` for each pageful of rows."""
    layout = "".join(
        f"p{{{width * _POINTS_PER_EM:.1f}pt}}" if each.text > width else "lr"[each.column.is_number]
        for each, width in zip(part, widths, strict=True)
    )
    # After \raggedright, \\ would end a line of the paragraph instead of the row.
    end = "\\tabularnewline\n" if part[-1].text > widths[-1] else "\\\\\n"
    header, header_lines = _header([each.column for each in part], widths)
    pages, used = [""], header_lines
    for row in zip(*map(_cells, part, widths), strict=True):
        lines = max(count for _, count in row)
        if pages[-1] and used + lines > _LINES:
            pages.append("")
            used = header_lines
        pages[-1] += f"{' & '.join(source for source, _ in row)} {end}"
        used += lines
    for rows in pages:
        yield (
            f"\\begin{{tabular}}{{@{{}}{layout}@{{}}}}\n\\toprule\n{header}\\midrule\n"
            f"{rows}\\bottomrule\n\\end{{tabular}}"
        )


def _cells(sized: _Sized, width: float) -> Iterator[tuple[str, int]]:
    """The source of each cell, and the lines that it takes."""
    for text, is_bold in zip(sized.column.cells, sized.column.bold, strict=True):
        if sized.text > width:
            source = rf"\textbf{{{breakable(text)}}}" if is_bold else breakable(text)
            yield rf"\raggedright {source}", len(wrapped(text, width, is_bold))
        else:
            yield r"\bfseries " * is_bold + escaped(text), 1


def _header(columns: Sequence[Column], widths: Sequence[float]) -> tuple[str, int]:
    """The source of the header, and the lines that it takes."""
    source, height = "", 0
    for level in range(len(columns[0].titles) - 1):
        cells, rules, end, tallest = [], "", 0, 1
        for title, span in spans(columns, level):
            end += span
            lines = wrapped(title, _across(widths[end - span : end]))
            cells.append(rf"\multicolumn{{{span}}}{{@{{}}c@{{}}}}{{{_stacked(lines, 'c')}}}")
            rules += rf"\cmidrule(lr){{{end - span + 1}-{end}}}" if title else ""
            tallest = max(tallest, len(lines))
        source += f"{' & '.join(cells)} \\\\\n{rules}\n"
        height += tallest + 1
    titles = [wrapped(each.titles[-1], width) for each, width in zip(columns, widths, strict=True)]
    sides = ("lr"[each.is_number] for each in columns)
    source += f"{' & '.join(map(_stacked, titles, sides))} \\\\\n"
    return source, height + max(map(len, titles))


def _stacked(lines: Sequence[str], side: str) -> str:
    source = r"\\".join(map(escaped, lines))
    if len(lines) == 1:
        return source
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{source}\end{{tabular}}"
