"""What every part of the config has in common."""

from collections.abc import Hashable
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from .._files import StrictModel

T = TypeVar("T", bound=Hashable)


class Section(StrictModel):
    """A mapping in the config. Unknown keys are refused."""

    model_config = ConfigDict(
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )


def _distinct(values: list[T]) -> list[T]:
    """`values`, if none of them is repeated."""
    for position, value in enumerate(values):
        if value in values[:position]:
            raise ValueError(f"{value!r} is listed twice")
    return values


def distinct_names(entries: list[Any]) -> list[Any]:
    """`entries`, if no two have the same `name`."""
    _distinct([entry.name for entry in entries])
    return entries


def number_from_text(value: Any) -> Any:
    """YAML reads 1.5e8 as text, for want of a sign in the exponent."""
    if isinstance(value, bool):
        raise ValueError(f"expected a number, not {value}")
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return value


Count = Annotated[int, Field(ge=1), BeforeValidator(number_from_text)]
Amount = Annotated[float, Field(gt=0), BeforeValidator(number_from_text)]
Probability = Annotated[float, Field(ge=0, le=1), BeforeValidator(number_from_text)]
Axis = Annotated[list[T], Field(min_length=1), AfterValidator(_distinct)]
"""One axis of a grid: at least one value, none repeated."""
Named = Annotated[list[T], Field(min_length=1), AfterValidator(distinct_names)]
"""At least one entry, and no name repeated."""
