"""What a role learns of one step of a match."""

from typing import NamedTuple, TypeAlias

from ggp.core.game import JointMove
from ggp.core.terms import Term

UNKNOWN = Term("?")
"""What stands in place of a move that was not seen. No real move can be written so."""


class Observation(NamedTuple):
    """All that a role gets of a step in GDL-II."""

    move: Term
    """The role's own move, or UNKNOWN."""
    percepts: tuple[Term, ...] | None
    """What it saw, sorted by the text, or None if the message with that never came."""
    is_move_assumed: bool = False
    """Whether the move is merely the one that the role asked for, so that the master may have played another."""

    def as_joint_move(self, seat: int, roles: int) -> JointMove:
        return tuple(self.move if role == seat else UNKNOWN for role in range(roles))


Step: TypeAlias = JointMove | Observation
