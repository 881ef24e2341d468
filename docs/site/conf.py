"""Sphinx's settings for `make docs`. The sources are the repository's own Markdown pages."""

import sys
from pathlib import Path

import copwin

sys.path.insert(0, str(Path(__file__).parent))

project, release = "copwin", copwin.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
extensions += ["mathml", "navigation", "reference"]

root_doc = "README"
include_patterns = ["README.md", "docs/**.md", "config/README.md", "results/README.md"]
exclude_patterns = [".*", "build", "lib", "tests", "results/*/"]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
highlight_language = "none"
smartquotes = False

# Docstrings say in words what each argument takes, which reads better than its union of types.
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
default_role = "code"
napoleon_use_ivar = True
python_maximum_signature_line_length = 90
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"copwin {release}"
html_math_renderer = "mathml"
html_css_files = ["manual.css"]
html_static_path = ["manual.css"]
html_copy_source = html_show_copyright = False
