"""Truth tables of up to three operands, as bytes. Bit `4 * a + 2 * b + c` is the result, as in AVX-512's `vpternlog`.

Python's operators on `A`, `B` and `C` make a table: `B & ~C & TRUE`. A gate with two operands has `b` and `c`, and
one that only copies has `c`.
"""

import itertools

import numpy as np

from ggp.runtime.arrays import Bytes

A = 0xF0
B = 0xCC
C = 0xAA
TRUE = 0xFF
COPY = C
NOT = TRUE ^ C

ORDERS = np.array(list(itertools.permutations(range(3))), np.uint8)
"""[order, place]: the operand that goes there. The first two orders leave `a` where it is."""


def _of(a: int, b: int, c: int) -> Bytes:
    """What each table becomes, if the functions with these tables are its operands."""
    bits = np.arange(8)
    rows = 4 * (a >> bits & 1) + 2 * (b >> bits & 1) + (c >> bits & 1)
    return np.asarray(((np.arange(256)[:, None] >> rows & 1) << bits).sum(axis=1), np.uint8)


REORDERED = np.array([_of(*np.array([A, B, C])[np.argsort(order)]) for order in ORDERS])
"""[order, table]: the table that gives the same results from the operands in that order."""
NEGATED = np.array([_of(~A, B, C), _of(A, ~B, C), _of(A, B, ~C)])
"""[operand, table]: the table that gives the same results from that operand's negation."""
MOVED = np.array([[[_of(a, b, c) for c in (A, B, C)] for b in (A, B, C)] for a in (A, B, C)])
"""[place of a, of b, of c, table]: the table that finds its operands in those places."""
