"""The pydantic types that users' documents share, and their errors as one line."""

import reprlib
from collections.abc import Mapping
from numbers import Integral
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from .._errors import InputError
from .._messages import suggestion

Model = TypeVar("Model", bound=BaseModel)


class StrictModel(BaseModel):
    """A model that refuses an unknown key, and suggests the nearest one it knows."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if isinstance(data, cls):
            return data
        names = [field.alias or name for name, field in cls.model_fields.items()]
        keys = f"the keys are {', '.join(names)}"
        if not isinstance(data, Mapping):
            raise ValueError(f"expected `key: value` entries, not {reprlib.repr(data)}; {keys}")
        for key in data:
            if key not in names:
                hint = suggestion(str(key), names) or f"; {keys}"
                raise ValueError(f"unknown key {key!r}{hint}")
        return data


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"expected a number, not {value}")
    if value == "":
        raise ValueError(
            "the number is missing; put a space after the colon, and no comma in a number"
        )
    return value


Number = Annotated[float, BeforeValidator(_number)]
WholeNumber = Annotated[int, BeforeValidator(_number)]


class LonLat(StrictModel):
    """A place on the Earth, in degrees of WGS 84."""

    lon: Annotated[Number, Field(ge=-360, le=360)]
    lat: Annotated[Number, Field(ge=-90, le=90)]

    def __str__(self) -> str:
        return f"{{lon: {self.lon}, lat: {self.lat}}}"


class RowCol(StrictModel):
    """A cell of a lattice, counted from 0 at the top left."""

    row: WholeNumber
    col: WholeNumber

    def __str__(self) -> str:
        return f"{{row: {self.row}, col: {self.col}}}"


def as_place(value: object) -> LonLat | RowCol | None:
    """The place that `value` is, or writes as a mapping; None for anything else."""
    if isinstance(value, Mapping):
        return validated(RowCol, value) if {"row", "col"} & set(value) else validated(LonLat, value)
    return value if isinstance(value, LonLat | RowCol) else None


def _vertex(value: Any) -> int | str:
    if isinstance(value, bool) or value is None:
        raise ValueError(f"a vertex's name was read as {value}; put it in quotes")
    if isinstance(value, list | tuple | Mapping | BaseModel) or value == "":
        raise ValueError(f"expected a vertex, not {reprlib.repr(value)}")
    return int(value) if isinstance(value, Integral) else str(value)


VertexName = Annotated[int | str, BeforeValidator(_vertex)]
Vertex = Annotated[
    int | str | LonLat | RowCol, BeforeValidator(lambda value: as_place(value) or _vertex(value))
]


def validated(model: type[Model], data: Any) -> Model:
    """`data` as a `model`, or an InputError that names the first key at fault.

    The tags of unions are written in angle brackets, so that they can be left out of messages.
    """
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
    keys = [str(key) for key in fault["loc"] if not str(key).startswith(("<", "[key]"))]
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"])
    elif fault["type"] == "missing":
        cause = "this is missing; add it"
    else:
        wanted = fault["msg"].partition(", unable")[0].removeprefix("Input ")
        cause = f"{wanted} (got {reprlib.repr(fault['input'])})"
    raise InputError(f"{'.'.join(keys)}: {cause}" if keys else cause)
