"""Counterfactual regret minimisation on a whole game, with Brown and Sandholm's discounts.

Each player in turn learns, at each of its information sets, how much better each move would have done so far, and plays
in proportion to that. Where two players share a fixed sum, their average strategies converge to an equilibrium.
"""

import math
from typing import NamedTuple

import numpy as np

from ggp.runtime.arrays import Doubles, DoubleTable, Ints
from ggp.runtime.intrinsics import index
from ggp.runtime.jit import helper, inlined, kernel
from ggp.runtime.limit import Limit
from ggp.search.hidden.sequences import SequenceForm, WholeGame

_ENDINGS_AT_ONCE = 1_000_000  # Weighing so many takes a few milliseconds.
_MOST_ROUNDS_AT_ONCE = 50
_ROUNDS_BETWEEN_MEASURES = 10
_MOST_ROUNDS = 100_000
_KEPT_OF_LOSSES = 0.5  # The discount of negative regrets.


class Choice(NamedTuple):
    """What a player does in one information set."""

    moves: Ints
    shares: Doubles
    value: float | None
    """The goal that it expects there. None if the others' strategies never lead to it."""


class _Plans(NamedTuple):
    """One number for each sequence, in each array."""

    regrets: Doubles
    shares: Doubles  # The probability of its last move.
    reach: Doubles  # The product of the shares of all its moves.
    total_reach: Doubles  # Over the rounds, with the later ones counting more.
    worth: Doubles  # Room to work in.


class RegretMinimiser:
    """Strategies for all the players of a game, which get better round by round."""

    def __init__(self, game: WholeGame, seats: list[int], tolerance: float) -> None:
        """It stops once no player could gain more than `tolerance` points by any other strategy."""
        self.game = game
        self.rounds = 0
        self._seats = seats
        self._tolerance = tolerance
        self._most_gain = math.inf
        self._plans = _Plans(*np.zeros((5, len(game.moves))))
        self._rounds_at_once = min(_MOST_ROUNDS_AT_ONCE, 1 + _ENDINGS_AT_ONCE // len(game.form.chances))
        _play_rounds(game.form, self._plans, np.array(seats, np.int32), 0, 1)

    @property
    def is_done(self) -> bool:
        return self._most_gain <= self._tolerance or self.rounds >= _MOST_ROUNDS

    @property
    def reach(self) -> Doubles:
        """[sequence]: how likely its player is to make all its moves, by the average strategy."""
        return np.asarray(self._plans.total_reach / self._plans.total_reach[0])

    def run(self, limit: Limit) -> int:
        """Play rounds until the strategies are good enough, or the limit is reached. Returns the number of rounds."""
        began = self.rounds
        seats = np.array(self._seats, np.int32)
        while not self.is_done and self.rounds - began < limit.iterations and not limit.is_up:
            count = int(min(self._rounds_at_once, limit.iterations - self.rounds + began))
            before = self.rounds
            _play_rounds(self.game.form, self._plans, seats, before + 1, count)
            self.rounds += count
            if self.rounds // _ROUNDS_BETWEEN_MEASURES > before // _ROUNDS_BETWEEN_MEASURES:
                self._most_gain = max(self.best_reply(seat) - self.value(seat) for seat in self._seats)
        return self.rounds - began

    def value(self, role: int) -> float:
        """A role's expected goal, if all follow their strategies."""
        return float(self._worths(role, self.game.form.goals, is_greedy=False)[0])

    def best_reply(self, role: int) -> float:
        """The most that a player can expect against the others' strategies."""
        return float(self._worths(role, self.game.form.goals, is_greedy=True)[0])

    def choice_at(self, view: int, moves: Ints) -> Choice | None:
        """The average strategy in an information set. None if no history of the game has this view and these moves."""
        number = self.game.sets.get(view)
        if number is None:
            return None
        form = self.game.form
        own = slice(*form.first[number : number + 2])
        role = int(form.owners[number])
        if set(moves.tolist()) != set(self.game.moves[own].tolist()):
            return None
        shares = self._plans.total_reach[own] / self._plans.total_reach[own].sum()
        total = self._worths(role, form.goals, is_greedy=False)[own] @ shares
        weight = self._worths(role, np.ones_like(form.goals), is_greedy=False)[own] @ shares
        return Choice(self.game.moves[own], shares, float(total / weight) if weight else None)

    def _worths(self, role: int, goals: DoubleTable, *, is_greedy: bool) -> Doubles:
        _evaluate(self.game.form._replace(goals=goals), self.reach, role, is_greedy, self._plans.worth)
        return self._plans.worth


@helper
def _weigh_endings(form: SequenceForm, reach: Doubles, role: int, worth: Doubles) -> None:
    """Give each of a role's sequences the goals of its endings, by how likely chance and the others make those."""
    worth[:] = 0
    for ending in range(len(form.chances)):
        share = form.chances[ending] * form.goals[ending, role]
        for other in range(form.endings.shape[1]):
            share *= 1 if other == role else reach[index(form.endings[ending, other])]
        worth[index(form.endings[ending, role])] += share


@inlined
def _learn(form: SequenceForm, plans: _Plans, number: int, kept_of_gains: float) -> None:
    """Update the regrets of an information set. Those after it must have passed their worth up."""
    own = range(form.first[number], form.first[number + 1])
    expected = 0.0
    for sequence in own:
        expected += plans.shares[sequence] * plans.worth[sequence]
    for sequence in own:
        regret = plans.regrets[sequence] + plans.worth[sequence] - expected
        plans.regrets[sequence] = regret * (kept_of_gains if regret > 0 else _KEPT_OF_LOSSES)
    plans.worth[form.before[number]] += expected


@inlined
def _follow_regrets(form: SequenceForm, plans: _Plans, number: int, weight: float) -> None:
    """Regret matching: play an information set's moves in proportion to their positive regrets."""
    own = range(form.first[number], form.first[number + 1])
    total = 0.0
    for sequence in own:
        total += max(plans.regrets[sequence], 0.0)
    for sequence in own:
        plans.shares[sequence] = max(plans.regrets[sequence], 0.0) / total if total else 1 / len(own)
        plans.reach[sequence] = plans.reach[form.before[number]] * plans.shares[sequence]
        plans.total_reach[sequence] += weight * plans.reach[sequence]


@kernel
def _play_rounds(form: SequenceForm, plans: _Plans, seats: Ints, first_round: int, count: int) -> None:
    """Update each player's regrets and strategy in turn, so many times.

    Round 0 only sets out the uniform strategies.
    """
    for number in range(first_round, first_round + count):
        weight = (number + 1.0) * (number + 1)
        age = number * math.sqrt(number)
        plans.reach[0] = 1
        plans.total_reach[0] += weight
        for seat in seats:
            _weigh_endings(form, plans.reach, seat, plans.worth)
            if number:
                for own in range(len(form.owners) - 1, -1, -1):
                    if form.owners[own] == seat:
                        _learn(form, plans, own, age / (age + 1))
            for own in range(len(form.owners)):
                if form.owners[own] == seat:
                    _follow_regrets(form, plans, own, weight)


@kernel
def _evaluate(form: SequenceForm, reach: Doubles, role: int, is_greedy: bool, worth: Doubles) -> None:
    """Fill in the worth of a role's sequences, if it goes on by its strategy, or greedily by its best moves."""
    _weigh_endings(form, reach, role, worth)
    for number in range(len(form.owners) - 1, -1, -1):
        if form.owners[number] == role:
            best = -math.inf
            total = 0.0
            for sequence in range(form.first[number], form.first[number + 1]):
                best = max(best, worth[sequence])
                total += reach[sequence] * worth[sequence]
            worth[form.before[number]] += best if is_greedy else total / reach[form.before[number]]
