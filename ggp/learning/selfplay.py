"""Self-play: many games at once, with a small search for each move. The network learns what the searches find."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ggp.core.batch import MAX_PLIES
from ggp.core.engine import Engine
from ggp.core.profile import GameProfile
from ggp.evaluation.evaluator import Evaluator
from ggp.evaluation.network.design import Design, Knowledge
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.evaluation.network.forward import Network
from ggp.evaluation.network.optimiser import Samples, join_samples
from ggp.evaluation.network.patterns import find_patterns
from ggp.evaluation.network.symmetry import find_symmetries
from ggp.learning.shallow import SearchedMove, ShallowSearch
from ggp.learning.trainer import Lesson, Trainer
from ggp.reasoner.proving.endings import prove_endings
from ggp.runtime.arrays import WordTable
from ggp.runtime.limit import UNLIMITED, Limit

_RANDOM_SHARE = 0.12
_TD_LAMBDA = 0.8
_DISCOUNT = 0.997

_WIDE = 128
_NARROW = 64
_MOST_ROWS_IF_WIDE = 2000

_CHILDREN_A_MOVE = 8192
_LEAST_GAMES = 16
_MOST_GAMES = 256
_MOVES_A_ROUND = 16
_EXPANSIONS = 4
_SAMPLES_AT_ONE_PLY = 1_000_000  # A search is only as good as the network, so at first it is not worth its time.


def new_knowledge(engine: Engine, profile: GameProfile, rng: np.random.Generator, *, is_for_long: bool) -> Knowledge:
    """A network for self-play, which knows nothing yet. A wide one learns more in the end, and a narrow one sooner."""
    assert engine.vocabulary and engine.propnet
    patterns = find_patterns(engine.propnet, engine.vocabulary.facts, profile.states)
    design = Design(tuple(map(str, engine.roles)), tuple(engine.vocabulary.facts), tuple(patterns))
    units = _WIDE if is_for_long and design.rows <= _MOST_ROWS_IF_WIDE else _NARROW
    return Knowledge(design, design.new_weights(units, rng))


class SelfPlayTrainer(Trainer):
    """Learns from self-play, which runs on all the threads. Fitting takes one."""

    passes = 2
    rate = 0.001
    samples_at_full_rate = 1_000_000

    def __init__(
        self,
        engine: Engine,
        knowledge: Knowledge,
        network: Network,
        profile: GameProfile,
        rng: np.random.Generator,
        threads: int = 1,
        limit: Limit = UNLIMITED,
    ) -> None:
        """`limit` is for the proofs: of symmetries, and of the endings by which searches stop at a win."""
        super().__init__(knowledge, network, find_symmetries(engine, network.wiring, profile.states, rng, limit), rng)
        prove_endings(engine, limit)
        games = int(np.clip(_CHILDREN_A_MOVE / profile.mean_children, _LEAST_GAMES, _MOST_GAMES))
        self._actors = [
            _Actor(NetworkEvaluator(engine, self.latest), own.choice(profile.middles, games), own)
            for own in rng.spawn(threads)
        ]

    def _lesson(self, limit: Limit) -> Lesson:
        expansions = 1 if self.knowledge.samples < _SAMPLES_AT_ONE_PLY else _EXPANSIONS

        def play(actor: _Actor) -> int:
            ended = 0
            for _ in range(_MOVES_A_ROUND):
                ended += actor.move(expansions)
                if limit.is_up:
                    break
            return ended

        with ThreadPoolExecutor(len(self._actors)) as pool:
            games = sum(pool.map(play, self._actors) if len(self._actors) > 1 else map(play, self._actors))
        return Lesson(join_samples([actor.take_samples() for actor in self._actors]), games)


class _Actor:
    """Games that go on from one call to the next. One that ends starts again."""

    def __init__(self, evaluator: Evaluator, states: WordTable, rng: np.random.Generator) -> None:
        self._search = ShallowSearch(evaluator, rng)
        self._states = states
        self._initial = evaluator.engine.pack([evaluator.engine.initial])
        self._plies = np.zeros(len(states), np.int64)
        self._steps: list[SearchedMove] = []

    def move(self, expansions: int) -> int:
        """Make a move in every game. Returns how many have ended."""
        step = self._search.step(self._states, expansions, _RANDOM_SHARE)
        # The last state of a game that is cut off keeps the value that its search gave it, so no goal is learnt.
        is_over = step.has_ended | (self._plies + 1 >= MAX_PLIES)
        self._steps.append(step._replace(has_ended=is_over))
        self._states = np.where(is_over[:, None], self._initial, step.following)
        self._plies = np.where(is_over, 0, self._plies + 1)
        return int(is_over.sum())

    def take_samples(self) -> Samples:
        """The states that were searched since the last call.

        Each has the value that its search gave it (*tree learning*). For those of the games themselves, that is mixed
        with the values of later ones, as long as the best moves were played (Watkins's Q(λ)).
        """
        steps = self._steps
        self._steps = []
        for step, following in zip(steps[-2::-1], steps[::-1], strict=False):
            share = (_TD_LAMBDA * (step.is_best & ~step.has_ended)).astype(np.float32)[:, None]
            step.roots.targets[:] += share * (following.roots.targets - step.roots.targets)
        samples = join_samples([part for step in steps for part in (step.roots, step.inner)])
        return samples._replace(targets=_DISCOUNT * samples.targets)
