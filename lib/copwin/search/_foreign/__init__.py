"""Anyone's solver as a `Method`: a Python function, or a program in any language.

Either runs in a process of its own, and sends its plans as lines of JSON. We check and score each.
"""

from ._export import problem_json, write_json
from ._function import function_method
from ._program import program_files, program_method

__all__ = ["function_method", "problem_json", "program_files", "program_method", "write_json"]
