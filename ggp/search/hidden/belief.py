"""What one role can know of a match: the bag of states that fit all its sights, rebuilt when it runs dry."""

import random
from collections.abc import Callable, Sequence

import numpy as np

from ggp.gdl.rules import SEES
from ggp.gdl.terms import Term
from ggp.reasoner.engine import Facts, never
from ggp.reasoner.game import Game, engine_of, rules_of
from ggp.reasoner.sight import UNKNOWN, Sight
from ggp.search.hidden.bag import MOST_EFFORT, Bag, Sieve
from ggp.search.hidden.guess import guess_after
from ggp.search.worlds.engines import worlds_of

# The joint moves that are tried for a step, where the circuit makes them.
FULL_EFFORT, LOW_EFFORT = 8192, 1024
_PROVER_SLOWDOWN = 32
_EFFORTS_FOR_A_REBUILD = 256
_LEAST_REBUILD = 16_384
_SETBACKS_BEFORE_DOUBT = 3
_KEPT_BAGS = 32
_GUESSES = 8


class Belief:
    """`bag` is never empty. While `is_guess`, no state that fits is known, and it holds some that nearly do."""

    def __init__(self, game: Game, seat: int, seed: int, effort: int = FULL_EFFORT) -> None:
        engine, sees_rules = engine_of(game), rules_of(game).definitions.get(SEES, ())
        self.worlds = worlds_of(engine, seed)
        self.bag = Bag.evenly(self.worlds.pack([engine.initial]), len(engine.roles), is_exact=True)
        self.is_guess = False
        self._seat = seat
        self._effort = effort if engine.search_lanes > 1 else effort // _PROVER_SLOWDOWN
        self._sieve = Sieve(self.worlds, sees_rules, seat, np.random.default_rng(seed))
        self._rng = random.Random(seed)
        self._sights: list[Sight] = []
        self._bags = {0: self.bag}  # By the number of sights that they fit, in rising order.
        self._obstacle = self._setbacks = 0  # The furthest step that left the bag dry, and the tries since.
        self._is_hopeless = False
        self._last_step: int | None = None

    def update(self, sights: Sequence[Sight], should_stop: Callable[[], bool] = never, *, ends: bool = False) -> None:
        """Take in all the sights of the match so far. With `ends`, the game is over after the last of them."""
        known = len(self._sights)
        if len(sights) == known:
            return
        self._sights += sights[known:]
        self._last_step = len(sights) - 1 if ends else None
        self.is_guess = not self._catch_up(len(sights) - known, should_stop)
        self.bag = self._guess(known) if self.is_guess else self._bags[len(sights)]

    def legal(self) -> tuple[Term, ...]:
        """The moves that are legal in every state of the bag. If there is none, the likeliest to be."""
        choices = self.worlds.choices(self.bag.states)
        states, places = choices.of_role(self._seat)
        numbers, kinds, counts = np.unique(choices.moves[places], return_inverse=True, return_counts=True)
        chosen = counts == len(self.bag.states)
        if not chosen.any():
            chances = np.bincount(kinds, self.bag.weights[states])
            chosen = np.isclose(chances, chances.max(initial=0))
        return tuple(sorted(map(self.worlds.engine.move_text, numbers[chosen].tolist())))

    def draw(self, count: int, rng: random.Random) -> list[Facts]:
        """States, each as often as it is likely."""
        generator = np.random.default_rng(rng.getrandbits(64))
        return self.worlds.unpack(self.bag.states[generator.permutation(self.bag.draw(count, generator))])

    def _catch_up(self, new_steps: int, should_stop: Callable[[], bool]) -> bool:
        def gives_up() -> bool:
            return self._sieve.tried > allowed or should_stop()

        rebuild = max(_EFFORTS_FOR_A_REBUILD * self._effort, _LEAST_REBUILD)
        allowed = self._sieve.tried + new_steps * self._effort + rebuild
        while (step := max(self._bags)) < len(self._sights):
            if self._is_hopeless:
                return False
            effort = min(self._effort << min(self._setbacks, 16), MOST_EFFORT)
            ends = step == self._last_step
            bag = self._sieve.sift(self._bags[step], self._sights[step], effort, gives_up, ends=ends)
            if len(bag.states):
                self._keep(step + 1, bag)
            elif gives_up():
                return False
            elif bag.is_exact:
                self._is_hopeless = not (self._doubt([step]) or self._doubt(range(step)))
            else:
                self._back_up(step)
        return True

    def _keep(self, step: int, bag: Bag) -> None:
        self._bags[step] = bag
        if step > self._obstacle:
            self._setbacks = 0
        last_exact = self._last_exact()
        self._bags = {x: kept for x, kept in self._bags.items() if x in (0, last_exact) or x > step - _KEPT_BAGS}

    def _back_up(self, step: int) -> None:
        """Each setback goes back twice as far, and tries twice as hard, but an exact bag is never made again."""
        self._obstacle = max(self._obstacle, step)
        self._forget_after(max(self._last_exact(), step + 1 - 2 ** min(self._setbacks, 16)))
        self._setbacks += 1
        if self._setbacks == _SETBACKS_BEFORE_DOUBT:
            self._doubt([self._obstacle])

    def _doubt(self, steps: Sequence[int]) -> bool:
        """Allow that the master replaced our moves at these steps. False if it is known that it did not."""
        doubted = [step for step in steps if self._sights[step].is_move_assumed]
        for step in doubted:
            self._sights[step] = Sight(UNKNOWN, self._sights[step].percepts)
            self._forget_after(step)
        return bool(doubted)

    def _last_exact(self) -> int:
        return max(step for step, bag in self._bags.items() if bag.is_exact)

    def _forget_after(self, step: int) -> None:
        self._bags = {x: bag for x, bag in self._bags.items() if x <= step}

    def _guess(self, known: int) -> Bag:
        engine, states = self.worlds.engine, self.draw(_GUESSES, self._rng)
        for sight in self._sights[known:]:
            states = guess_after(engine, states, self._seat, sight, self._rng)
        return Bag.evenly(self.worlds.pack(states), len(engine.roles), is_exact=False)
