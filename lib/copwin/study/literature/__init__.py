"""The values that other papers give for their instances, beside ours."""

from ._figures import draw_gaps
from ._published import Literature, findings, paper_tables, read_literature

__all__ = ["Literature", "draw_gaps", "findings", "paper_tables", "read_literature"]
