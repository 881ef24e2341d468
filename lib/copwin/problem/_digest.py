"""A hash of arrays, matrices and what holds them."""

from dataclasses import fields, is_dataclass
from hashlib import sha256
from typing import Any, cast

import numpy as np
from scipy import sparse


def digest_of(value: Any) -> str:
    """Equal for equal content. An object that occurs twice is read once."""
    known: dict[int, tuple[Any, bytes]] = {}

    def digest(part: Any) -> bytes:
        if id(part) not in known:
            known[id(part)] = part, sha256(content(part)).digest()
        return known[id(part)][1]

    def content(part: Any) -> Any:
        if sparse.issparse(part):
            rows = cast(Any, part).tocsr()
            indices = (each.astype(np.int32, copy=False) for each in (rows.indptr, rows.indices))
            return digest([rows.shape, *indices, rows.data])
        # A data frame's `repr` leaves out its middle.
        if hasattr(part, "__array__") and not isinstance(part, np.generic):
            if (array := np.asarray(part)).dtype.hasobject:
                return digest(array.tolist())
            return sha256(np.ascontiguousarray(array).data).digest() + repr(array.shape).encode()
        if isinstance(part, dict) and not all(type(key) is tuple for key in part):
            return digest(list(part.items()))
        if is_dataclass(part):
            # An optional field counts only if it is set, so that adding one changes no digest.
            unset = [f for f in fields(part) if f.default is None or f.default is False]
            unset = [f for f in unset if getattr(part, f.name) is f.default]
            return digest([getattr(part, f.name) for f in fields(part) if f not in unset])
        if isinstance(part, list | tuple) and not all(type(item) is int for item in part):
            return b"".join(map(digest, part))
        return repr(part).encode()

    return digest(value).hex()[:32]
