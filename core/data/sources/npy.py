"""NumPy's .npy files, alone or as the members of an .npz. Nothing is ever unpickled."""

from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from core.data.sources.arrays import check_declared, pair_up
from core.data.sources.files import File, damaged
from core.data.sources.names import within
from core.data.sources.parts import Part
from core.errors import InputError


def read_npy(source: str, files: list[File]) -> list[Part]:
    return pair_up(
        source, [(within(file.archive_name, file.path.stem), _read(file)) for file in files]
    )


def _read(file: File) -> NDArray[Any]:
    with file.open() as stream:
        try:
            is_first_version = npy.read_magic(stream) == (1, 0)
            header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
            shape, is_by_column, dtype = header(stream)
            if dtype.hasobject:
                raise InputError(
                    f"{file.path} holds Python objects, which are unsafe to load."
                    " Save it again after .astype(int) or .astype(str)."
                )
            check_declared(str(file.path), shape, dtype.itemsize)
            content = stream.read(int(np.prod(shape)) * dtype.itemsize + 1)
            return np.frombuffer(content, dtype).reshape(shape, order="F" if is_by_column else "C")
        except InputError:
            raise
        except (ValueError, SyntaxError, TokenError) as error:
            raise damaged(str(file.path)) from error
