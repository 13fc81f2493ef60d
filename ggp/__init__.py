"""General game playing: load the rules of a game, step through it, and write players for it.

The names in `__all__` are the public interface. Every module below this one is internal.
"""

from ggp.analysis.api import analyse, analyse_match, solve
from ggp.analysis.results import MatchAnalysis, Mistake
from ggp.analysis.solution import Analysis, MoveValue, Solution
from ggp.core.game import Game, State, draw_states_with
from ggp.core.sight import SeenSprite, Sight
from ggp.core.terms import Term
from ggp.environments.adapters import to_gymnasium, to_gymnasium_vector, to_openspiel, to_pettingzoo
from ggp.environments.encoding import Encoding
from ggp.environments.players import ArrayPlayer, OpenSpielPlayer
from ggp.environments.vector import Timestep, VectorEnv
from ggp.errors import (
    CircuitError,
    GGPError,
    IllegalMoveError,
    LimitError,
    MissingExtraError,
    ModelError,
    PlayerError,
    RecordError,
    RuleError,
    RuleWarning,
    UsageError,
    WorkerError,
)
from ggp.evaluation.models.files import Checkpoint
from ggp.hosting.asking import Proposal, ask
from ggp.players.player import Player, Turn
from ggp.reasoner.loading import load, loads
from ggp.training.api import Training, train
from ggp.training.trained_model import TrainedModel, load_model
from ggp.version import __version__

__all__ = [
    "Analysis",
    "ArrayPlayer",
    "Checkpoint",
    "CircuitError",
    "Encoding",
    "GGPError",
    "Game",
    "IllegalMoveError",
    "LimitError",
    "MatchAnalysis",
    "MissingExtraError",
    "Mistake",
    "ModelError",
    "MoveValue",
    "OpenSpielPlayer",
    "Player",
    "PlayerError",
    "Proposal",
    "RecordError",
    "RuleError",
    "RuleWarning",
    "SeenSprite",
    "Sight",
    "Solution",
    "State",
    "Term",
    "Timestep",
    "TrainedModel",
    "Training",
    "Turn",
    "UsageError",
    "VectorEnv",
    "WorkerError",
    "__version__",
    "analyse",
    "analyse_match",
    "ask",
    "load",
    "load_model",
    "loads",
    "solve",
    "to_gymnasium",
    "to_gymnasium_vector",
    "to_openspiel",
    "to_pettingzoo",
    "train",
]


def _board_as_html(state: State) -> str:
    from ggp.boards.display import state_as_html  # Few programs draw, and the boards take long to import.

    return state_as_html(state)


draw_states_with(_board_as_html)
