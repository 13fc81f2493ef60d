"""Designing a new network for a game."""

from collections import Counter

import numpy as np

from ggp.core.engine import Engine
from ggp.core.game import Game, engine_of
from ggp.core.profile import GameProfile
from ggp.evaluation.network.design import Design, Knowledge
from ggp.evaluation.network.patterns import find_patterns
from ggp.geometry.deriving import geometry_of
from ggp.geometry.geometry import Geometry
from ggp.geometry.shapes import flatten
from ggp.runtime.arrays import BUNDLE

_UNITS_WITHOUT_CELLS = 2 * BUNDLE
_LEAK = 0.2
_MOST_FACTS_OF_A_SHAPE = 1000
_MOST_MOVES = 60_000
# A model with these stays well within the limits of its file.
_MOST_NUMBERS_OF_MOVES = 500_000
_MOST_ROWS = 500_000


def may_have_a_policy(engine: Engine) -> bool:
    """Whether a game has few enough moves. With more, merely listing them for a network would take many seconds."""
    assert engine.vocabulary
    return len(engine.vocabulary.moves) <= _MOST_MOVES


def knowledge_for(game: Game, profile: GameProfile, rng: np.random.Generator) -> Knowledge:
    """A new network for a game, with its geometry if it has one that a model's file can hold."""
    engine = engine_of(game)
    geometry = geometry_of(game) if may_have_a_policy(engine) else None
    return new_knowledge(engine, geometry if geometry and _fits_a_file(geometry) else None, profile, rng)


def new_knowledge(
    engine: Engine, geometry: Geometry | None, profile: GameProfile, rng: np.random.Generator
) -> Knowledge:
    """A network for self-play, which knows nothing yet.

    The hidden layer reads the facts of the board, and their patterns, only where the cells cannot see all of them.
    """
    vocabulary = engine.vocabulary
    assert vocabulary and engine.propnet
    moves = tuple(tuple(vocabulary.moves[engine.propnet.moves_of(role)]) for role in range(len(engine.roles)))
    sees_the_board = geometry is not None and _sees_all(geometry)
    facts = _beside_the_board(vocabulary.facts, geometry) if geometry and sees_the_board else vocabulary.facts
    patterns = [] if sees_the_board else find_patterns(engine.propnet, facts, profile.states)
    design = Design(
        tuple(map(str, engine.roles)),
        tuple(facts),
        tuple(patterns),
        moves if may_have_a_policy(engine) else (),
        geometry,
        _LEAK,
    )
    return Knowledge(design, design.new_weights(BUNDLE if sees_the_board else _UNITS_WITHOUT_CELLS, rng))


def _fits_a_file(geometry: Geometry) -> bool:
    board = geometry.board
    numbers = sum(2 + len(own) for touch in board.touches.values() for own in (touch.places, *touch.places))
    return numbers <= _MOST_NUMBERS_OF_MOVES and sum(table.rows(board) for table in geometry.tables) <= _MOST_ROWS


def _sees_all(geometry: Geometry) -> bool:
    """Whether every piece is looked at: through whole tuples, or else by its own cell and its moves."""
    is_coarse = any(table.is_coarse for table in geometry.tables)
    return bool(geometry.board.points) and not (is_coarse and (geometry.board.settled or not geometry.shows_moves))


def _beside_the_board(facts: list[str], geometry: Geometry) -> list[str]:
    """The other facts, such as scores. Very many of one shape are the rules' bookkeeping, and would mislead."""
    others = [fact for fact in facts if fact not in geometry.board.things]
    counts = Counter(flatten(fact).shape for fact in others)
    return [fact for fact in others if counts[flatten(fact).shape] <= _MOST_FACTS_OF_A_SHAPE]
