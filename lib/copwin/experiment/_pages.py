"""Web pages that load nothing, from the templates in `pages/`."""

from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(template: str, **names: Any) -> str:
    """A template, filled in. Text is escaped unless the template says otherwise."""
    environment = Environment(
        loader=PackageLoader(__package__, "pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    return environment.get_template(template).render(**names)


def notebook_page(name: str, notebook: Mapping[str, Any]) -> str:
    """An executed notebook as a page.

    Its mathematics is MathML, which browsers set themselves. nbconvert would fetch MathJax.
    """
    from latex2mathml.converter import convert
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import PythonLexer

    def mathml(latex: str, options: Mapping[str, Any]) -> str:
        return convert(latex, display="block" if options["display_mode"] else "inline")

    markdown = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=mathml)
    lexer, colours = PythonLexer(), HtmlFormatter()
    return render(
        "notebook.html.jinja",
        name=name,
        cells=notebook["cells"],
        markdown=markdown.render,
        python=lambda source: highlight(source, lexer, colours),
        colours=colours.get_style_defs(".highlight"),
    )
