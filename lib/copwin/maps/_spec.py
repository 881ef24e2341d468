"""What a user may write for a raster, and for an area."""

from collections.abc import Mapping
from math import isfinite
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from .._files import Labels, Number, StrictModel, TableFile, WholeNumber
from ._times import Time


def _rectangle(edges: list[float]) -> list[float]:
    if len(edges) != 4 or not all(map(isfinite, edges)):
        raise ValueError("write four numbers, as [west, south, east, north]")
    if edges[0] >= edges[2] or edges[1] >= edges[3]:
        raise ValueError("in [west, south, east, north], east and north must be the larger")
    return edges


class MapFile(TableFile):
    """A raster, and what its file leaves open. `band` counts from 1.

    `labels` says which margins of a plain raster are no values. Some `columns` list points.
    """

    variable: str | None = None
    band: WholeNumber | None = None
    crs: str | WholeNumber | None = None
    nodata: Number | None = None
    time: Time | None = None
    bounds: Annotated[list[Number], AfterValidator(_rectangle)] | None = None
    south_up: bool | None = None
    labels: Labels | None = None


class MaskFile(MapFile):
    """A `strict` mask closes every cell that it touches. `outside` closes what it leaves free."""

    strict: bool = False
    outside: bool = False


def _with_options(value: Any) -> Any:
    return value if isinstance(value, Mapping | MapFile) else {"file": value}


class Area(StrictModel):
    """Square cells of `cell` metres over a raster, polygons, or all the tracks in a file."""

    area: Annotated[MapFile, BeforeValidator(_with_options)]
    cell: Annotated[Number, Field(gt=0, allow_inf_nan=False)] | None = None
    lattice: Literal["king", "grid"] = "king"
    mask: Annotated[MaskFile, BeforeValidator(_with_options)] | None = None
