"""How an object shows itself in a notebook."""

from collections.abc import Mapping
from html import escape

_CELL = 'style="text-align: left; vertical-align: top"'


def fields_html(title: str, fields: Mapping[str, object]) -> str:
    """A table of names and values. All of it stays text, to the browser and to MathJax."""
    rows = "".join(
        f"<tr><th {_CELL}>{escape(name)}</th><td {_CELL}>{escape(str(value))}</td></tr>"
        for name, value in fields.items()
    )
    head = f'<thead><tr><th colspan="2" {_CELL}>{escape(title)}</th></tr></thead>'
    return f'<table class="tex2jax_ignore mathjax_ignore">{head}<tbody>{rows}</tbody></table>'
