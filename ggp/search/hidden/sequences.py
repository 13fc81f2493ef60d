"""A whole game with hidden information in *sequence form*, which is all that regret minimisation needs of it.

A *history* is a way through the game from its start. A *sequence* is one player's own choices along a history, and is
named by the last of them: an information set and a move there. Sequence 0 is the one without any choice.
"""

import math
from typing import NamedTuple

import numpy as np

from ggp.core.batch import MAX_PLIES
from ggp.core.engine import Engine
from ggp.core.stepper import LegalMoves, States
from ggp.runtime.arrays import Doubles, DoubleTable, Ints, IntTable, Longs, WordTable
from ggp.runtime.limit import Limit
from ggp.search.hidden.particles import all_picks, extended, first_views

BYTES_A_HISTORY = 200
_PASSES_AT_ONCE = 8
_PROBES = 64


class SequenceForm(NamedTuple):
    """The information sets in which a player has a choice, each after those that lead to it, and the game's endings."""

    owners: Ints  # [set]
    before: Ints  # [set]: the owner's sequence up to it
    first: Ints  # [set]: the first of its own sequences; one more for the end
    endings: IntTable  # [ending, role]: a sequence
    chances: Doubles  # [ending]: of the moves of chance on the way
    goals: DoubleTable  # [ending, role]


class WholeGame(NamedTuple):
    """A sequence form, and what its numbers stand for."""

    form: SequenceForm
    sets: dict[int, int]  # by view
    moves: Ints  # [sequence]
    set_histories: Ints  # [set]: one that leads to it
    ending_histories: Longs  # [ending]
    steps: IntTable  # [history]: the one before it, and then the joint move. History 0 is the start.

    def joint_moves(self, history: int) -> list[list[int]]:
        """The joint moves of a history, in their order."""
        line = []
        while history:
            history, *moves = self.steps[history].tolist()
            line.append(moves)
        return line[::-1]


class _Histories(NamedTuple):
    numbers: Longs
    states: States
    views: WordTable  # [history, role]
    sequences: IntTable  # [history, role]
    chances: Doubles

    def only(self, chosen: slice | Longs) -> "_Histories":
        return _Histories._make(column[chosen] for column in self)


def count_histories(engine: Engine, most: float, seed: int, limit: Limit) -> float:
    """Estimate the number of histories from the branching along random games. It stops once past `most`."""
    stepper = engine.stepper()
    rng = np.random.default_rng(seed)
    probes = min(_PROBES, 8 * engine.search_batch)
    states = engine.pack([engine.initial] * probes)
    widths = np.ones(probes)
    count = 1.0
    for _ in range(MAX_PLIES):
        legal = stepper.legal_moves(states)
        is_live = legal.is_live
        if count > most or not is_live.any():
            return count
        if limit.is_up:
            break
        legal = legal.only_states(is_live)
        widths = widths[is_live] * legal.counts.prod(axis=1, dtype=np.float64)
        states = stepper.advance(states[is_live], legal.at_random(slice(None), rng))
        count += widths.sum() / probes
    return math.inf


def unfold(engine: Engine, most: float, limit: Limit) -> WholeGame | None:
    """Go through every history.

    None if there are over `most`, the time runs out, or a player cannot tell its legal moves from what it has seen.
    """
    unfolding = _Unfolding(engine)
    roles = len(engine.roles)
    size = _PASSES_AT_ONCE * engine.search_batch
    start = np.zeros(1, np.int64), engine.pack([engine.initial]), first_views(1, roles)
    pending = [_Histories(*start, np.zeros((1, roles), np.int32), np.ones(1))]
    while pending:
        histories, legal = unfolding.going_on(pending.pop())
        children = np.cumsum(legal.counts.prod(axis=1, dtype=np.float64))
        if not len(children):
            continue
        if unfolding.count + children[-1] > most or not unfolding.note_sets(histories, legal):
            return None
        for part in range(int(children[-1] // size) + 1):
            is_own = children // size == part
            if is_own.any():
                pending.append(unfolding.children(histories.only(np.flatnonzero(is_own)), legal.only_states(is_own)))
                if limit.is_up:
                    return None
    return unfolding.whole_game()


class _Unfolding:
    """A sequence form that is being built."""

    def __init__(self, engine: Engine) -> None:
        self.count = 1
        self._stepper = engine.stepper()
        self._seats = engine.traits.seats
        self._steps = [np.zeros((1, 1 + len(engine.roles)), np.int32)]
        self._endings: list[tuple[IntTable, Doubles, IntTable, Longs]] = []
        self._sets: dict[int, int] = {}
        self._options: dict[int, int] = {}  # By view: a hash of the legal moves.
        self._details: list[tuple[int, int, int]] = []  # [set]: its owner, the sequence before it, and a history
        self._first = [1]
        self._moves = [0]

    def going_on(self, histories: _Histories) -> tuple[_Histories, LegalMoves]:
        """The histories in which play goes on, with their legal moves. The others are noted as endings."""
        legal = self._stepper.legal_moves(histories.states)
        ended = histories.only(np.flatnonzero(~legal.is_live))
        if len(ended.numbers):
            goals = self._stepper.inspect(ended.states).goals
            self._endings.append((ended.sequences, ended.chances, goals, ended.numbers))
        return histories.only(np.flatnonzero(legal.is_live)), legal.only_states(legal.is_live)

    def note_sets(self, histories: _Histories, legal: LegalMoves) -> bool:
        """Number the new information sets among some histories.

        False if two histories look the same to a player, but give it different moves.
        """
        firsts = legal.firsts
        numbers = legal.moves.astype(np.uint64)
        hashes = np.add.reduceat(extended(numbers, legal.moves, numbers), firsts.ravel())
        for seat in self._seats:
            views = histories.views[:, seat]
            options = hashes.reshape(firsts.shape)[:, seat]
            rows = np.unique(views + options, return_index=True)[1]
            for row, view, own in zip(rows.tolist(), views[rows].tolist(), options[rows].tolist(), strict=True):
                if self._options.setdefault(view, own) != own:
                    return False
                count = legal.counts[row, seat]
                if view not in self._sets and count > 1:
                    self._sets[view] = len(self._details)
                    self._details.append((seat, histories.sequences[row, seat], histories.numbers[row]))
                    self._moves += legal.moves[firsts[row, seat] : firsts[row, seat] + count].tolist()
                    self._first.append(len(self._moves))
        return True

    def children(self, histories: _Histories, legal: LegalMoves) -> _Histories:
        parents, picks = all_picks(legal.counts)
        moves = legal.moves[legal.firsts[parents] + picks]
        before = histories.only(parents)
        for seat in self._seats:
            views, kinds = np.unique(histories.views[:, seat], return_inverse=True)
            firsts = np.array([self._first[self._sets.get(view, 0)] for view in views.tolist()])[kinds]
            has_choice = legal.counts[parents, seat] > 1
            before.sequences[has_choice, seat] = (firsts[parents] + picks[:, seat])[has_choice]
        states, percepts = self._stepper.advance_and_see(before.states, moves)
        numbers = np.arange(self.count, self.count + len(parents))
        self.count += len(parents)
        self._steps.append(np.column_stack([before.numbers, moves]).astype(np.int32))
        chances = before.chances / np.delete(legal.counts, self._seats, axis=1).prod(axis=1)[parents]
        return _Histories(numbers, states, extended(before.views, moves, percepts), before.sequences, chances)

    def whole_game(self) -> WholeGame:
        owners, before, histories = np.array(self._details, np.int32).reshape(-1, 3).T.copy()
        sequences, chances, goals, endings = map(np.concatenate, zip(*self._endings, strict=True))
        form = SequenceForm(owners, before, np.array(self._first, np.int32), sequences, chances, goals.astype(float))
        return WholeGame(
            form, self._sets, np.array(self._moves, np.int32), histories, endings, np.concatenate(self._steps)
        )
