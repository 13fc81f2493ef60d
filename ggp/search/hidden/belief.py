"""What one role can know of a match: particles that fit all its observations, made anew when none is left."""

import random
from collections.abc import Sequence

import numpy as np

from ggp.core.engine import Engine, Facts
from ggp.core.game import Game, engine_of
from ggp.core.observation import UNKNOWN, Observation
from ggp.core.terms import Term
from ggp.gdl.rules import SEES
from ggp.reasoner.game import rules_if_any
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.hidden.particles import MOST_EFFORT, ParticleFilter, Particles

# An *effort* is the number of joint moves that are tried for a step, on the circuit.
FULL_EFFORT = 8192
LOW_EFFORT = 1024
_PROVER_SLOWDOWN = 32
_EFFORTS_FOR_A_REBUILD = 256
_LEAST_REBUILD = 16_384
_SETBACKS_BEFORE_DOUBT = 3
_KEPT_STEPS = 32
_GUESSES = 8

_TRIES_ON_THE_CIRCUIT = 64
_TRIES_ON_THE_PROVER = 8


class Belief:
    """The states that fit what a role has seen.

    There are always some `particles`. While `is_guess`, none that fits is known, and they are some that nearly do.
    """

    def __init__(self, game: Game, seat: int, seed: int, effort: int = FULL_EFFORT) -> None:
        engine = engine_of(game)
        sheet = rules_if_any(game)
        sees_rules = sheet.definitions.get(SEES, ()) if sheet else ()
        self.game = game
        self.engine = engine
        self._stepper = engine.stepper()
        self.particles = Particles.evenly(engine.pack([engine.initial]), len(engine.roles), is_exact=True)
        self.is_guess = False
        self._seat = seat
        self._legal: tuple[Term, ...] | None = None
        self._effort = effort // _PROVER_SLOWDOWN if engine.is_serial else effort
        self._filter = ParticleFilter(engine, sees_rules, seat, np.random.default_rng(seed))
        self._rng = random.Random(seed)
        self._observations: list[Observation] = []
        self._history = {0: self.particles}  # By the number of observations that they fit, in rising order.
        # The furthest step that left no particle, and the tries since.
        self._obstacle = 0
        self._setbacks = 0
        self._is_hopeless = False
        self._last_step: int | None = None

    def update(self, observations: Sequence[Observation], limit: Limit = UNLIMITED, *, ends: bool = False) -> None:
        """Take in all the observations of the match so far. With `ends`, the game is over after the last of them."""
        known = len(self._observations)
        if len(observations) == known:
            return
        self._observations += observations[known:]
        self._legal = None
        self._last_step = len(observations) - 1 if ends else None
        self.is_guess = not self._catch_up(len(observations) - known, limit)
        self.particles = self._guess(known) if self.is_guess else self._history[len(observations)]

    def legal(self) -> tuple[Term, ...]:
        """The moves that are legal in the state of every particle. If there is none, the likeliest to be."""
        if self._legal is None:
            self._legal = self._find_legal()
        return self._legal

    def draw(self, count: int, rng: random.Random) -> list[Facts]:
        """Draw states, each as often as it is likely."""
        generator = np.random.default_rng(rng.getrandbits(64))
        return self.engine.unpack(self.particles.states[generator.permutation(self.particles.draw(count, generator))])

    def _find_legal(self) -> tuple[Term, ...]:
        legal = self._stepper.legal_moves(self.particles.states)
        states, places = legal.of_role(self._seat)
        numbers, kinds, counts = np.unique(legal.moves[places], return_inverse=True, return_counts=True)
        chosen = counts == len(self.particles.states)
        if not chosen.any():
            chances = np.bincount(kinds, self.particles.weights[states])
            chosen = np.isclose(chances, chances.max(initial=0))
        return tuple(sorted(map(self.engine.move_text, numbers[chosen].tolist())))

    def _catch_up(self, new_steps: int, limit: Limit) -> bool:
        """Filter the particles through the new observations. False if none that fits them all is found."""
        rebuild = max(_EFFORTS_FOR_A_REBUILD * self._effort, _LEAST_REBUILD)
        allowed = self._filter.tried + new_steps * self._effort + rebuild
        limit = limit.or_when(lambda: self._filter.tried > allowed)
        while (step := max(self._history)) < len(self._observations):
            if self._is_hopeless:
                return False
            effort = min(self._effort << min(self._setbacks, 16), MOST_EFFORT)
            ends = step == self._last_step
            particles = self._filter.advance(self._history[step], self._observations[step], effort, limit, ends=ends)
            if len(particles.states):
                self._keep(step + 1, particles)
            elif limit.is_up:
                return False
            elif particles.is_exact:
                self._is_hopeless = not (self._doubt([step]) or self._doubt(range(step)))
            else:
                self._back_up(step)
        return True

    def _keep(self, step: int, particles: Particles) -> None:
        self._history[step] = particles
        if step > self._obstacle:
            self._setbacks = 0
        last_exact = self._last_exact()
        self._history = {x: kept for x, kept in self._history.items() if x in (0, last_exact) or x > step - _KEPT_STEPS}

    def _back_up(self, step: int) -> None:
        """Forget the last steps after one has left no particle, so that they are sampled again.

        Each setback goes back twice as far, and tries twice as hard, but exact particles are never made again.
        """
        self._obstacle = max(self._obstacle, step)
        self._forget_after(max(self._last_exact(), step + 1 - 2 ** min(self._setbacks, 16)))
        self._setbacks += 1
        if self._setbacks == _SETBACKS_BEFORE_DOUBT:
            self._doubt([self._obstacle])

    def _doubt(self, steps: Sequence[int]) -> bool:
        """Allow that the master replaced our moves at these steps. False if it is known that it did not."""
        doubted = [step for step in steps if self._observations[step].is_move_assumed]
        for step in doubted:
            self._observations[step] = Observation(UNKNOWN, self._observations[step].percepts)
            self._forget_after(step)
        return bool(doubted)

    def _last_exact(self) -> int:
        return max(step for step, particles in self._history.items() if particles.is_exact)

    def _forget_after(self, step: int) -> None:
        self._history = {x: particles for x, particles in self._history.items() if x <= step}

    def _guess(self, known: int) -> Particles:
        engine = self.engine
        states = self.draw(_GUESSES, self._rng)
        for observation in self._observations[known:]:
            states = guess_after(engine, states, self._seat, observation, self._rng)
        return Particles.evenly(engine.pack(states), len(engine.roles), is_exact=False)


def guess_after(
    engine: Engine, states: Sequence[Facts], seat: int, observation: Observation, rng: random.Random
) -> list[Facts]:
    """Of some random successors, those that contradict the observation least. The same states if play ends in all."""
    misfits: dict[Facts, int] = {}
    for _ in range(_TRIES_ON_THE_PROVER if engine.is_serial else _TRIES_ON_THE_CIRCUIT):
        state = rng.choice(states)
        legal = engine.legal(state)
        if all(legal):
            moves = [rng.choice(own) for own in legal]
            moves[seat] = observation.move if observation.move in legal[seat] else moves[seat]
            wrong_percepts = set(engine.percepts(state, moves, seat)) ^ set(observation.percepts or ())
            following = engine.advance(state, moves)
            if not engine.is_terminal(following):
                misfits[following] = len(wrong_percepts) + (moves[seat] != observation.move)
    least = min(misfits.values(), default=0)
    return [state for state, misfit in misfits.items() if misfit == least] or list(states)
