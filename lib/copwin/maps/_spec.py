"""What a user may write for a raster, and for an area."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from .._files import Number, StrictModel, TableFile, WholeNumber


class MapFile(TableFile):
    """A raster, and what its file leaves open. `band` counts from 1."""

    variable: str | None = None
    band: WholeNumber | None = None
    crs: str | WholeNumber | None = None
    nodata: Number | None = None


def _with_options(value: Any) -> Any:
    return value if isinstance(value, Mapping | MapFile) else {"file": value}


MapSpec = Annotated[MapFile, BeforeValidator(_with_options)]


class Area(StrictModel):
    """Square cells of `cell` metres over a raster, or over all the tracks in a file."""

    area: MapSpec
    cell: Annotated[Number, Field(gt=0, allow_inf_nan=False)] | None = None
    lattice: Literal["king", "grid"] = "king"
    mask: MapSpec | None = None
