"""General game playing: load the rules of a game, step through it, and write players for it.

The names in `__all__` are the public interface. Every module below this one is internal.
"""

from ggp.errors import (
    CircuitError,
    GGPError,
    IllegalMoveError,
    LimitError,
    ModelError,
    PlayerError,
    RecordError,
    RuleError,
    RuleWarning,
    UsageError,
    WorkerError,
)
from ggp.gdl.terms import Term
from ggp.learning.api import Training, train
from ggp.learning.models.files import Checkpoint
from ggp.players.player import Player, Turn
from ggp.reasoner.game import Game, State
from ggp.reasoner.loading import load, loads
from ggp.version import __version__

__all__ = [
    "Checkpoint",
    "CircuitError",
    "GGPError",
    "Game",
    "IllegalMoveError",
    "LimitError",
    "ModelError",
    "Player",
    "PlayerError",
    "RecordError",
    "RuleError",
    "RuleWarning",
    "State",
    "Term",
    "Training",
    "Turn",
    "UsageError",
    "WorkerError",
    "__version__",
    "load",
    "loads",
    "train",
]
