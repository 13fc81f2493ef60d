"""Names for the arrays that kernels take.

Each repeats its element type after its number of dimensions, so that `jit` need not look inside numpy's alias,
whose form changes between versions.
"""

from typing import Annotated, TypeAlias

import numpy as np
from numpy.typing import NDArray

Flags: TypeAlias = Annotated[NDArray[np.bool_], 1, np.bool_]
FlagTable: TypeAlias = Annotated[NDArray[np.bool_], 2, np.bool_]
Bytes: TypeAlias = Annotated[NDArray[np.uint8], 1, np.uint8]
ByteTable: TypeAlias = Annotated[NDArray[np.uint8], 2, np.uint8]
Ints: TypeAlias = Annotated[NDArray[np.int32], 1, np.int32]
IntTable: TypeAlias = Annotated[NDArray[np.int32], 2, np.int32]
IntCube: TypeAlias = Annotated[NDArray[np.int32], 3, np.int32]
Longs: TypeAlias = Annotated[NDArray[np.int64], 1, np.int64]
LongTable: TypeAlias = Annotated[NDArray[np.int64], 2, np.int64]
Floats: TypeAlias = Annotated[NDArray[np.float32], 1, np.float32]
FloatTable: TypeAlias = Annotated[NDArray[np.float32], 2, np.float32]
DoubleTable: TypeAlias = Annotated[NDArray[np.float64], 2, np.float64]
Doubles: TypeAlias = Annotated[NDArray[np.float64], 1, np.float64]
Words: TypeAlias = Annotated[NDArray[np.uint64], 1, np.uint64]
WordTable: TypeAlias = Annotated[NDArray[np.uint64], 2, np.uint64]

BUNDLE = 32
"""The length of a row in the tables that `bundles` works on."""
_CACHE_LINE = 64


def new_bundles(rows: int) -> FloatTable:
    """A table of bundles that are all zero, aligned so that each takes as few cache lines as it can."""
    memory = np.zeros(rows * BUNDLE + _CACHE_LINE, np.float32)
    skip = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return memory[skip : skip + rows * BUNDLE].reshape(rows, BUNDLE)
