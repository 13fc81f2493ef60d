"""The players that climb hills: `enhic` and `ehc`."""

import dataclasses
import math

import numpy as np

from ggp.core.game import State
from ggp.core.terms import Term
from ggp.players.heuristic import HeuristicPlayer, out_of_time
from ggp.players.player import Turn
from ggp.runtime.limit import Limit
from ggp.search.climbing.breadth_first import BreadthFirst
from ggp.search.climbing.heuristic import Heuristic, Preservation
from ggp.search.climbing.model import ForwardModel, Frames
from ggp.search.climbing.options import ClimbingOptions, EnhicOptions

_MOST_DRAWS = 16


class Enhic(HeuristicPlayer):
    """The paper's Figure 4: search breadth first for as long as there is time, and head for the best state seen."""

    options: EnhicOptions
    _needs_idle_move = True

    def __init__(self, options: EnhicOptions) -> None:
        super().__init__(options)
        if options.preservation:
            self._preservation = Preservation(options.horizon, options.beta, options.epsilon)

    def _search(self, turn: Turn, heuristic: Heuristic, root: Frames) -> None:
        options = self.options
        limit = out_of_time(turn)
        if options.draws > 1:
            root = heuristic.model.with_safest_moves(root, options.draws)
            turn = dataclasses.replace(
                turn, legal=tuple(map(heuristic.model.engine.move_text, heuristic.model.options(root)[1].tolist()))
            )
        move = self._move_on_a_plateau(turn, heuristic.model, root)
        turn.propose(move, iterations=0)
        best = here = heuristic.values(root)[0]
        search = BreadthFirst(heuristic, root, options.iterations, options.memory)
        for found in search:
            better = np.flatnonzero(found.values < best)
            if len(better):
                row = int(better[0] if options.fast else found.values.argmin())
                best = found.values[row]
                move = search.path_to(found.first + row)[0]
                turn.propose(move, iterations=search.states_tried)
            if (options.fast and best < here) or best <= -options.alpha or limit.is_up:
                break
        turn.propose(move, iterations=search.states_tried)

    def _move_on_a_plateau(self, turn: Turn, model: ForwardModel, root: Frames) -> Term:
        """A random move, or the idle one if that would lose. Without an idle move, another random one."""
        idle = self._idle if self._idle in turn.legal else None
        if not self.options.random:
            return idle or turn.legal[0]
        candidates = turn.rng.sample(turn.legal, 1 if idle else min(len(turn.legal), _MOST_DRAWS))
        moves = np.array([model.engine.move_number(model.role, move) for move in candidates], np.int32)
        following = model.advance(root, np.zeros(len(moves), np.int64), moves)
        safe = np.flatnonzero(~following.is_over | (model.outcomes(following) >= 0))
        return candidates[safe[0]] if len(safe) else idle or turn.rng.choice(turn.legal)


class Ehc(HeuristicPlayer):
    """Classic enforced hill climbing, the paper's Figure 3: go all the way to the nearest better state, and repeat.

    A way is kept only while no other role has a choice, since it would not know what they do.
    """

    options: ClimbingOptions

    def __init__(self, options: ClimbingOptions) -> None:
        super().__init__(options)
        self._way: dict[int, Term] = {}
        """The move for each step of the match that is planned."""
        self._last_checked: tuple[int, State] | None = None

    def stop(self) -> None:
        super().stop()
        self._way = {}

    def _search(self, turn: Turn, heuristic: Heuristic, root: Frames) -> None:
        step = len(turn.history)
        tried = 0
        if not self._is_on_its_way(turn):
            search = BreadthFirst(heuristic, root, self.options.iterations, self.options.memory)
            self._way = dict(enumerate(_way_up(search, heuristic, root, out_of_time(turn)), step))
            self._last_checked = (step, turn.state)
            tried = search.states_tried
        turn.propose(self._way.get(step) or turn.rng.choice(turn.legal), iterations=tried)

    def _is_on_its_way(self, turn: Turn) -> bool:
        """All that has happened since the way was found is as planned, and no other role could have done otherwise."""
        if len(turn.history) not in self._way or not self._last_checked:
            return False
        (checked, state) = self._last_checked
        game = turn.game
        for step, moves in enumerate(turn.history[checked:], checked):
            others = (role for role in game.roles if role != turn.role)
            if moves[game.roles.index(turn.role)] != self._way[step] or any(game.legal(state, x)[1:] for x in others):
                return False
            state = game.next(state, moves)
        self._last_checked = len(turn.history), state
        return True


def _way_up(search: BreadthFirst, heuristic: Heuristic, root: Frames, limit: Limit) -> list[Term]:
    """An ending short of a win is no step up. But where the climb fails, the best one seen is better than nothing."""
    here = heuristic.values(root)[0]
    way = list[Term]()
    best_ending = -1.0
    for first, frames, values in search:
        endings = np.where(frames.is_over, heuristic.model.outcomes(frames), -math.inf)
        better = np.flatnonzero(np.where(frames.is_over, endings == 1, values < here))
        if len(better):
            return search.path_to(first + int(better[0]))
        if endings.max(initial=-math.inf) > best_ending:
            way = search.path_to(first + int(endings.argmax()))
            best_ending = endings.max()
        if limit.is_up:
            break
    return way
