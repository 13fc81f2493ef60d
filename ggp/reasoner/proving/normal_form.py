"""Making a propnet's gates again in a *normal form*, so that equal wires are more often the same wire.

The compiler orders operands by their numbers, and takes common factors out as they come. So two rules that mirror each
other get unlike gates. The normal form undoes both: a conjunction is a sorted chain of all its operands, and
`a(b + c) + d` may be multiplied out to `ab + ac + d`. Each step is a law of logic, so wires with one form are equal.
"""

from typing import NamedTuple

import numpy as np

from ggp.core.propnet import FALSE, FEEDBACK, FIRST_FACT, Propnet
from ggp.reasoner.compiler.aig import Aig, and_all, new_aig, new_node
from ggp.runtime.arrays import Ints, Longs
from ggp.runtime.jit import helper, inlined, kernel
from ggp.runtime.limit import Limit
from ggp.runtime.memory import paged_zeros

_WIDE = 32  # A conjunction or a sum with more operands is kept whole wherever it is used.
_MOST_SUMS = 2  # In a product that is multiplied out.
_WORK_PER_GATE = 30
_LEAST_WORK = 300_000
_WORK_PER_SECOND = 20_000_000  # The kernel cannot be stopped.
_MOST_NODES = 2_000_000


class _Gates(NamedTuple):
    """Those of the propnet, or those of its forms."""

    left: Ints
    right: Ints
    widths: Ints  # [node]: how many operands it has, if it is more than a link in a chain
    first: int  # The nodes before this are inputs.


class _Workshop(NamedTuple):
    """The forms that have been made, which are wires of a new graph, and room to make more."""

    aig: Aig
    forms: _Gates
    work: Longs  # [0]: how many more wires may be visited. Below 0, the forms are not to be trusted.
    walk: Longs  # [0]: the number of the latest walk
    visited: Longs  # [wire]: the number of the last walk that came by
    waiting: Longs
    leaves: Longs
    operands: Longs
    factors: Longs
    terms: Longs  # The negated terms of each factor of a product. A factor that is no sum has one.
    first_terms: Longs  # [factor]
    denials: Longs


class NormalForm:
    """The forms of some outputs of a propnet, and of those of copies whose inputs are in another order."""

    def __init__(self, propnet: Propnet, outputs: Ints, *, multiplies_out: bool) -> None:
        cone = propnet.cone(outputs)
        self._propnet = propnet
        self._roots = _roots(propnet, cone, outputs)
        self._multiplies_out = multiplies_out
        self._work = _LEAST_WORK + _WORK_PER_GATE * len(cone)
        aig = new_aig(np.array([propnet.input_count], np.int32), min(self._work, _MOST_NODES))
        forms = _Gates(aig.left, aig.right, paged_zeros(aig.left.shape, np.int32), propnet.input_count)
        wires = 2 * max(len(aig.left), len(propnet.left)) + _WIDE * _WIDE
        counters = np.zeros((2, 1), np.int64)
        lists = (paged_zeros((wires,), np.int64) for _ in range(6))
        self._shop = _Workshop(aig, forms, *counters, *lists, *np.zeros((2, _WIDE + 1), np.int64))

    def given(self, sources: Longs, limit: Limit) -> Longs | None:
        """The form of each output, by its wire, in a copy whose input `i` is `sources[i]`.

        None if the forms take too much room or time.
        """
        propnet = self._propnet
        gates = _Gates(propnet.left, propnet.right, np.zeros_like(propnet.left), propnet.input_count)
        of_wire = np.arange(2 * len(propnet.left))
        of_wire[2 * FIRST_FACT : 2 * propnet.input_count] = of_wire.reshape(-1, 2)[FIRST_FACT + sources].ravel()
        self._shop.work[0] = min(self._work, _WORK_PER_SECOND * limit.seconds)
        is_made = _make_forms(self._shop, gates, self._roots, self._multiplies_out, of_wire, of_wire.copy())
        return of_wire if is_made else None


def _roots(propnet: Propnet, cone: Ints, outputs: Ints) -> Ints:
    """The gates of a cone that are more than a link in a chain: outputs, negated gates and feedback."""
    is_feedback = propnet.right[cone] == FEEDBACK
    operands = np.concatenate([propnet.left[cone[~is_feedback]], propnet.right[cone[~is_feedback]]])
    is_root = np.zeros(len(propnet.left), bool)
    is_root[np.concatenate([outputs >> 1, operands[operands & 1 == 1] >> 1, cone[is_feedback]])] = True
    return cone[is_root[cone]]


@inlined
def _visit(shop: _Workshop, wire: int, waiting: int) -> int:
    """Put a wire among the waiting ones, unless this walk has met it. Returns how many wait."""
    shop.work[0] -= 1
    if shop.visited[wire] == shop.walk[0]:
        return waiting
    shop.visited[wire] = shop.walk[0]
    shop.waiting[waiting] = wire
    return waiting + 1


@inlined
def _flatten(shop: _Workshop, gates: _Gates, wires: Longs, leaves: Longs) -> int:
    """List the operands of the conjunction of some wires, with narrow conjunctions taken apart. Returns how many."""
    shop.walk[0] += 1
    waiting = 0
    for wire in wires:
        waiting = _visit(shop, wire, waiting)
    count = 0
    while waiting:
        waiting -= 1
        wire = shop.waiting[waiting]
        node = wire >> 1
        if wire & 1 or node < gates.first or gates.right[node] == FEEDBACK or gates.widths[node] > _WIDE:
            leaves[count] = wire
            count += 1
        else:
            waiting = _visit(shop, gates.left[node], waiting)
            waiting = _visit(shop, gates.right[node], waiting)
    return count


@inlined
def _list_operands(shop: _Workshop, gates: _Gates, wire: int, operands: Longs) -> int:
    operands[0] = wire
    return _flatten(shop, gates, operands[:1], operands)


@helper
def _conjunction(shop: _Workshop, forms: Longs) -> int:
    """The form of the conjunction of some forms."""
    count = _flatten(shop, shop.forms, forms, shop.leaves)
    if shop.aig.size[0] + count >= len(shop.aig.left):
        shop.work[0] = -1
        return FALSE
    form = and_all(shop.aig, shop.leaves[:count])
    if form & 1 == 0:
        shop.forms.widths[form >> 1] = max(count, shop.forms.widths[form >> 1])
    return form


@helper
def _list_terms(shop: _Workshop, factors: Longs) -> int:
    """List the terms of some factors. Returns how many their product has, or 0 if that is too many to make."""
    count = 1
    sums = 0
    for place, factor in enumerate(factors):
        first = shop.first_terms[place]
        terms = _list_operands(shop, shop.forms, factor ^ 1, shop.terms[first:])
        shop.first_terms[place + 1] = first + terms
        count *= terms
        sums += terms > 1
        if count > _WIDE or sums > _MOST_SUMS:
            return 0
    return count


@helper
def _denial(shop: _Workshop, factors: Longs, count: int) -> int:
    """The negation of a product with so many listed terms: "not `a(b + c)`" is "not `ab` and not `ac`"."""
    for number in range(count):
        choices = number
        for place in range(len(factors)):
            first = shop.first_terms[place]
            terms = shop.first_terms[place + 1] - first
            factors[place] = shop.terms[first + choices % terms] ^ 1
            choices //= terms
        shop.denials[number] = _conjunction(shop, factors) ^ 1
    return _conjunction(shop, shop.denials[:count])


@inlined
def _look_up(wires: Longs, forms: Longs, found: Longs) -> None:
    for place, wire in enumerate(wires):
        found[place] = forms[wire]


@kernel
def _make_forms(
    shop: _Workshop, gates: _Gates, roots: Ints, multiplies_out: bool, of_wire: Longs, as_operand: Longs
) -> bool:
    """Fill in two forms for the wires of each root, given those of the inputs. Returns whether there was room.

    They differ for a negated product, which is a term of a sum. Only `as_operand` has it multiplied out.
    """
    for root in roots:
        if shop.work[0] < 0 or shop.aig.size[0] >= len(shop.aig.left):
            return False
        operands = shop.operands[: _list_operands(shop, gates, 2 * root, shop.operands)]
        factors = shop.factors[: len(operands)]
        gates.widths[root] = len(operands)
        _look_up(operands, as_operand, factors)
        is_feedback = gates.right[root] == FEEDBACK
        form = 2 * new_node(shop.aig, FALSE, FEEDBACK) if is_feedback else _conjunction(shop, factors)
        for sign in range(2):
            of_wire[2 * root + sign] = form ^ sign
            as_operand[2 * root + sign] = form ^ sign
        if multiplies_out and len(operands) <= _WIDE:
            _look_up(operands, of_wire, factors)
            count = _list_terms(shop, factors)
            if count > 1:
                as_operand[2 * root + 1] = _denial(shop, factors, count)
    return bool(shop.work[0] >= 0)
