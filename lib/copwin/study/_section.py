"""What every part of the config has in common."""

from collections.abc import Hashable
from typing import Annotated, TypeVar

from pydantic import AfterValidator, ConfigDict, Field

from .._files import StrictModel

T = TypeVar("T", bound=Hashable)


class Section(StrictModel):
    """A mapping in the config. Unknown keys are refused."""

    model_config = ConfigDict(
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )

    def check(self) -> None:
        """Raise `InputError` for mistakes that show only on reading files or building graphs.

        The workflow calls this once for each chosen study, before any job starts.
        """


def distinct(values: list[T]) -> list[T]:
    """`values`, if none of them is repeated."""
    for position, value in enumerate(values):
        if value in values[:position]:
            raise ValueError(f"{value!r} is listed twice")
    return values


Axis = Annotated[list[T], Field(min_length=1), AfterValidator(distinct)]
"""One axis of a grid: at least one value, none repeated."""
