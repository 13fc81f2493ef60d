"""Subgame-perfect equilibria of a `SmallGame`, by brute force and in exact fractions. Nothing here uses the project.

An *outcome* is the players' expected goals in one equilibrium. All that are found are true ones, but some are missed.
"""

import functools
import itertools
import math
import random
from collections import defaultdict
from fractions import Fraction
from operator import itemgetter

import numpy as np

EVEN_SHARE = 50
_MOST_OUTCOMES = 40
_RANDOM_CONTINUATIONS = 2


def reachable(game, *starts):
    """For each state that play can reach from these, a shortest way there, as joint moves of numbers."""
    ways = dict.fromkeys(starts, ())
    waiting = list(starts)
    for state in waiting:
        for moves, child in np.ndenumerate(game.children.get(state, [])):
            if child not in ways:
                ways[str(child)] = (*ways[state], moves)
                waiting.append(str(child))
    return ways


def choosers(game, state):
    return [player for player in game.players if game.children[state].shape[player] > 1]


def unending_states(game):
    """Those from which play may go on for ever."""
    left = set(game.children)
    while ending := {state for state in left if left.isdisjoint(game.children[state].flat)}:
        left -= ending
    return sorted(left)


def stationary_strategies(game):
    """How many ways there are to fix every player's move in those states."""
    return math.prod(game.children[state].shape[player] for state in unending_states(game) for player in game.players)


class Oracle:
    """What best play can lead to in each state of a game."""

    def __init__(self, game):
        self.game = game
        self.unending = unending_states(game)
        self._rng = random.Random(0)
        self.fair_outcome = functools.cache(self._fair_outcome)
        self._solved = functools.cache(self._solve)

    def outcomes(self, state):
        """Empty if no equilibrium was found."""
        return self._solved(state)[0]

    def worths(self, state, player, move):
        """What the player may expect of a move, if all the rest is played as in an equilibrium."""
        return self._solved(state)[1][player, move]

    def goal_sums(self, state):
        """What the players get together, in each ending that can be reached."""
        endings = (self.game.goals[end] for end in reachable(self.game, state) if end in self.game.goals)
        return {sum(goals[player] for player in self.game.players) for goals in endings}

    def is_duel(self, state):
        """Whether two players share 100 in every ending from here on."""
        return len(self.game.players) == 2 and self.goal_sums(state) == {100}

    def is_in_turns(self, state):
        """Whether players never choose at once from here on."""
        later = reachable(self.game, state).keys() & self.game.children.keys()
        return all(len(choosers(self.game, other)) < 2 for other in later)

    def can_judge_moves(self, state):
        """Whether the outcomes after each move include the one with ties broken at random."""
        if len(self.game.players) == 1 or self.is_duel(state):
            return True
        return state not in self.unending and all(map(self.is_in_turns, self.game.children[state].flat))

    def regret(self, state, player, move):
        """What some other move is sure to gain over this one, whatever the others do and however ties are broken."""
        cells = self._cells(state)

        def gain(other, cell):
            instead = (*cell[:player], other, *cell[player + 1 :])
            return min(goals[player] for goals in cells[instead]) - max(goals[player] for goals in cells[cell])

        others = range(self.game.children[state].shape[player])
        return max(0, *(min(gain(other, cell) for cell in cells if cell[player] == move) for other in others))

    def _fair_outcome(self, state):
        """With ties broken at random, and the first equilibrium where players choose at once. Play must end."""
        if state in self.game.goals:
            return tuple(Fraction(self.game.goals[state][player]) for player in self.game.players)
        table = self._table(state, self.fair_outcome)
        deciders = choosers(self.game, state)
        if len(deciders) > 1:
            return next((_expected(table, strategies) for strategies in matrix_equilibria(table)), None)
        own = itemgetter(deciders[0] if deciders else 0)
        best = max(map(own, table.values()))
        return _mean([goals for goals in table.values() if own(goals) == best])

    def _solve(self, state):
        """The outcomes, and the worths of each player's moves."""
        if state in self.game.goals:
            return [self.fair_outcome(state)], {}
        if state in self.unending:
            tables = [(self._table(state, values.get), moves[state]) for moves, values in self._stationary_equilibria]
            return _summary([(table, _pure_strategies(table, cell)) for table, cell in tables])
        cells = self._cells(state)
        deciders = choosers(self.game, state)
        if not all(cells.values()):
            return [], {}
        if len(deciders) > 1:
            tables = [self._table(state, self.fair_outcome), *self._continuations(cells)]
            found = [(table, strategies) for table in tables for strategies in matrix_equilibria(table)]
            return _summary(found) if self.fair_outcome(state) else ([], {})
        # A move can be chosen if it is as good as the worst that may follow each of the others.
        player = deciders[0] if deciders else 0
        sure = max(min(goals[player] for goals in outcomes) for outcomes in cells.values())
        possible = [goals for outcomes in cells.values() for goals in outcomes if goals[player] >= sure]
        worths = {(player, cell[player]): {goals[player] for goals in outcomes} for cell, outcomes in cells.items()}
        return sorted({self.fair_outcome(state), *self._thinned(possible)}), worths

    def _draws(self, state):
        """For each joint move of the players, the states that chance picks from."""
        children = self.game.children[state]
        return {
            cell: np.ravel(children[cell]).tolist() for cell in np.ndindex(children.shape[: len(self.game.players)])
        }

    def _table(self, state, outcome_of):
        return {cell: _mean(list(map(outcome_of, draws))) for cell, draws in self._draws(state).items()}

    def _cells(self, state):
        """For each joint move of the players, the outcomes that may follow it."""
        cells = {}
        for cell, draws in self._draws(state).items():
            means = map(_mean, itertools.product(*map(self.outcomes, draws)))
            cells[cell] = self._thinned(means)
            if cells[cell] and not set(draws) & set(self.unending):
                cells[cell].append(_mean(list(map(self.fair_outcome, draws))))
        return cells

    def _continuations(self, cells):
        """Some ways to settle on one outcome for each joint move."""
        if all(len(set(outcomes)) == 1 for outcomes in cells.values()):
            return
        for pick, player in itertools.product((min, max), self.game.players):
            yield {cell: pick(outcomes, key=itemgetter(player)) for cell, outcomes in cells.items()}
        for _ in range(_RANDOM_CONTINUATIONS):
            yield {cell: self._rng.choice(outcomes) for cell, outcomes in cells.items()}

    def _thinned(self, outcomes):
        """Of too many, some that include each player's best and worst."""
        outcomes = sorted(set(outcomes))
        if len(outcomes) <= _MOST_OUTCOMES:
            return outcomes
        extremes = [pick(outcomes, key=itemgetter(player)) for pick in (min, max) for player in self.game.players]
        return sorted({*extremes, *self._rng.sample(outcomes, _MOST_OUTCOMES // 4)})

    @functools.cached_property
    def _stationary_equilibria(self):
        """The moves in each unending state, and the values of all states, with endless play worth nothing or a share.

        Against moves that depend on the state alone, some best reply does so too. So no other replies need be tried.
        """
        players = self.game.players
        found = []
        exits = sorted((self.game.children.keys() | self.game.goals.keys()) - set(self.unending))
        if not all(map(self.outcomes, exits)):
            return []
        draws = {state: self._draws(state) for state in self.unending}
        settled = {state: self.fair_outcome(state) for state in exits}
        plans = [dict(zip(draws, cells, strict=True)) for cells in itertools.product(*draws.values())]
        chains = [_absorb({state: draws[state][cell] for state, cell in plan.items()}, settled) for plan in plans]
        for endless in (0, EVEN_SHARE) if len(players) > 1 else (0,):
            values = [
                {state: tuple(goal + (1 - ends) * endless for goal in goals) for state, (*goals, ends) in chain.items()}
                for chain in chains
            ]
            stable = set.intersection(*(_best_replies(plans, values, player) for player in players))
            if not stable:
                return []
            found += [(plans[number], settled | values[number]) for number in sorted(stable)]
        return found


def _best_replies(plans, values, player):
    """The numbers of the plans in which the player cannot gain, from any state, by changing any of its moves."""
    alike = defaultdict(list)
    for number, plan in enumerate(plans):
        alike[tuple(cell[:player] + cell[player + 1 :] for cell in plan.values())].append(number)
    replies = set()
    for numbers in alike.values():
        best = {state: max(values[number][state][player] for number in numbers) for state in plans[0]}
        replies |= {number for number in numbers if all(values[number][state][player] == best[state] for state in best)}
    return replies


def _absorb(successors, settled):
    """For each state of a Markov chain: the goals expected from settled states, and then the chance of reaching one."""
    leaving = set(settled)
    while more := {state for state in successors.keys() - leaving if not leaving.isdisjoint(successors[state])}:
        leaving |= more
    unknown = [state for state in successors if state in leaving]
    nothing = np.zeros(len(next(iter(settled.values()))) + 1, object)
    rows = []
    for state in unknown:
        draws = successors[state]
        gains = sum((np.array([*settled[draw], 1], object) for draw in draws if draw in settled), nothing)
        rows.append([*(len(draws) * (other == state) - draws.count(other) for other in unknown), *gains])
    return dict.fromkeys(successors, tuple(nothing)) | dict(zip(unknown, _solve_linear(rows), strict=True))


def matrix_equilibria(table):
    """Each player's shares of its moves, given the goals of each joint move. They are mixed only where two choose."""
    counts = [last + 1 for last in max(table)]
    candidates = [_pure_strategies(table, cell) for cell in table]
    deciders = [player for player, count in enumerate(counts) if count > 1]
    if len(deciders) == 2:
        candidates += _mixtures(table, counts, *deciders)
    for strategies in candidates:
        goals = _expected(table, strategies)
        if all(worth <= goals[player] for (player, _), worth in _move_worths(table, strategies).items()):
            yield strategies


def _mixtures(table, counts, one, other):
    """Support enumeration: each player mixes so that the other is indifferent among as many moves."""

    def shares(player, moves, rival, rival_moves):
        goal = {(cell[player], cell[rival]): goals[rival] for cell, goals in table.items()}
        rows = [[*(goal[move, reply] for move in moves), -1, 0] for reply in rival_moves]
        solution = _solve_linear([*rows, [*[1] * len(moves), 0, 1]])
        if not solution:
            return None
        found = {move: share for move, (share,) in zip(moves, solution[:-1], strict=True)}
        return [found.get(move, 0) for move in range(counts[player])] if min(found.values()) >= 0 else None

    for size in range(2, min(counts[one], counts[other]) + 1):
        supports = (itertools.combinations(range(counts[player]), size) for player in (one, other))
        for own, theirs in itertools.product(*supports):
            mixed = {one: shares(one, own, other, theirs), other: shares(other, theirs, one, own)}
            if all(mixed.values()):
                yield [mixed.get(player, [1]) for player in range(len(counts))]


def _pure_strategies(table, cell):
    return [[int(move == made) for move in range(last + 1)] for made, last in zip(cell, max(table), strict=True)]


def _expected(table, strategies):
    chances = {cell: math.prod(own[move] for own, move in zip(strategies, cell, strict=True)) for cell in table}
    played = [(chance, table[cell]) for cell, chance in chances.items() if chance]
    return tuple(sum(chance * goals[player] for chance, goals in played) for player in range(len(strategies)))


def _move_worths(table, strategies):
    """What each move of each player earns against the others' strategies."""
    worths = defaultdict(int)
    for (cell, goals), player in itertools.product(table.items(), range(len(strategies))):
        chance = math.prod(own[cell[other]] for other, own in enumerate(strategies) if other != player)
        if chance:
            worths[player, cell[player]] += chance * goals[player]
    return worths


def _summary(equilibria):
    """The outcomes and the worths of moves, given pairs of a table and strategies."""
    worths = defaultdict(set)
    for table, strategies in equilibria:
        for move, worth in _move_worths(table, strategies).items():
            worths[move].add(worth)
    return sorted({_expected(table, strategies) for table, strategies in equilibria}), dict(worths)


def _mean(outcomes):
    return tuple(Fraction(sum(own), len(outcomes)) for own in zip(*outcomes, strict=True))


def _solve_linear(rows):
    """Gauss-Jordan on a square matrix with its right-hand sides after it. None if it is singular."""
    rows, size = [list(map(Fraction, row)) for row in rows], len(rows)
    for column in range(size):
        pivot = next((place for place in range(column, size) if rows[place][column]), None)
        if pivot is None:
            return None
        rows[column], rows[pivot] = rows[pivot], rows[column]
        unit = rows[column] = [entry / rows[column][column] for entry in rows[column]]
        for place, row in enumerate(rows):
            if place != column and row[column]:
                rows[place] = [entry - row[column] * part for entry, part in zip(row, unit, strict=True)]
    return [row[size:] for row in rows]
