"""The options of the searches. They are apart from the kernels, so that reading them needs no numba."""

import dataclasses
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import psutil

from ggp.core.batch import MAX_PLIES
from ggp.core.engine import Engine
from ggp.core.source import Source
from ggp.evaluation.models.methods import Method
from ggp.runtime.quotas import default_megabytes, usable_cores
from ggp.runtime.settings import about, worded

Models: TypeAlias = Annotated[Path, about("A folder of models from ggp train"), worded("a folder")]

MAX_BATCH = 1024
MAX_DEPTH = 200
MAX_THREADS = 256
MAX_MEGABYTES = psutil.virtual_memory().total >> 20
_ROUNDS_IN_A_BUDGET = 64
_WIDEST_BATCH = 4096
_WIDE_BATCH = 256
_VISITS_TO_EXPAND_IF_WIDE = 3
_MOST_BANDIT_MEGABYTES = 64


@dataclass(frozen=True, kw_only=True)
class Options:
    """A built-in player's options, and what follows from them for whoever runs it. This one has none."""

    @property
    def is_clocked(self) -> bool:
        """Whether its work depends on the time that it has. If not, it needs no process of its own."""
        return False

    @property
    def most_threads(self) -> int:
        """How many threads it may use."""
        return 1

    @property
    def megabytes(self) -> int:
        """The most memory that its search takes."""
        return getattr(self, "memory", 0)


@dataclass(frozen=True, kw_only=True)
class SearchOptions(Options):
    """What every search takes."""

    iterations: Annotated[int, about("A budget for each move, in place of the clock", 1)] | None = None
    threads: Annotated[int, about("Accepted, but the search uses one", 1, MAX_THREADS)] | None = None

    @property
    def is_clocked(self) -> bool:
        return self.iterations is None


@dataclass(frozen=True, kw_only=True)
class BanditOptions(SearchOptions):
    """The options of `bandit`."""

    threads: Annotated[int, about("All cores, but one on a budget or in a tournament", 1, MAX_THREADS)] | None = None
    c: Annotated[float, about("The weight of exploration", 0, 1e6)] = 40.0
    batch: Annotated[int, about("Descents made before any is backed up; 1 is the textbook", 1, MAX_BATCH)] | None = None

    @property
    def megabytes(self) -> int:
        return super().megabytes or min(_MOST_BANDIT_MEGABYTES, default_megabytes())

    def as_tree(self) -> "TreeOptions":
        """The same search as `TreeOptions`: flat Monte Carlo is tree search with a tree that never grows."""
        return TreeOptions(**dataclasses.asdict(self), urgency=False, expand_after=math.inf, memory=self.megabytes)

    def batch_size(self, engine: Engine) -> int:
        """The playouts of one batch.

        They learn nothing from each other, so a small budget is spent in small batches.
        """
        if self.batch:
            return self.batch
        return min(engine.search_batch, max(1, (self.iterations or 2**31) // _ROUNDS_IN_A_BUDGET))

    def widest_batch(self, engine: Engine) -> int:
        """What a batch may widen to."""
        playouts = self.batch_size(engine)
        return playouts if self.batch or playouts < engine.search_batch else min(_WIDEST_BATCH, engine.playout_batch)

    @property
    def most_threads(self) -> int:
        return self.threads or (1 if self.iterations else usable_cores())

    def thread_count(self, engine: Engine) -> int:
        """The threads to search with. The prover holds the interpreter's lock, so it gets one."""
        return 1 if engine.is_serial else self.most_threads


@dataclass(frozen=True, kw_only=True)
class TreeOptions(BanditOptions):
    """The options of `mcts`."""

    urgency: Annotated[bool, about("Repeat a promising move before all are tried")] = True
    goal_stability: Annotated[bool, about("Cut playouts short if the goal changes in small steps")] = False
    terminal_interval: Annotated[bool, about("Cut playouts short if games differ much in length")] = False
    expand_after: Annotated[float, about("The visits after which a leaf joins the tree", 1)] | None = None
    prune: Annotated[float, about("Skip a move this many points below the most visited", 0, 100)] | None = None
    prune_after: Annotated[int, about("The visits that a move gets before it can be pruned", 1, 10**9)] = 10
    horizon: Annotated[int, about("In a video game, look only so many ticks ahead", 1, MAX_DEPTH)] | None = None
    memory: Annotated[int, about("Megabytes for the tree", 1, MAX_MEGABYTES)] = field(default_factory=default_megabytes)

    def as_tree(self) -> "TreeOptions":
        return self

    @property
    def has_a_tree(self) -> bool:
        return self.expand_after != math.inf

    def visits_to_expand(self, engine: Engine) -> float:
        """The visits after which a leaf joins the tree.

        In wide batches a playout costs less than a new node, and most leaves are never visited again.
        """
        return self.expand_after or (_VISITS_TO_EXPAND_IF_WIDE if self.batch_size(engine) >= _WIDE_BATCH else 1)


@dataclass(frozen=True, kw_only=True)
class AutoOptions(TreeOptions):
    """The options of `auto`. None leaves a choice to the study of the game."""

    urgency: Annotated[bool, about("Repeat a promising move before all are tried")] = False
    puzzles: Annotated[bool, about("Give a game with one chooser to the puzzle solver")] = True
    scaled: Annotated[bool, about("Explore less where results vary less")] = True
    solver: Annotated[bool, about("Prove wins, draws and losses in the tree")] = True
    transpositions: Annotated[bool, about("Share a node among the ways to its state")] = True
    mixed: Annotated[bool, about("Go by an equilibrium where several players move at once")] | None = None
    decisive: Annotated[int, about("Playouts take wins at 1, and at 2 also avoid losses", 0, 2)] | None = None
    mast: Annotated[float, about("The share of playout moves that follow the best so far", 0, 0.875)] | None = None
    rave: Annotated[int, about("The visits that a move's later results count for", 0, 10**9)] | None = None
    value: Annotated[bool, about("Learn a value from random games, and cut playouts short")] | None = None
    cut: Annotated[int, about("The plies of a playout before that value is used", 0, MAX_PLIES)] = 6
    models: Models | None = None
    learn: Annotated[bool, about("Learn by self-play on the start clock, and in the opponent's time")] | None = None
    method: Annotated[Method, about("How to search, in place of the winner of trial matches")] | None = None


@dataclass(frozen=True, kw_only=True)
class LearnerOptions(SearchOptions):
    """The options of `learner`."""

    threads: Annotated[int, about("All cores, but one on a budget or in a tournament", 1, MAX_THREADS)] | None = None
    memory: Annotated[int, about("Megabytes for the tree", 1, MAX_MEGABYTES)] = field(default_factory=default_megabytes)
    models: Models | None = None
    learn: Annotated[bool, about("Learn on the start clock, and in the opponent's time, even with a model")] = True
    method: Annotated[Literal["learnt", "blend"], about("The network alone, or with playouts")] | None = None

    @property
    def most_threads(self) -> int:
        return self.threads or (1 if self.iterations else usable_cores())

    def as_auto(self) -> AutoOptions:
        """The same search as `AutoOptions`: `learner` is `auto`, but with a network wherever there can be one."""
        return AutoOptions(**dataclasses.asdict(self), puzzles=False)


@dataclass(frozen=True, kw_only=True)
class MinimaxOptions(SearchOptions):
    """The options of `minimax`. An iteration is a state visited."""

    depth: Annotated[int, about("A budget in steps, in place of the clock", 1, MAX_DEPTH)] | None = None
    pruning: Annotated[bool, about("Alpha-beta pruning")] = True
    table: Annotated[bool, about("A transposition table, kept from move to move")] = True
    ordering: Annotated[bool, about("Try the most promising moves first")] = True
    eval: Annotated[Source, about("An evaluation in place of the general one"), worded("a file")] | None = None
    memory: Annotated[int, about("Megabytes for the table", 1, MAX_MEGABYTES)] = field(
        default_factory=default_megabytes
    )

    @property
    def is_clocked(self) -> bool:
        return self.depth is None and self.iterations is None
