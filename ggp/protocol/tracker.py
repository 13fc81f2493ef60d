"""The server's own view of a match. It checks what the master reports, and knows a legal move."""

from typing import NamedTuple

from ggp.core.batch import MAX_PLIES
from ggp.core.game import Game, JointMove, checked_moves, legal_moves, role_index, score, state_of
from ggp.core.observation import UNKNOWN, Observation, Step
from ggp.core.terms import Term, canonical
from ggp.core.traits import CHANCE
from ggp.errors import IllegalMoveError
from ggp.gdl.question import moves_in
from ggp.gdl.stanford.translation import NOOP
from ggp.hosting.match_view import MatchView
from ggp.protocol.messages import LastStep, MessageError, Start
from ggp.protocol.timing import SERVER_BELIEF_SHARE
from ggp.reasoner.game import rules_of
from ggp.records.record import UNTOLD_GOALS_WARNING, cut_off_warning
from ggp.runtime.limit import Limit
from ggp.search.hidden.belief import Belief

_MOST_MISSED_STEPS = 100
_OUTCOME_SECONDS = 2.0


class Outcome(NamedTuple):
    """How a match ended, as far as the server can tell."""

    completed: bool
    goals: tuple[int, ...]
    warnings: list[str]
    truncated: bool = False

    @classmethod
    def cut_off(cls, cause: object, goals: tuple[int, ...]) -> "Outcome":
        return cls(False, goals, [cut_off_warning(cause)], truncated=True)


class Tracker(MatchView):
    """A match view that can read a master's reports. Any method may be slow, and so is called off the event loop."""

    seat: int

    def __init__(self, start: Start, game: Game) -> None:
        super().__init__(game, role_index(game, start.role))
        self.sheet = rules_of(game)
        self._belief_seconds = SERVER_BELIEF_SHARE * start.playclock

    def read(self, last_step: LastStep | None, our_reply: str | None) -> list[Step]:
        """The steps that a message tells of. Raises an error for a joint move that cannot have been played."""
        if last_step is None or (last_step.turn is not None and last_step.turn <= len(self.moves)):
            return []
        if last_step.is_of_the_mover:
            return [self._with_the_others_waiting(last_step.terms[0])]
        if self.is_hidden:
            return self._read_observations(last_step, our_reply)
        if not self.sheet.has_percepts:
            if last_step.terms:
                return [checked_moves(self.game, self.state, last_step.terms)]
            # No percepts, from a master for GDL-II; or else an odd way to write NIL.
            is_blind = last_step.own_move or (our_reply and CHANCE in self.game.roles)
            return self._read_observations(last_step, our_reply) if is_blind and not self.moves else []
        moves = self._as_joint_move(last_step)
        if moves:  # Some masters know nothing of percepts.
            return [moves]
        if self.sheet.has_hidden_information:
            return self._read_observations(last_step, our_reply)
        return [self._deduce(last_step)]

    def for_the_player(self, step: Step) -> Step:
        """A step as the player is told it: where the state is hidden an observation, whatever the master gives away."""
        if isinstance(step, Observation) or not self.sheet.has_hidden_information:
            return step
        return Observation(step[self.seat], self.sees(step))

    def legal_in_time(self) -> tuple[Term, ...]:
        """Our moves, as well as a small share of the clock can tell."""
        if not self.is_hidden:
            self.game.is_terminal(self.state)  # The game remembers it, so the next `read` is quick.
        return self.legal(Limit.of(self._belief_seconds))

    def outcome(self, was_stopped: bool) -> Outcome:
        goals = (0,) * len(self.game.roles)
        if not self.is_hidden:
            goals, flaws = score(self.game, self.state)
            if self.game.is_terminal(self.state):
                return Outcome(True, goals, flaws)
            if was_stopped and all(legal_moves(self.game, self.state)):
                return Outcome.cut_off("the master stopped it before its end", goals)
        elif was_stopped:
            told = self._goals_told_by_the_percepts()
            return Outcome(True, told, []) if told else Outcome(False, goals, [UNTOLD_GOALS_WARNING])
        if len(self.moves) + 1 >= MAX_PLIES:  # An ABORT does not tell of the last step.
            return Outcome.cut_off(f"it has reached the limit of {MAX_PLIES:,} steps", goals)
        return Outcome(False, goals, [])

    def _goals_told_by_the_percepts(self) -> tuple[int, ...] | None:
        belief = Belief(self.game, self.seat, 0)
        belief.update(self.observations, Limit.of(_OUTCOME_SECONDS), ends=True)
        if not belief.particles.is_exact:
            return None
        goals = {
            score(self.game, state_of(self.game, facts))[0] for facts in belief.engine.unpack(belief.particles.states)
        }
        return goals.pop() if len(goals) == 1 else None

    def is_in_control(self) -> bool:
        """Whether our role is the one to move, in a game of Stanford's dialect."""
        return bool(self.game.query(self.state, self.sheet.notation.show(f"(control {self.game.roles[self.seat]})")))

    def _with_the_others_waiting(self, written: str) -> JointMove:
        move = " ".join(moves_in(written, self.sheet))
        legal = legal_moves(self.game, self.state)
        return checked_moves(self.game, self.state, [move if own != (NOOP,) else NOOP for own in legal])

    def _read_observations(self, last_step: LastStep, our_reply: str | None) -> list[Step]:
        missed = 0 if last_step.turn is None else last_step.turn - len(self.moves) - 1
        if missed > _MOST_MISSED_STEPS:
            raise MessageError(f"turn {last_step.turn} cannot follow turn {len(self.moves)}")
        move = Term(canonical(last_step.own_move or our_reply or UNKNOWN))
        observation = Observation(
            move, _percepts_in(last_step), is_move_assumed=not last_step.own_move and move != UNKNOWN
        )
        return [*[Observation(UNKNOWN, None)] * missed, observation]

    def _as_joint_move(self, last_step: LastStep) -> JointMove | None:
        """The joint move in a message, or None if it has percepts.

        The two look alike in Dresden's older form. The first message shows which of them a master sends.
        """
        is_settled = self.sheet.has_hidden_information and bool(self.moves)
        if last_step.own_move and not is_settled:
            return None
        try:
            moves = checked_moves(self.game, self.state, last_step.terms)
        except IllegalMoveError:
            if is_settled:
                raise
            return None
        return moves if is_settled or self.sees(moves) != _percepts_in(last_step) else None

    def _deduce(self, last_step: LastStep) -> JointMove:
        """The joint move, from percepts that show every move.

        Dresden's master offers plain games in GDL-II that way.
        """
        report = self.sheet.move_report
        roles = self.game.roles
        seen = set(_percepts_in(last_step))
        assert report
        moves = []
        for role, legal in zip(roles, legal_moves(self.game, self.state), strict=True):
            shown = [move for move in legal if report.of(roles[self.seat], role, move) in seen]
            if not shown:
                raise MessageError("no joint move gives these percepts")
            moves.append(shown[0])
        return checked_moves(self.game, self.state, moves)


def _percepts_in(last_step: LastStep) -> tuple[Term, ...]:
    return tuple(map(Term, sorted(set(map(canonical, last_step.terms)))))
