"""Reading users' files into plain values, with errors that name the line and the cause."""

from ._access import accessing, check_size, count_marks, first_bytes, read_text, resolve
from ._arrays import read_npy, read_sparse
from ._delimited_text import NO_DATA, TABLE_OPTIONS, Row, Table, TableFile, TableSpec, is_number
from ._documents import PLAIN_INTEGER, read_document, read_json
from ._gpx import read_gpx
from ._layout import (
    LATITUDE_HEADINGS,
    LONGITUDE_HEADINGS,
    VERTEX_HEADINGS,
    Columns,
    Places,
    column,
    end_columns,
    first_row,
    read_columns,
    read_table,
    words,
)
from ._models import (
    LonLat,
    Number,
    RowCol,
    StrictModel,
    Vertex,
    VertexName,
    WholeNumber,
    as_place,
    validated,
)
from ._raster_forms import (
    Labels,
    doubt_raster,
    is_code,
    raster_of_points,
    without_labels,
    without_no_data,
)
from ._rasters import parse_raster

__all__ = [
    "LATITUDE_HEADINGS",
    "LONGITUDE_HEADINGS",
    "NO_DATA",
    "PLAIN_INTEGER",
    "TABLE_OPTIONS",
    "VERTEX_HEADINGS",
    "Columns",
    "Labels",
    "LonLat",
    "Number",
    "Places",
    "Row",
    "RowCol",
    "StrictModel",
    "Table",
    "TableFile",
    "TableSpec",
    "Vertex",
    "VertexName",
    "WholeNumber",
    "accessing",
    "as_place",
    "check_size",
    "column",
    "count_marks",
    "doubt_raster",
    "end_columns",
    "first_bytes",
    "first_row",
    "is_code",
    "is_number",
    "parse_raster",
    "raster_of_points",
    "read_columns",
    "read_document",
    "read_gpx",
    "read_json",
    "read_npy",
    "read_sparse",
    "read_table",
    "read_text",
    "resolve",
    "validated",
    "without_labels",
    "without_no_data",
    "words",
]
