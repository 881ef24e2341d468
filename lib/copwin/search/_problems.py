"""The names of `problem` that this package offers too. A lazy package can list only its own."""

from ..problem import Problem, Step, build_problem, read_problem, score, steps

__all__ = ["Problem", "Step", "build_problem", "read_problem", "score", "steps"]
