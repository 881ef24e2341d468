"""The forms that the values in a problem file may take, as pydantic types."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Discriminator, Tag

from .._files import Number, StrictModel, TableFile, Vertex, WholeNumber, is_number
from ..maps import MapFile
from ._ground import has_options, named_file


def _form(value: Any) -> str:
    if isinstance(value, Mapping | StrictModel):
        return "<mapping>"
    if isinstance(value, list | tuple):
        return "<rows>" if value and isinstance(value[0], list | tuple) else "<list>"
    return "<text>" if isinstance(value, str) and not is_number(value) else "<number>"


def _triples(*kinds: Any, name: str, form: str) -> Any:
    def check(row: Any) -> Any:
        if not isinstance(row, list | tuple) or len(row) != 3:
            raise ValueError(f"write {name} as [{form}]")
        return row

    return list[Annotated[tuple[*kinds], BeforeValidator(check)]]  # type: ignore[valid-type]


def file_or(form: Any) -> Any:
    """`form`, or a file: as text, or as a `TableFile` if it has options."""
    return Annotated[
        Annotated[form, Tag("<given>")]
        | Annotated[str, Tag("<text>")]
        | Annotated[TableFile, Tag("<table>")],
        Discriminator(
            lambda value: (
                "<table>" if has_options(value) else "<text>" if named_file(value) else "<given>"
            )
        ),
        BeforeValidator(lambda value: value if has_options(value) else _as_text(value)),
    ]


def _as_text(value: Any) -> Any:
    return str(path) if (path := named_file(value)) else value


Transitions: Any = _triples(
    Vertex, Vertex, Number, name="a transition", form="from, to, probability"
)
Drift: Any = _triples(
    WholeNumber, WholeNumber, Number, name="an offset", form="rows, columns, probability"
)
Sees: Any = file_or(_triples(Vertex, Vertex, Number, name="an entry", form="from, vertex, factor"))
Delays: Any = file_or(_triples(Vertex, Vertex, WholeNumber, name="an edge", form="from, to, steps"))
Spells: Any = _triples(
    Vertex, WholeNumber, WholeNumber, name="an entry", form="vertex, first step, last step"
)
ModeName = Annotated[str, BeforeValidator(str)]
StartSpec = Annotated[
    Annotated[Vertex, Tag("<one>")] | Annotated[list[Vertex], Tag("<many>")],
    Discriminator(lambda value: "<many>" if isinstance(value, list | tuple) else "<one>"),
]
ValuesSpec = Annotated[
    Annotated[Number, Tag("<number>")]
    | Annotated[str, Tag("<text>")]
    | Annotated[MapFile, Tag("<file>")]
    | Annotated[dict[Vertex, Number], Tag("<mapping>")]
    | Annotated[list[Number], Tag("<list>")]
    | Annotated[list[list[Number]], Tag("<rows>")],
    Discriminator(lambda value: "<file>" if named_file(value) else _form(value)),
    BeforeValidator(
        lambda value: (
            {"file": named_file(value)} if named_file(value) and not has_options(value) else value
        )
    ),
]


def mapping_or(model: Any, rows: Any) -> Any:
    """A mapping with the keys of `model`, or else `rows`, which may be in a file."""
    return Annotated[
        Annotated[model, Tag("<mapping>")] | Annotated[rows, Tag("<list>")],
        Discriminator(
            lambda value: (
                "<list>" if _form(value) != "<mapping>" or named_file(value) else "<mapping>"
            )
        ),
    ]
