"""The largest input that copwin takes. Each is checked before the memory is asked for."""

from ._errors import InputError

MAX_VERTICES = 1_000_000
MAX_CELLS = 4_000_000
MAX_EDGES = 5_000_000
MAX_HORIZON = 10_000
MAX_VERTEX_STEPS = 20_000_000_000
MAX_SEARCHERS = 64
MAX_LOOKS = 50_000_000
MAX_STATES_UNDER_WAY = 5_000_000
MAX_STATE_MOVES = 10_000_000
MAX_STATE_MOVE_STEPS = 10_000_000_000
MAX_MODES = 64
MAX_MODE_TRANSITIONS = 100_000_000
MAX_TRACK_STEPS = 50_000_000
MAX_ARRAY_CELLS = 64_000_000
MAX_FILE_BYTES = 512_000_000
MAX_TABLE_BYTES = 100_000_000
MAX_TABLE_ROWS = 5_000_000
MAX_YAML_BYTES = 16_000_000
MAX_DOCUMENT_ITEMS = 20_000_000

# Roughly what a problem takes. On a graph that is no lattice, most of it is in networkx.
_BYTES_PER_VERTEX = 700
_BYTES_PER_EDGE = 280
_BYTES_PER_LATTICE_EDGE = 100
_BYTES_PER_DOCUMENT_ITEM = 250


def bytes_text(size: int) -> str:
    """A number of bytes, for a message."""
    if size < 1e9:
        return f"{size / 1e6:,.1f} MB"
    return f"{size / 1e9:,.1f} GB" if size < 1e18 else "a billion GB or more"


def check_graph_size(vertices: int, edges: int) -> None:
    """Refuse a graph of this size if it is past the limits."""
    if vertices > MAX_VERTICES or edges > MAX_EDGES:
        memory = bytes_text(vertices * _BYTES_PER_VERTEX + edges * _BYTES_PER_EDGE)
        raise InputError(
            f"{vertices:,} vertices and {edges:,} edges would take about {memory}; the limits are "
            f"{MAX_VERTICES:,} vertices and {MAX_EDGES:,} edges. Use a coarser graph"
        )


def check_lattice_size(cells: int, edges: int) -> None:
    """Refuse a lattice of square cells that is past the limit."""
    if cells > MAX_CELLS:
        raise InputError(
            f"{cells:,} vertices would take about {bytes_text(edges * _BYTES_PER_LATTICE_EDGE)}; "
            f"the limit is {MAX_CELLS:,} cells. Use larger cells"
        )


def check_array_size(cells: int) -> None:
    """Refuse an array with too many cells."""
    if cells > MAX_ARRAY_CELLS:
        raise InputError(
            f"its {cells:,} cells would take {bytes_text(8 * cells)}; "
            f"the limit is {MAX_ARRAY_CELLS:,} cells"
        )


def check_document_size(items: int) -> None:
    """Refuse an XML, GML or JSON file with too many elements and values to parse."""
    if items > MAX_DOCUMENT_ITEMS:
        memory = bytes_text(items * _BYTES_PER_DOCUMENT_ITEM)
        raise InputError(
            f"its {items:,} elements and values would take about {memory}; the limit is "
            f"{MAX_DOCUMENT_ITEMS:,}. Save it with fewer attributes"
        )


def check_horizon(horizon: int, vertices: int) -> None:
    """Refuse a horizon that is too long, alone or for this many vertices."""
    if horizon > MAX_HORIZON or horizon * vertices > MAX_VERTEX_STEPS:
        longest = min(MAX_HORIZON, MAX_VERTEX_STEPS // vertices)
        raise InputError(
            f"horizon: {horizon:,} steps on {vertices:,} vertices would take "
            f"{bytes_text(8 * horizon * vertices)} for each table of masses; "
            f"the limit on this graph is {longest:,} steps"
        )
