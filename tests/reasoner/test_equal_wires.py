"""The proofs that wires equal those of a copy with its inputs in another order, held against truth tables."""

import itertools
import random

import numpy as np
import pytest

from ggp.core.propnet import FALSE, FEEDBACK, FIRST_FACT, TRUE, Propnet
from ggp.reasoner.proving import normal_form
from ggp.reasoner.proving.diagram import diagram_of
from ggp.reasoner.proving.normal_form import NormalForm
from ggp.reasoner.proving.structural_hashing import StructuralHasher
from ggp.runtime.limit import UNLIMITED

INPUTS = 5
STATES = np.array(list(itertools.product([False, True], repeat=INPUTS)))
ORDERS = np.array(list(itertools.permutations(range(INPUTS))))
A, B, C, D, E = FACTS = [2 * (FIRST_FACT + fact) for fact in range(INPUTS)]


class Gates:
    """Gates just as they are asked for, unless an operand is a constant."""

    def __init__(self):
        self.operands = [(0, 0)] * (FIRST_FACT + INPUTS)

    def both(self, one, other):
        if min(one, other) in (FALSE, TRUE):
            return max(one, other) if min(one, other) == TRUE else FALSE
        self.operands.append((one, other))
        return 2 * (len(self.operands) - 1)

    def either(self, one, other):
        return self.both(one ^ 1, other ^ 1) ^ 1

    def propnet(self):
        none = np.zeros(0, np.int32)
        left, right = np.array(self.operands, np.int32).T.copy()
        outputs = dict.fromkeys(["terminal", "legal", "goals", "probes", "percepts"], none)
        return Propnet(left, right, none.reshape(0, 2), np.zeros(1, np.int32), next=np.array(FACTS), **outputs)

    def truth(self, sources):
        """`[wire, state]`, in the copy whose input `i` is `sources[i]`."""
        rows = [row for own in [np.zeros(len(STATES), bool), *STATES.T[sources]] for row in (own, ~own)]
        for one, other in self.operands[FIRST_FACT + INPUTS :]:
            own = rows[one] & rows[other]
            rows += [own, ~own]
        return np.array(rows)


@pytest.mark.parametrize("multiplies_out", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_wires_with_one_form_have_one_truth_table(seed, multiplies_out):
    rng = random.Random(seed)
    gates = Gates()
    for _ in range(300):
        gates.both(*(rng.randrange(A, 2 * len(gates.operands)) for _ in range(2)))
    wires = np.arange(2 * len(gates.operands), dtype=np.int32)
    forms = NormalForm(gates.propnet(), wires, multiplies_out=multiplies_out)
    tables = {}
    for sources in ORDERS[::17]:
        for form, table in zip(forms.given(sources, UNLIMITED).tolist(), gates.truth(sources).tolist(), strict=True):
            assert tables.setdefault(form, table) == table
    assert len(tables) < len(wires) * len(ORDERS[::17])


def orders_that_keep(gates, wire, proof):
    """The orders of the inputs that are proven to keep a wire, and those that do."""
    own = gates.truth(ORDERS[0])[wire]
    proven = [order.tolist() for order in ORDERS if proof(order)]
    return proven, [order.tolist() for order in ORDERS if np.array_equal(gates.truth(order)[wire], own)]


def majority():
    """Two of three, as `a(b + c) + bc`."""
    gates = Gates()
    return gates, np.array([gates.either(gates.both(A, gates.either(B, C)), gates.both(B, C))], np.int32)


def test_taking_out_a_common_factor_hides_no_symmetry():
    gates, wires = majority()
    hasher = StructuralHasher(gates.propnet(), wires)
    proven, true = orders_that_keep(gates, wires[0], lambda order: hasher.are_alike(order, wires, wires, UNLIMITED)[0])
    assert proven == true and len(true) == 6 * 2


def test_nothing_is_proven_by_forms_that_had_no_room(monkeypatch):
    monkeypatch.setattr(normal_form, "_MOST_NODES", 3)
    gates, wires = majority()
    assert not StructuralHasher(gates.propnet(), wires).are_alike(ORDERS[-1], wires, wires, UNLIMITED)[0]


def test_the_feedback_of_a_cycle_equals_nothing_else():
    gates = Gates()
    wires = np.array([gates.both(gates.both(A, FEEDBACK), C)], np.int32)
    swapped = np.array([1, 0, 2, 3, 4])
    assert not StructuralHasher(gates.propnet(), wires).are_alike(swapped, wires, wires, UNLIMITED)[0]


@pytest.mark.parametrize("weights", [(1, 1, 1, 1, 1), (1, 2, 1, 2, 1), (2, 1, 1, 1, 2), (1, 2, 3, 1, 1)])
def test_a_diagram_tells_which_orders_keep_a_count(weights):
    gates = Gates()
    at_least = [TRUE, FALSE, FALSE, FALSE, FALSE]
    for fact, weight in zip(FACTS, weights, strict=True):
        at_least = [
            TRUE,
            *(gates.either(at_least[n], gates.both(fact, at_least[max(0, n - weight)])) for n in range(1, 5)),
        ]
    diagram = diagram_of(gates.propnet(), np.array(at_least[4:], np.int32), UNLIMITED)
    places = np.zeros(1, np.int32)
    proven, true = orders_that_keep(
        gates, at_least[4], lambda order: diagram.equals_its_copy(order, places, places, UNLIMITED)
    )
    assert proven == true
