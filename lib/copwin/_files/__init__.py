"""Reading users' files into plain values, with errors that name the line and the cause.

_access                    finding and opening a file
_documents, _models        YAML and JSON, and the pydantic types that they are checked against
_delimited_text            a table's options, its cells and numbers, and the rule for doubt
_layout                    fills in the options that a table was not given
_rasters, _raster_forms    a table as a matrix, and what only passes for one
_arrays, _gpx              NumPy's and SciPy's files; GPS tracks
"""

# ruff: noqa: F401
from ._access import accessing, check_size, count_marks, first_bytes, read_text, reading_as, resolve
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
from ._rasters import is_header, parse_raster
