"""The messages between a worker process and its parent. Deadlines are on `time.perf_counter`."""

from typing import NamedTuple

from ggp.core.observation import Step
from ggp.hosting.runner import Answer
from ggp.reasoner.packing import PackedGame


class PreviewOrder(NamedTuple):
    """Load a game now, and keep it for all later matches."""

    number: int
    deadline: float
    game: PackedGame
    build_deadline: float


class StartOrder(NamedTuple):
    """Begin a match."""

    number: int
    deadline: float
    game: PackedGame
    role: str
    seed: int
    opening: tuple[Step, ...]
    build_seconds: float
    ponder_seconds: float
    """How long the player may think on after each answer."""
    computing_seconds: float | None
    """The time that it may compute for, if the clock counts only that."""


class ChooseOrder(NamedTuple):
    """Choose a move."""

    number: int
    deadline: float
    new_steps: tuple[Step, ...]
    """The steps since the last order."""
    computing_seconds: float | None


class StopOrder(NamedTuple):
    """End the match."""

    number: int
    deadline: float
    marks_log: bool


Order = PreviewOrder | StartOrder | ChooseOrder | StopOrder


class Compiling(NamedTuple):
    """A sign of life from a worker that is loading its kernels, which on a slow machine can take any time."""


class Compiled(NamedTuple):
    """The message that the kernels are loaded, and the player is about to be created."""


class Booted(NamedTuple):
    """The message that the worker is ready for orders."""

    failure: str | None
    """Why the player cannot be created."""
    process_id: int


class Reply(NamedTuple):
    """A proposal for an order, or its final answer."""

    number: int
    answer: Answer
    is_final: bool
    is_building: bool = False
    """Whether the worker goes on building a circuit."""
