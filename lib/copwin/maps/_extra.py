"""The libraries that only maps need."""

from importlib import import_module
from typing import Any

from .._errors import InputError


def library(name: str) -> Any:
    """A module of the extra `maps`, or a refusal that says how to install it."""
    try:
        return import_module(name)
    except ImportError as error:
        extra = "parcels" if name.startswith(("pyarrow", "zarr")) else "maps"
        raise InputError(
            f"maps need {error.name or name}, which is missing; install the extra copwin[{extra}]"
        ) from None
