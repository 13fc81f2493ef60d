"""Names for the arrays that kernels take. Each carries its number of dimensions for `ggp.jit`. Internal."""

from typing import Annotated, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bytes: TypeAlias = Annotated[NDArray[np.uint8], 1]
ByteTable: TypeAlias = Annotated[NDArray[np.uint8], 2]
Ints: TypeAlias = Annotated[NDArray[np.int32], 1]
IntTable: TypeAlias = Annotated[NDArray[np.int32], 2]
IntCube: TypeAlias = Annotated[NDArray[np.int32], 3]
Longs: TypeAlias = Annotated[NDArray[np.int64], 1]
Floats: TypeAlias = Annotated[NDArray[np.float32], 1]
FloatTable: TypeAlias = Annotated[NDArray[np.float32], 2]
DoubleTable: TypeAlias = Annotated[NDArray[np.float64], 2]
Doubles: TypeAlias = Annotated[NDArray[np.float64], 1]
Words: TypeAlias = Annotated[NDArray[np.uint64], 1]
WordTable: TypeAlias = Annotated[NDArray[np.uint64], 2]
