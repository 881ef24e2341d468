"""Plain text in LaTeX: how it is written, and how much room it takes."""

import re
import unicodedata
from functools import lru_cache

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho"
_GREEK += " varsigma sigma tau upsilon phi chi psi omega"
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # After the end of a row, LaTeX would read a bare [ or * as an option.
    | {character: "{" + character + "}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
        "\N{LESS-THAN OR EQUAL TO}": r"$\le$",
        "\N{GREATER-THAN OR EQUAL TO}": r"$\ge$",
        "\N{INFINITY}": r"$\infty$",
        "\N{MINUS SIGN}": "$-$",
    }
    | {
        chr(code): "o" if name == "o" else f"$\\{name}$"
        for code, name in enumerate(_GREEK.split(), ord("\N{GREEK SMALL LETTER ALPHA}"))
    }
)
_EMS = {
    character: ems
    for ems, characters in {
        0.28: "il.,:;!'|[]",
        0.34: " fj-",
        0.4: "()rstI",
        0.45: "cez",
        0.5: "0123456789ago*/$?_\N{EN DASH}",
        0.56: "bdhknpquvxyJS",
        0.79: "wABCDEFGHKLNOPQRTUVXYZ+=<>&",
        0.84: "m%#",
    }.items()
    for character in characters
}
"""The widths of Computer Modern's characters, rounded up."""
_WIDEST = 1.03
_BOLD = 1.17
_PIECE = re.compile(r"[^ _]{1,20}[ _]?|[ _]")
"""What is kept on one line: a word, but no more than 20 characters of it."""


def escaped(text: str) -> str:
    """Source that prints as `text`."""
    return re.sub("-(?=-)", "-{}", text.translate(_ESCAPES))


def breakable(text: str) -> str:
    """The same, for a paragraph that may break after any of its `pieces`."""
    parts = pieces(text)
    joints = ["" if part.endswith(" ") else r"\allowbreak{}" for part in parts[:-1]]
    return "".join(escaped(part) + joint for part, joint in zip(parts, [*joints, ""], strict=False))


def pieces(text: str) -> list[str]:
    """`text`, cut wherever a line may end."""
    return _PIECE.findall(" ".join(text.split()))


@lru_cache(maxsize=4096)
def ems(text: str, bold: bool = False) -> float:
    """The width of `text` on one line, or a little more."""
    letters = (c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    return sum(_EMS.get(letter, _WIDEST) for letter in letters) * (_BOLD if bold else 1)


def least_ems(text: str, bold: bool = False) -> float:
    """The width of the narrowest paragraph that holds `text`."""
    return max((ems(piece.strip(), bold) for piece in pieces(text)), default=0)


def wrapped(text: str, width: float, bold: bool = False) -> list[str]:
    """The lines of `text` in a paragraph of this many ems."""
    lines, used = [""], 0.0
    for piece in pieces(text):
        if used and used + ems(piece.strip(), bold) > width + 1e-6:
            lines.append("")
            used = 0
        lines[-1] += piece
        used += ems(piece, bold)
    return [line.strip() for line in lines]
