"""What goes into the choice of a strategy, and what comes out of it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ggp.core.engine import Engine, Facts, PlayoutPolicy
from ggp.core.game import Game, engine_of
from ggp.evaluation.evaluator import Evaluator
from ggp.runtime.limit import Limit
from ggp.search.hidden.belief import Belief
from ggp.search.options import SearchOptions
from ggp.strategy.strategy import Evaluation, Strategy

if TYPE_CHECKING:  # These load kernels.
    from ggp.reasoner.proving.endings import Endings
    from ggp.search.exact.solved import SolvedGraph
    from ggp.search.hidden.regret import RegretMinimiser
    from ggp.search.hidden.sampling import RegretSampler


class MatchTraining(Protocol):
    """The training of a network for one match."""

    @property
    def seconds(self) -> float:
        """All the training that the network has had."""

    def train(self, limit: Limit) -> None:
        """Play against itself until the time is up, or it has seen as many states as the budget allows."""


class Root(NamedTuple):
    """Where a search is to start, and for whom."""

    game: Game
    seat: int
    position: Facts | Belief
    ply: int
    seed: int
    has_probes: bool = False

    @property
    def is_hidden(self) -> bool:
        return isinstance(self.position, Belief)

    @property
    def state(self) -> Facts:
        """The position of a game that hides nothing. Where the state is hidden, the initial one stands in."""
        return engine_of(self.game).initial if isinstance(self.position, Belief) else self.position


@dataclass
class Findings:
    """What was proven, built or learnt while a strategy was chosen. The strategy names those that it needs."""

    engine: Engine | None = None
    """The engine that they were found on. None if the strategy rests on no measurement."""
    endings: "Endings | None" = None
    tactics: dict[int, PlayoutPolicy] = field(default_factory=dict)
    """Playouts without blunders, by the setting `decisive`."""
    with_replies: PlayoutPolicy | None = None
    """The playouts of the strategy, which also make the learnt replies."""
    evaluators: dict[Evaluation | None, Evaluator] = field(default_factory=dict)
    solved: "SolvedGraph | None" = None
    regrets: "RegretMinimiser | RegretSampler | None" = None
    training: MatchTraining | None = None
    """Set if the network may go on learning in the opponent's time."""


class Plan(NamedTuple):
    """A strategy with all that it takes to build its search."""

    strategy: Strategy
    options: SearchOptions
    findings: Findings

    def fits(self, root: Root) -> bool:
        """Whether it holds on the root's engine. What was measured on the prover does not hold for the circuit."""
        return self.findings.engine in (None, engine_of(root.game))
