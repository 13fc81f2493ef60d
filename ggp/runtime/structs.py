"""Structs: blocks of memory with named fields, which Python and kernels both read as `sprite.x`.

A kernel takes a struct as one pointer, however much it holds. That suits code with many small functions over one large
state, where a named tuple would pass each of its arrays in every call.
"""

import typing
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from ggp.runtime.memory import paged_zeros

Byte: TypeAlias = Annotated[int, np.uint8]
Short: TypeAlias = Annotated[int, np.int16]
Index: TypeAlias = Annotated[int, np.uint16]
Int: TypeAlias = Annotated[int, np.int32]

_PLAIN = {int: np.int64, float: np.float64, bool: np.bool_}


class _StructClass(type):
    @property
    def numba_type(cls) -> Any:
        """What the class stands for in the signature of a kernel."""
        import numba  # Not at the top: a layout is of use without it.

        return numba.from_dtype(cast(type["Struct"], cls).dtype)


class Struct(metaclass=_StructClass):
    """The base of a layout. A field is a number, a flag, another struct, or `Annotated[list[ITEM], LENGTH]`.

    The class only describes the memory. Its instances are numpy's records, so no field may have the name of one of
    their attributes, such as `size`.
    """

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        hints = typing.get_type_hints(cls, include_extras=True)
        fields = [(name, _dtype_of(hint)) for name, hint in hints.items() if name != "dtype"]
        assert not any(hasattr(np.record, name) for name, _ in fields)
        cls.dtype = np.dtype(fields, align=True)

    @classmethod
    def new(cls) -> Self:
        """A struct that is all zero. It takes memory only where it is written."""
        return cls.boxed()[0]

    @classmethod
    def boxed(cls) -> Sequence[Self]:
        """A new struct in an array of one. Python passes that to a kernel far faster than a bare one."""
        return cast(Sequence[Self], paged_zeros((1,), cls.dtype).view(np.recarray))


def as_array(items: list[Any]) -> NDArray[Any]:
    """A list in a struct as the array that it really is, for Python to read or write many items at once."""
    return cast(NDArray[Any], items)


def _dtype_of(hint: Any) -> Any:
    if hint in _PLAIN:
        return _PLAIN[hint]
    if typing.get_origin(hint) is not Annotated:
        return hint.dtype
    base, detail = typing.get_args(hint)
    return (_dtype_of(typing.get_args(base)[0]), (detail,)) if typing.get_origin(base) is list else detail
