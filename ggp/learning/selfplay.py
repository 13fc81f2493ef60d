"""Self-play: many games at once, with a short tree search for each move. The network learns what the searches find."""

from collections.abc import Iterator

import numpy as np

from ggp.core.engine import Engine
from ggp.core.profile import GameProfile
from ggp.evaluation.network.design import Knowledge
from ggp.evaluation.network.forward import Network
from ggp.evaluation.network.optimiser import Rates
from ggp.evaluation.network.samples import Samples, Symmetries
from ggp.learning.replay import ReplayBuffer
from ggp.learning.trainer import Lesson, Trainer
from ggp.learning.troupe import Stage, Troupe
from ggp.runtime.arrays import IntTable
from ggp.runtime.limit import Limit
from ggp.search.mcts.planting import TreeParts

_LEAST_GAMES = 64
_MOST_GAMES = 256
_GAMES_A_SECOND = 0.25
_LEAVES_A_MOVE_TO_CHOOSE = 0.8
_LEAST_LEAVES = 24
_MOST_LEAVES = 48
_SAMPLES_TO_GROW = 400_000
_MOST_GROWTH = 4
_USES = 4  # How often each sample is learnt.
_AT_ONCE = 256
_LEAST_LESSON = 256
_SHARE_OF_A_LESSON = 0.01  # Of all the samples so far.


class SelfPlayTrainer(Trainer):
    """Learns from the self-play of a troupe."""

    rates = Rates(dense=0.0008, moves=0.003, cells=0.0025)
    samples_at_full_rate = 50_000

    def __init__(
        self,
        engine: Engine,
        knowledge: Knowledge,
        network: Network,
        symmetries: Symmetries,
        profile: GameProfile,
        troupe: Troupe,
        threads: int,
        rng: np.random.Generator,
    ) -> None:
        """It needs a teacher before it can start. The threads are for fitting."""
        super().__init__(engine, knowledge, network, rng, threads)
        self.troupe = troupe
        self._engine = engine
        self._symmetries = symmetries
        self._profile = profile
        self._leaves = int(np.clip(_LEAVES_A_MOVE_TO_CHOOSE * profile.mean_width, _LEAST_LEAVES, _MOST_LEAVES))
        self._buffer: ReplayBuffer | None = None

    def start(self, teacher: TreeParts, rare_lines: list[IntTable], limit: Limit) -> None:
        """Set up the games. The teacher is the search for their moves, and gets the latest network.

        With more games at once, each search needs fewer leaves at once, but the first games take longer to end.
        """
        wanted = _GAMES_A_SECOND * limit.seconds if limit.is_timed and not teacher.settings.playout_share else 0
        games = 1 << int(np.log2(np.clip(wanted, _LEAST_GAMES, _MOST_GAMES)))
        self.troupe.teacher = teacher
        self.troupe.start(Stage(self._engine, self.latest, self._profile, rare_lines, games), self._rng)

    def newest_samples(self, count: int) -> Samples | None:
        """Up to so many, if there are any."""
        return self._buffer.newest(count) if self._buffer else None

    def _lesson(self, limit: Limit) -> Lesson | None:
        wanted = max(_LEAST_LESSON, _SHARE_OF_A_LESSON * self.knowledge.samples)

        # A search is only as good as its network, so it grows as that learns.
        leaves = int(self._leaves * min(_MOST_GROWTH, (1 + self.knowledge.samples / _SAMPLES_TO_GROW) ** 0.5))
        parts = self.troupe.play(wanted, leaves, limit)
        if not parts:
            return None
        return Lesson(Samples.joined([part.samples for part in parts]), sum(part.games for part in parts))

    def _exercises(self, samples: Samples) -> Iterator[Samples]:
        self._buffer = self._buffer or ReplayBuffer(samples)
        self._buffer.add(samples)
        at_once = max(_AT_ONCE, self._optimisers[0].minibatch)
        for _ in range(max(1, _USES * len(samples.states) // at_once)):
            yield self._buffer.draw(at_once, self._rng).turned(self._symmetries, self._rng)
