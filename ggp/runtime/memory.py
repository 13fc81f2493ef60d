"""Large arrays that take memory only where they are written, and pausing the garbage collector."""

import contextlib
import gc
import math
import mmap
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_LEAST_FOR_OWN_PAGES = 256 << 10
_LEAST_FOR_HUGE_PAGES = 4 << 20


def paged_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros in pages of their own.

    `np.zeros` may put up to 32 MB on malloc's heap, which keeps the pages when the array has gone.
    """
    size = math.prod(shape) * np.dtype(dtype).itemsize
    try:
        return np.zeros(shape, dtype) if size < _LEAST_FOR_OWN_PAGES else np.ndarray(shape, dtype, _fresh_pages(size))
    except OSError:
        raise MemoryError(f"the system refused {size / 2**20:,.1f} MB") from None


def _fresh_pages(size: int) -> mmap.mmap:
    if sys.platform == "win32":
        return mmap.mmap(-1, size)
    pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    if sys.platform == "linux" and size >= _LEAST_FOR_HUGE_PAGES:
        # Huge pages make scattered reads faster, but not every Linux has them.
        with contextlib.suppress(OSError):
            pages.madvise(mmap.MADV_HUGEPAGE)
    return pages


@contextlib.contextmanager
def collection_paused() -> Iterator[None]:
    """Pause the garbage collector.

    For code that makes millions of lasting objects: the collector would look at them all, again and again.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
