"""Everything that the project raises, or warns of, on purpose."""


class GGPError(Exception):
    """The base of all our errors. Its text is fit to show to a user."""


class RuleError(GGPError):
    """A rulesheet cannot be played. `line` and `column` count from 1."""

    def __init__(self, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class LimitError(RuleError):
    """A rulesheet goes past one of the documented limits."""


class IllegalMoveError(GGPError, ValueError):
    """A move is not legal in the state where it was played."""


class UsageError(GGPError, ValueError):
    """A call names an unknown game, player, role or option, or gives a value that makes no sense."""


class CircuitError(GGPError):
    """The circuit for a game could not be built."""


class MissingExtraError(GGPError, ImportError):
    """An optional library is not installed. The text has the command that installs it."""


class PlayerError(GGPError):
    """A player could not be created, or could not go on."""


class PlayerStopped(PlayerError):
    """A player that is being debugged has made its first error."""


class RecordError(GGPError):
    """A match record or a tournament folder cannot be read or written."""


class ModelError(RecordError):
    """A file of a trained model is damaged, is something else, or is being trained by another process."""


class WorkerError(GGPError):
    """The processes or the cluster that play a tournament's matches have failed."""


class RuleWarning(UserWarning):
    """The rules are flawed, but have a meaning that can be played."""
