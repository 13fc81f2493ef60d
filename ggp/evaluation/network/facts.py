"""The part of a network that reads single facts and patterns of them.

These inputs are few and on or off, so what they give the hidden layer is a sum of rows of weights. From one state to
the next, only the rows that change are added or taken away, as in the NNUE of chess programs.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ggp.evaluation.network.dense import add_row, add_to_row
from ggp.evaluation.network.design import MOST_FACTS_IN_A_PATTERN, Design
from ggp.runtime.arrays import BUNDLE, FloatTable, Ints, IntTable, WordTable, new_bundles
from ggp.runtime.bits import pack_flags
from ggp.runtime.intrinsics import lowest_bit
from ggp.runtime.jit import inlined
from ggp.runtime.words import word_of

NO_ROW = -1
BLOCKED = 1 << MOST_FACTS_IN_A_PATTERN
"""A pattern with a code from here on has a blocker, and is no input."""


class FactWiring(NamedTuple):
    """Which row of the dense weights belongs to each of an engine's facts."""

    inputs: WordTable  # One packed row of the facts that have one.
    fact_rows: Ints  # [fact]
    first_link: Ints  # Fact `f` has the links from `first_link[f]` up to `first_link[f + 1]`.
    links: IntTable  # [link]: a pattern, and what the fact adds to its code
    pattern_rows: IntTable  # [pattern, code]
    bias_row: int


class FactSums(NamedTuple):
    """What the facts of one state give the hidden layer."""

    state: WordTable  # One packed row.
    sums: FloatTable  # The bundles of the hidden layer.
    codes: Ints  # [pattern]
    rows: Ints  # [pattern]: the one that is in the sums
    touched: Ints  # This field and the later ones are scratch lists.
    old_rows: Ints
    new_rows: Ints


def wire_facts(design: Design, facts: Sequence[str]) -> FactWiring:
    """The rows for an engine's facts, which are given in the design's symbols."""
    row_of = {fact: row for row, fact in enumerate(design.facts)}
    fact_rows = [row_of.get(fact, NO_ROW) for fact in facts]
    links: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for number, pattern in enumerate(design.patterns):
        steps = [1 << place for place in range(len(pattern.facts))] + [BLOCKED] * len(pattern.blockers)
        for fact, step in zip(pattern.facts + pattern.blockers, steps, strict=True):
            links[fact].append((number, step))
    pattern_rows = np.full((len(design.patterns), BLOCKED), NO_ROW, np.int32)
    for row, place in enumerate(design.pattern_states, len(design.facts)):
        pattern_rows[place] = row
    return FactWiring(
        inputs=pack_flags(np.array([fact_rows]) != NO_ROW),
        fact_rows=np.array(fact_rows, np.int32),
        first_link=np.cumsum([0, *(len(links[row]) for row in fact_rows)], dtype=np.int32),
        links=np.array([link for row in fact_rows for link in links[row]], np.int32).reshape(-1, 2),
        pattern_rows=pattern_rows,
        bias_row=design.bias_row,
    )


def new_fact_sums(wiring: FactWiring, units: int) -> FactSums:
    """Room for the sums. They mean nothing until they are cleared."""
    codes, rows, old_rows, new_rows = np.zeros((4, len(wiring.pattern_rows) + 1), np.int32)
    touched = np.empty(len(wiring.links), np.int32)
    return FactSums(
        np.zeros_like(wiring.inputs), new_bundles(units // BUNDLE), codes, rows, touched, old_rows, new_rows
    )


@inlined
def clear_facts(wiring: FactWiring, weights: FloatTable, facts: FactSums) -> None:
    """Go back to the state without facts, as is needed whenever the weights have changed."""
    facts.state[:] = 0
    facts.sums[:] = 0
    facts.codes[:] = 0
    facts.rows[:] = NO_ROW
    add_row(facts.sums, weights, wiring.bias_row, 1)


@inlined
def _switch_facts(wiring: FactWiring, weights: FloatTable, facts: FactSums, states: WordTable, state: int) -> int:
    """Bring the facts' rows and the patterns' codes up to a state. Returns how many patterns it lists as touched."""
    touched = 0
    for word in range(states.shape[1]):
        now = word_of(states, state, word) & word_of(wiring.inputs, 0, word)
        changed = now ^ word_of(facts.state, 0, word)
        while changed:
            fact = 64 * word + lowest_bit(changed)
            sign = 1 if now & changed & -changed else -1
            add_row(facts.sums, weights, wiring.fact_rows[fact], sign)
            for link in range(wiring.first_link[fact], wiring.first_link[fact + 1]):
                facts.codes[wiring.links[link, 0]] += sign * wiring.links[link, 1]
                facts.touched[touched] = wiring.links[link, 0]
                touched += 1
            changed &= changed - 1
        facts.state[0, word] = now
    return touched


@inlined
def _switch_patterns(wiring: FactWiring, weights: FloatTable, facts: FactSums, touched: int) -> None:
    """Bring the rows of the touched patterns up to date.

    Most keep their row, and which do is hard to predict. So the rows to change are first listed without branches.
    """
    old = facts.old_rows
    new = facts.new_rows
    olds = 0
    news = 0
    for pattern in facts.touched[:touched]:
        before = facts.rows[pattern]
        code = facts.codes[pattern]
        row = wiring.pattern_rows[pattern, code if code < BLOCKED else 0]  # Code 0 has no row.
        old[olds] = before
        new[news] = row
        facts.rows[pattern] = row
        olds += (before != row) & (before != NO_ROW)
        news += (before != row) & (row != NO_ROW)
    for row in old[:olds]:
        add_row(facts.sums, weights, row, -1)
    for row in new[:news]:
        add_row(facts.sums, weights, row, 1)


@inlined
def read_facts(wiring: FactWiring, weights: FloatTable, facts: FactSums, states: WordTable, state: int) -> None:
    """Bring the sums up to a state."""
    _switch_patterns(wiring, weights, facts, _switch_facts(wiring, weights, facts, states, state))


@inlined
def blame_facts(wiring: FactWiring, facts: FactSums, errors: FloatTable, gradient: FloatTable) -> None:
    """Add the errors of the hidden layer to the gradient of every row that is in the sums."""
    add_to_row(gradient, wiring.bias_row, errors, 1)
    for word in range(facts.state.shape[1]):
        bits = word_of(facts.state, 0, word)
        while bits:
            add_to_row(gradient, wiring.fact_rows[64 * word + lowest_bit(bits)], errors, 1)
            bits &= bits - 1
    for row in facts.rows:
        if row != NO_ROW:
            add_to_row(gradient, row, errors, 1)
