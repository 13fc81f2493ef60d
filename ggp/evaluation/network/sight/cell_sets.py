"""Sets of cells for kernels. Each is a packed row, and can be listed in a queue."""

from ggp.runtime.arrays import Ints, WordTable
from ggp.runtime.intrinsics import count_bits, index, lowest_bit
from ggp.runtime.jit import inlined
from ggp.runtime.words import set_bit, word_of


@inlined
def clear_set(sets: WordTable, row: int) -> None:
    """Take all the cells out of a set."""
    for word in range(sets.shape[1]):
        sets[index(row), word] = 0


@inlined
def sort_by_content(contents: Ints, sets: WordTable) -> None:
    """Fill in a set for each content."""
    for row in range(len(sets)):
        clear_set(sets, row)
    for cell in range(len(contents)):
        set_bit(sets, contents[cell], cell)


@inlined
def add_to_set(target: WordTable, row: int, source: WordTable, source_row: int) -> None:
    """Add all the cells of one set to another."""
    for word in range(target.shape[1]):
        target[index(row), word] |= source[index(source_row), word]


@inlined
def size_of(sets: WordTable, row: int) -> int:
    """How many cells a set has."""
    size = 0
    for word in range(sets.shape[1]):
        size += count_bits(word_of(sets, row, word))
    return size


@inlined
def enqueue(queue: Ints, end: int, word: int, cells: int) -> int:
    """Append the cells of one word of a set to a queue. Returns its new end."""
    while cells:
        queue[index(end)] = 64 * word + lowest_bit(cells)
        cells &= cells - 1
        end += 1
    return end


@inlined
def list_set(sets: WordTable, row: int, queue: Ints) -> int:
    """Start a queue with the cells of a set. Returns how many they are."""
    end = 0
    for word in range(sets.shape[1]):
        end = enqueue(queue, end, word, word_of(sets, row, word))
    return end
