"""The server's own view of a match. It checks what the master reports, and knows a legal move."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from ggp.errors import IllegalMoveError
from ggp.gdl.rulesheet import CHANCE
from ggp.gdl.terms import Term, canonical
from ggp.protocol.messages import LastStep, MessageError, Start
from ggp.reasoner.game import Game, JointMove, checked_moves, legal_moves, role_index, rules_of, score, state_of
from ggp.reasoner.observation import UNKNOWN, Observation, Step
from ggp.search.hidden.belief import LOW_EFFORT, Belief

_MOST_MISSED_STEPS = 100
_SHARE_OF_THE_CLOCK = 0.1  # For the particles, which only stands in for a player that fails.
_OUTCOME_SECONDS = 2.0


class Outcome(NamedTuple):
    completed: bool
    goals: tuple[int, ...]
    warnings: list[str]


class Tracker:
    """Any method may be slow, and so is called off the event loop."""

    def __init__(self, start: Start, game: Game) -> None:
        self.sheet = rules_of(game)
        self.game = game
        self.seat = role_index(self.game, start.role)
        self.moves: list[JointMove] = []
        self.percepts: list[tuple[Term, ...]] = []
        self._state = self.game.initial  # It is left behind once there are observations.
        self._observations: list[Observation] = []
        self._belief = Belief(self.game, self.seat, 0, LOW_EFFORT)
        self._belief_seconds = _SHARE_OF_THE_CLOCK * start.playclock

    def read(self, last_step: LastStep | None, our_reply: str | None) -> list[Step]:
        """The steps that the last_step tells of. Raises an error for a joint move that cannot have been played."""
        if last_step is None or (last_step.turn is not None and last_step.turn <= len(self.moves)):
            return []
        if self._observations:
            return self._read_observations(last_step, our_reply)
        if not self.sheet.has_percepts:
            if last_step.terms:
                return [checked_moves(self.game, self._state, last_step.terms)]
            # No percepts, from a master for GDL-II; or else an odd way to write NIL.
            is_blind = last_step.own_move or (our_reply and CHANCE in self.game.roles)
            return self._read_observations(last_step, our_reply) if is_blind and not self.moves else []
        if moves := self._as_joint_move(last_step):  # Some masters know nothing of percepts.
            return [moves]
        return (
            self._read_observations(last_step, our_reply)
            if self.sheet.has_hidden_information
            else [self._deduce(last_step)]
        )

    def for_the_player(self, step: Step) -> Step:
        """In a game with hidden information that is an observation, whatever the master gives away."""
        if isinstance(step, Observation) or not self.sheet.has_hidden_information:
            return step
        return Observation(step[self.seat], self._sees(step))

    def catch_up(self, steps: Sequence[Step]) -> None:
        """Follow those of the match's steps that are new."""
        for step in steps[len(self.moves) :]:
            if isinstance(step, Observation):
                self._observations.append(step)
                self.percepts.append(step.percepts or ())
                self.moves.append(step.as_joint_move(self.seat, len(self.game.roles)))
            else:
                self.percepts.append(self._sees(step) if self.sheet.has_percepts else ())
                self._state = self.game.next(self._state, step)
                self.moves.append(step)

    def legal(self) -> tuple[Term, ...]:
        """Our moves."""
        if self._observations:
            deadline = time.monotonic() + self._belief_seconds
            self._belief.update(self._observations, lambda: time.monotonic() > deadline)
            return self._belief.legal()
        self.game.is_terminal(self._state)  # The game remembers it, so the next `read` is quick.
        return legal_moves(self.game, self._state)[self.seat]

    def outcome(self, was_stopped: bool) -> Outcome:
        if not self._observations:
            completed, (goals, flaws) = self.game.is_terminal(self._state), score(self.game, self._state)
            return Outcome(completed, goals, flaws if completed else [])
        if was_stopped and (told := self._goals_told_by_the_percepts()):
            return Outcome(True, told, [])
        return Outcome(False, (0,) * len(self.game.roles), ["the percepts do not tell the goals"] * was_stopped)

    def _goals_told_by_the_percepts(self) -> tuple[int, ...] | None:
        belief, deadline = Belief(self.game, self.seat, 0), time.monotonic() + _OUTCOME_SECONDS
        belief.update(self._observations, lambda: time.monotonic() > deadline, ends=True)
        if not belief.particles.is_exact:
            return None
        goals = {
            score(self.game, state_of(self.game, facts))[0] for facts in belief.worlds.unpack(belief.particles.states)
        }
        return goals.pop() if len(goals) == 1 else None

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
        """Dresden's older form has the same shape. The first message shows which of the two a master sends."""
        is_settled = self.sheet.has_hidden_information and bool(self.moves)
        if last_step.own_move and not is_settled:
            return None
        try:
            moves = checked_moves(self.game, self._state, last_step.terms)
        except IllegalMoveError:
            if is_settled:
                raise
            return None
        return moves if is_settled or self._sees(moves) != _percepts_in(last_step) else None

    def _deduce(self, last_step: LastStep) -> JointMove:
        """From percepts that show every move. That is how Dresden's master offers a plain game in GDL-II."""
        report, roles, seen = self.sheet.move_report, self.game.roles, set(_percepts_in(last_step))
        assert report
        moves = []
        for role, legal in zip(roles, legal_moves(self.game, self._state), strict=True):
            if not (shown := [move for move in legal if report.of(roles[self.seat], role, move) in seen]):
                raise MessageError("no joint move gives these percepts")
            moves.append(shown[0])
        return checked_moves(self.game, self._state, moves)

    def _sees(self, moves: JointMove) -> tuple[Term, ...]:
        return self.game.sees(self._state, moves, self.game.roles[self.seat])


def _percepts_in(last_step: LastStep) -> tuple[Term, ...]:
    return tuple(map(Term, sorted(set(map(canonical, last_step.terms)))))
