"""Finding the move with which a role stays as it is, which preservation repeats."""

import random
from collections import Counter

from ggp.core.engine import Engine, Facts
from ggp.core.game import Game, engine_of
from ggp.core.terms import Term
from ggp.runtime.limit import Limit
from ggp.search.climbing.features import declared

_SAMPLES = 24
_MOST_PLIES = 200
_MOST_MOVES = 64
_LEAST_SHARE = 0.75


def find_idle_move(game: Game, role: int, limit: Limit) -> Term | None:
    """A role's idle move, if it has one.

    The one that the rules name. Failing that, one that in random play seldom changes more than all moves do.
    """
    named = declared(game, "arcade_idle", game.roles[role])
    if named:
        return named[0][0]
    engine = engine_of(game)
    rng = random.Random(0)
    votes = Counter[Term]()
    samples = 0
    state = engine.initial
    for _ in range(_MOST_PLIES):
        if samples == _SAMPLES or limit.is_up:
            break
        legal = () if engine.is_terminal(state) else engine.legal(state)
        if not (legal and all(legal)):
            state = engine.initial
            continue
        joint = [rng.choice(own) for own in legal]
        if 1 < len(legal[role]) <= _MOST_MOVES:
            votes.update(_quietest(engine, state, joint, role, limit))
            samples += 1
        state = engine.advance(state, joint)
    return next((move for move, count in votes.most_common(1) if count >= _LEAST_SHARE * _SAMPLES), None)


def _quietest(engine: Engine, state: Facts, joint: list[Term], role: int, limit: Limit) -> list[Term]:
    """The moves that change only what every other move changes too."""
    changes = {}
    for move in engine.legal(state)[role]:
        if limit.is_up:
            return []
        changes[move] = state ^ engine.advance(state, [*joint[:role], move, *joint[role + 1 :]])
    unavoidable = frozenset.intersection(*changes.values())
    return [move for move, changed in changes.items() if changed == unavoidable]
