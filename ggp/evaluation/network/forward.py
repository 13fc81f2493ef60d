"""A network with one hidden layer, which gives each role a value from -1 to 1, on the `Scale` of the goals.

Its inputs are few and on or off, so the hidden layer is a sum of rows of weights. From one state to the next, only the
rows that change are added or taken away, as in the NNUE of chess programs.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ggp.core.terms import rename
from ggp.evaluation.network.design import MOST_FACTS_IN_A_PATTERN, Design
from ggp.runtime.arrays import Floats, FloatTable, Ints, IntTable, WordTable
from ggp.runtime.bits import words_for
from ggp.runtime.intrinsics import lowest_bit
from ggp.runtime.jit import inlined, vectorised, vectorised_kernel
from ggp.runtime.words import word_of

NO_ROW = -1
BLOCKED = 1 << MOST_FACTS_IN_A_PATTERN
"""A pattern with a code from here on has a blocker, and is no input."""
LEAK = np.float32(0.02)
"""The slope of a unit below zero. Without one, most units die in training."""
_SUREST = 0.99  # So that a real win is worth more than any guess.


class Wiring(NamedTuple):
    """Which row of the weights belongs to each of an engine's facts and roles."""

    fact_rows: Ints  # [fact]
    first_link: Ints  # Fact `f` has the links from `first_link[f]` up to `first_link[f + 1]`.
    links: IntTable  # [link]: a pattern, and what the fact adds to its code
    pattern_rows: IntTable  # [pattern, code]
    bias_row: int
    heads: IntTable  # [mover, role]. The last mover stands for chance, or for several at once.


class Network(NamedTuple):
    """Weights, wired to an engine."""

    wiring: Wiring
    weights: FloatTable  # [row, unit]


class Accumulator(NamedTuple):
    """The hidden layer for one state."""

    state: WordTable  # One packed row.
    sums: Floats  # [unit]
    codes: Ints  # [pattern]
    rows: Ints  # [pattern]: the one that is in the sums
    touched: Ints  # This field and the later ones are scratch lists.
    old_rows: Ints
    new_rows: Ints


def wire(design: Design, roles: Sequence[str], facts: Sequence[str], names: Mapping[str, str]) -> Wiring:
    """The rows for an engine's roles and facts. `names` turns its symbols into those of the design."""
    row_of = {fact: row for row, fact in enumerate(design.facts)}
    fact_rows = [row_of.get(rename(fact, names) if names else fact, NO_ROW) for fact in facts]
    links: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for number, pattern in enumerate(design.patterns):
        steps = [1 << place for place in range(len(pattern.facts))] + [BLOCKED] * len(pattern.blockers)
        for fact, step in zip(pattern.facts + pattern.blockers, steps, strict=True):
            links[fact].append((number, step))
    pattern_rows = np.full((len(design.patterns), BLOCKED), NO_ROW, np.int32)
    for row, place in enumerate(design.pattern_states, len(design.facts)):
        pattern_rows[place] = row
    seats = [design.roles.index(rename(role, names)) for role in roles]
    heads = np.arange(design.bias_row + 1, design.rows, dtype=np.int32).reshape(-1, len(roles))
    return Wiring(
        fact_rows=np.array(fact_rows, np.int32),
        first_link=np.cumsum([0, *(len(links[row]) for row in fact_rows)], dtype=np.int32),
        links=np.array([link for row in fact_rows for link in links[row]], np.int32).reshape(-1, 2),
        pattern_rows=pattern_rows,
        bias_row=design.bias_row,
        heads=np.ascontiguousarray(heads[[*seats, len(roles)]][:, seats]),
    )


def new_accumulator(network: Network) -> Accumulator:
    """An accumulator for the state without facts."""
    wiring = network.wiring
    state = np.zeros((1, words_for(len(wiring.fact_rows))), np.uint64)
    codes, rows, old_rows, new_rows = np.zeros((4, len(wiring.pattern_rows) + 1), np.int32)
    sums = network.weights[wiring.bias_row].copy()
    touched = np.empty(len(wiring.links), np.int32)
    return Accumulator(state, sums, codes, rows + NO_ROW, touched, old_rows, new_rows)


@inlined
def pattern_row(wiring: Wiring, pattern: int, code: int) -> int:
    """The row for a state of a pattern, or NO_ROW."""
    return int(wiring.pattern_rows[pattern, code if code < BLOCKED else 0])  # Code 0 has no row.


@vectorised
def add_row(sums: Floats, weights: FloatTable, row: int, factor: float) -> None:
    """Add a multiple of a row to the sums."""
    if row != NO_ROW:
        for unit in range(len(sums)):
            sums[unit] += np.float32(factor) * weights[row, unit]


@vectorised
def output(sums: Floats, weights: FloatTable, head: int) -> float:
    """The value that a head reads from the hidden layer."""
    total = np.float32(0)
    for unit in range(len(sums)):
        total += weights[head, unit] * max(sums[unit], LEAK * sums[unit])
    return float(total / np.sqrt(np.float32(1) + total * total))


@inlined
def _switch_facts(network: Network, accumulator: Accumulator, states: WordTable, state: int) -> int:
    """Bring the facts' rows and the patterns' codes up to a state. Returns how many patterns it lists as touched."""
    wiring = network.wiring
    touched = 0
    for word in range(states.shape[1]):
        now = word_of(states, state, word)
        changed = now ^ word_of(accumulator.state, 0, word)
        while changed:
            fact = 64 * word + lowest_bit(changed)
            sign = 1 if now & changed & -changed else -1
            add_row(accumulator.sums, network.weights, wiring.fact_rows[fact], sign)
            for link in range(wiring.first_link[fact], wiring.first_link[fact + 1]):
                accumulator.codes[wiring.links[link, 0]] += sign * wiring.links[link, 1]
                accumulator.touched[touched] = wiring.links[link, 0]
                touched += 1
            changed &= changed - 1
        accumulator.state[0, word] = states[state, word]
    return touched


@inlined
def _switch_patterns(network: Network, accumulator: Accumulator, touched: int) -> None:
    """Bring the rows of the touched patterns up to date.

    Most keep their row, and which do is hard to predict. So the rows to change are first listed without branches.
    """
    old = accumulator.old_rows
    new = accumulator.new_rows
    olds = 0
    news = 0
    for pattern in accumulator.touched[:touched]:
        before = accumulator.rows[pattern]
        row = pattern_row(network.wiring, pattern, accumulator.codes[pattern])
        old[olds] = before
        new[news] = row
        accumulator.rows[pattern] = row
        olds += (before != row) & (before != NO_ROW)
        news += (before != row) & (row != NO_ROW)
    for row in old[:olds]:
        add_row(accumulator.sums, network.weights, row, -1)
    for row in new[:news]:
        add_row(accumulator.sums, network.weights, row, 1)


@vectorised_kernel
def evaluate(network: Network, accumulator: Accumulator, states: WordTable, movers: Ints, values: FloatTable) -> None:
    """Fill in the values of the states that have a mover. It is fastest if each state is like the one before."""
    for state in range(len(states)):
        if movers[state] >= 0:
            _switch_patterns(network, accumulator, _switch_facts(network, accumulator, states, state))
            for role in range(values.shape[1]):
                head = network.wiring.heads[movers[state], role]
                values[state, role] = _SUREST * output(accumulator.sums, network.weights, head)
