"""Guards around the libraries that parse a whole graph file at once."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import ParseError

import networkx as nx

from .._errors import InputError
from .._files import accessing, count_marks
from .._limits import check_document_size, check_graph_size

_XML_MARKS = [re.compile(mark) for mark in (rb"<node\s", rb"<edge\s", rb"<\w", rb"<!ENTITY")]


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """networkx reports a malformed file with whatever exception it happens to meet."""
    try:
        with accessing(), warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"not valid {kind}: {error} is missing or unknown") from None
    except (
        nx.NetworkXError,
        ParseError,
        AttributeError,
        LookupError,
        OverflowError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"not valid {kind}: {' '.join(str(error).split())[:200]}") from None


def check_xml_size(path: Path) -> None:
    """Refuse an XML graph that is past the limits, without parsing it."""
    nodes, edges, elements, entities = count_marks(path, _XML_MARKS)
    check_graph_size(nodes, edges)
    check_document_size(elements)
    if entities:
        raise InputError("it defines XML entities, so its size cannot be told; write them out")
