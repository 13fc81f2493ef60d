"""Finding replies: simple patterns around the last move in which self-play has nearly always answered nearby.

Each holds anywhere on the board. At Hex, one of them saves a bridge that the rival has just stepped into.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ggp.core.replies import NOWHERE, Replies, Reply
from ggp.core.stepper import spread
from ggp.evaluation.models.methods import ReplyRule
from ggp.evaluation.network.samples import NO_MOVE, Samples
from ggp.geometry.contents import occupancy
from ggp.geometry.geometry import EMPTY, Geometry, Mirror, Thing
from ggp.runtime.arrays import Flags, Floats, IntTable

_MOST_RULES = 16
_MOST_STEPS = 20
_BAR = 0.1  # A reply has to get so much more of the policy than a random move does.
_URGENT_GAIN = 0.2
_COST_OF_A_CONDITION = 2.0
_LEAST_GAIN_A_SAMPLE = 0.0005


class _Cases(NamedTuple):
    """The moves that were possible at one step from the last move."""

    contents: IntTable  # [case, step]
    gains: Floats


class ReplyFinder:
    """Finds the replies of a game whose board has points and a mirror, and whose moves name cells."""

    def __init__(self, geometry: Geometry, facts: Sequence[str], moves: Sequence[str], first_role: int) -> None:
        """The facts and moves are an engine's, in the geometry's symbols. `first_role` has the unmirrored view."""
        assert geometry.mirror
        board = geometry.board
        self._board = board
        self._first_role = first_role
        self._views = [Mirror(tuple(range(board.cells)), tuple(range(board.kinds))), geometry.mirror]
        self._things = board.things_among(facts)
        cells = (board.touches[move].cells if move in board.touches else () for move in moves)
        self._places = np.array([own[-1] if own else NOWHERE for own in cells], np.int32)
        self._near = _cells_near(geometry)

    def rules(self, samples: Samples) -> list[ReplyRule]:
        """The rules whose moves got the most of the policy, each among the cases that those before it have left."""
        cases = self._cases(samples)
        candidates = [self._best_rule(step, own) for step, own in enumerate(cases)]
        found: list[ReplyRule] = []
        while len(found) < _MOST_RULES:
            rule = max(candidates, key=lambda rule: rule.gain)
            if rule.gain <= _LEAST_GAIN_A_SAMPLE * len(samples.states):
                break
            found.append(rule)
            own = cases[rule.last_move]
            is_left = ~_matches(own.contents, rule.conditions)
            cases[rule.last_move] = _Cases(own.contents[is_left], own.gains[is_left])
            candidates[rule.last_move] = self._best_rule(rule.last_move, cases[rule.last_move])
        return found

    def grounded(self, rules: list[ReplyRule]) -> Replies:
        """The rules in every place where they fit, for both roles. Those that name no cell near by fit nowhere."""
        rules = [own for own in rules if max([own.last_move, *dict(own.conditions)]) < self._near.shape[1]]
        replies = (
            reply for role in (0, 1) for reply in self._replies_of(role, self._views[role != self._first_role], rules)
        )
        return Replies(self._places, list(replies))

    def _replies_of(self, role: int, view: Mirror, rules: list[ReplyRule]) -> Iterator[Reply]:
        board = self._board
        off = board.contents
        real_cell = np.argsort(view.cells).tolist()
        fact_of = {Thing(view.cells[cell], view.kinds[kind]): fact for fact, (cell, kind) in self._things.items()}
        for rule in rules:
            for cell, near in enumerate(self._near.tolist()):
                needs = [Thing(near[step], content) for step, content in rule.conditions]
                filled = [own for own in needs if own.kind not in (EMPTY, off)]
                fits = all((own.cell == board.cells) == (own.kind == off) for own in needs)
                if fits and near[rule.last_move] < board.cells and all(own in fact_of for own in filled):
                    absent = (Thing(own.cell, kind) for own in needs if own.kind == EMPTY for kind in range(off))
                    holding = tuple(fact_of[own] for own in filled)
                    failing = tuple(fact_of[own] for own in absent if own in fact_of)
                    yield Reply(
                        role, real_cell[cell], real_cell[near[rule.last_move]], holding, failing, rule.is_urgent
                    )

    def _cases(self, samples: Samples) -> list[_Cases]:
        board = self._board
        chooser = samples.counts.argmax(axis=1)
        views = (chooser != self._first_role).astype(int)
        cells = np.array([[*view.cells, NOWHERE] for view in self._views])
        kinds = np.array([view.kinds for view in self._views])
        lying = occupancy(self._things, board.cells, board.kinds, samples.states)[:, :, : board.contents].argmax(axis=2)
        seen = np.full((len(lying), board.cells + 1), board.contents, np.int32)
        np.put_along_axis(seen, cells[views, :-1], kinds[views[:, None], lying], axis=1)
        states = spread(samples.counts.sum(axis=1))[0]
        choices = samples.counts.max(axis=1)[states]
        targets = cells[views[states], self._places[samples.moves]]
        last = cells[views, np.where(samples.previous == NO_MOVE, NOWHERE, self._places[samples.previous])]
        usable = np.flatnonzero((targets != NOWHERE) & (choices > 1))
        gains = (samples.shares - _BAR - 1 / choices).astype(np.float32)
        at_steps = (usable[near[targets[usable]] == last[states[usable]]] for near in self._near.T)
        return [_Cases(seen[states[own, None], self._near[targets[own]]], gains[own]) for own in at_steps]

    def _best_rule(self, step: int, cases: _Cases) -> ReplyRule:
        """The best of all rules with up to two conditions, and with a third if that gains more."""
        contents = self._board.contents + 1
        holds = (cases.contents[:, :, None] == np.arange(contents)).reshape(
            len(cases.gains), self._near.shape[1] * contents
        )
        flags = holds.astype(np.float32)
        by_pairs = (flags * cases.gains[:, None]).T @ flags - _COST_OF_A_CONDITION * (2 - np.eye(flags.shape[1]))
        chosen = set(np.unravel_index(by_pairs.argmax(), by_pairs.shape))
        gains = cases.gains * holds[:, sorted(chosen)].all(axis=1)
        by_a_third = gains @ flags - _COST_OF_A_CONDITION
        if by_a_third.max() > gains.sum():
            chosen.add(by_a_third.argmax())
        gains = cases.gains[holds[:, sorted(chosen)].all(axis=1)]
        conditions = tuple(divmod(int(column), contents) for column in sorted(chosen))
        gain = float(gains.sum()) - _COST_OF_A_CONDITION * len(conditions)
        return ReplyRule(step, conditions, gain, is_urgent=gain > _URGENT_GAIN * len(gains))


def _matches(contents: IntTable, conditions: tuple[tuple[int, int], ...]) -> Flags:
    return np.asarray(np.logical_and.reduce([contents[:, step] == content for step, content in conditions]))


def _cells_near(geometry: Geometry) -> IntTable:
    """`[cell, step]`: the cell that each of the commonest steps of the tuples leads to, or one past the last cell."""
    points = np.array(geometry.board.points)
    steps = Counter(tuple(points[other] - points[own.cell]) for own in geometry.tuples for other in own.members)
    nearest = sorted({(0, 0), *steps}, key=lambda step: (step != (0, 0), -steps[step], step))[:_MOST_STEPS]
    cell_at = {point: cell for cell, point in enumerate(geometry.board.points)}
    return np.array([[cell_at.get(tuple(point + step), len(points)) for step in nearest] for point in points], np.int32)
