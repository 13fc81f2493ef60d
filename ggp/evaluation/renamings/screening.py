"""`Screen`: weeds out the guesses that fail in some states, before a proof is spent on them."""

import numpy as np

from ggp.core.engine import Engine
from ggp.core.stepper import spread
from ggp.reasoner.proving.symmetries import Renaming, Transitions, holds_in_states, holds_in_steps
from ggp.runtime.arrays import Longs, WordTable

_MOST_CHILDREN = 8000
_MOST_FACTS_OF_CHILDREN = 4_000_000


class Screen:
    """Tries renamings in a sample of states, of which some should be terminal."""

    def __init__(self, engine: Engine, sample: WordTable, rng: np.random.Generator) -> None:
        self._engine = engine
        self._stepper = engine.stepper()
        self._info = self._stepper.inspect(sample)
        live = np.flatnonzero(self._info.is_live)
        self._steps = Transitions(sample, live, self._stepper.legal_moves(sample).at_random(live, rng))

    def passed(self, guess: Renaming) -> Renaming | None:
        """The guess if it holds in the sample, perhaps with other images for its moves. None if it does not."""
        their_info = self._stepper.inspect(guess.image_of(self._steps.states))
        if not np.array_equal(self._info.legal_counts, their_info.legal_counts[:, guess.roles]):
            return None
        if self._holds(guess):
            return guess
        mended = self._with_moves_by_effect(guess)
        return mended if mended and self._holds(mended) else None

    def _holds(self, guess: Renaming) -> bool:
        engine = self._engine
        return holds_in_states(engine, guess, self._steps.states) and holds_in_steps(engine, guess, self._steps)

    def _with_moves_by_effect(self, guess: Renaming) -> Renaming | None:
        """The same guess, where each move has an image that does the same. So a mirror turns left into right."""
        live = self._steps.parents
        children = self._info.legal_counts[live].prod(axis=1, dtype=float).cumsum()
        room = min(_MOST_CHILDREN, _MOST_FACTS_OF_CHILDREN / (1 + len(guess.facts)))
        states = self._steps.states[live[children <= room]]
        unchanged = Renaming.identity(self._engine)
        ours = self._effects(states, guess)
        theirs = self._effects(guess.image_of(states), unchanged)[guess.moves]
        wrong = np.flatnonzero(ours != theirs)
        sources = wrong[np.argsort(ours[wrong], kind="stable")]
        partners = wrong[np.argsort(theirs[wrong], kind="stable")]
        if not len(wrong) or not np.array_equal(ours[sources], theirs[partners]):
            return None
        moves = guess.moves.copy()
        moves[sources] = guess.moves[partners]
        return guess._replace(moves=moves)

    def _effects(self, states: WordTable, renaming: Renaming) -> Longs:
        """For each move, a hash of the image of its role, and of the images of the states that it leads to."""
        assert self._engine.vocabulary
        effects = renaming.roles[spread(np.diff(self._engine.vocabulary.first_move))[0]]
        for children in self._stepper.expand(states):
            hashes = self._stepper.hashes(renaming.image_of(children.states)) * (2 * children.parents + 1)
            for moves in children.moves.T:
                np.add.at(effects, moves, hashes)
        return effects
