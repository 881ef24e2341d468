"""The columns of the search study's tables, with their types."""

EFFORT = {"nodes": "Int64", "backtracks": "Int64", "work": "Int64", "seconds": "float64"}
RUN_COLUMNS = (
    {"solver": "str", "seed": "int64", "value": "float64", "upper_bound": "float64"}
    | {"status": "str"}
    | EFFORT
    | {"start": "object", "path": "object", "stopped_by": "object"}
    | {"work_limit": "Int64", "time_limit": "float64", "node_limit": "Int64"}
    | {"backtrack_limit": "Int64", "memory_limit": "float64", "error": "object"}
    | {"starts": "object", "paths": "object", "detection": "float64", "claimed_bound": "float64"}
    | {"detection_by_mode": "object", "expected_time": "float64"}
)
TRACE_COLUMNS = (
    {"instance": "str", "solver": "str", "value": "float64"} | EFFORT | {"seed": "int64"}
)
CUT_COLUMNS = {"bound": "str", "depth": "int64", "cuts": "int64"}

_OF_INSTANCES = ("instance", "name", "graph", "family", "best", "proved", "gap", "crashed")


def column_of(axis: str) -> str:
    """An axis's column: its name, unless another column has that."""
    is_taken = axis in (*RUN_COLUMNS, *CUT_COLUMNS, *_OF_INSTANCES)
    return f"axis_{axis}" if is_taken or axis.startswith("axis_") else axis


def axis_symbol(column: str) -> str:
    """An axis in short, for headings and file names."""
    return "T" if column == "horizon" else column.removeprefix("axis_")
