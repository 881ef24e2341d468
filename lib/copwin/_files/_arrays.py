"""NumPy's and SciPy's binary files, sized before they are loaded and never unpickled."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._errors import InputError
from .._limits import MAX_FILE_BYTES, check_array_size
from ._access import accessing, check_size, reading_as


def read_npy(path: Path) -> NDArray[Any]:
    """The array of real numbers in a `.npy` file."""
    check_size(path)
    with accessing():
        path.open("rb").close()
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, OverflowError, OSError) as error:  # Windows maps no short file.
        if "Python objects" in str(error):
            cause = "it holds pickled Python objects, which are never loaded"
        else:
            cause = f"it is cut short or is no .npy file ({error})"
        raise InputError(f"{cause}; save an array of numbers with numpy.save") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"it holds {array.dtype}, not real numbers")
    check_array_size(array.size)
    return np.asarray(array)


def read_sparse(path: Path) -> Any:
    """The matrix in a file written by `scipy.sparse.save_npz`."""
    check_size(path)
    faults = EOFError, MemoryError, zipfile.BadZipFile, zlib.error
    with reading_as("not a matrix as scipy.sparse.save_npz writes it", *faults):
        with accessing(), zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_FILE_BYTES:
            raise InputError(
                f"it unpacks to {size / 1e6:,.0f} MB; the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB"
            )
        matrix: Any = sparse.load_npz(path)
        # SciPy's compiled code trusts the indices.
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
    return matrix
