"""Running one match: asking for moves under the clocks, and keeping the record."""

import contextlib
import random
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gamemaster.matches.disqualification import Disqualified, check_move, check_start
from gamemaster.matches.fixture import Fixture
from gamemaster.matches.forfeits import Forfeits, Walkover
from ggp import IllegalMoveError, LimitError, Term
from ggp.core.batch import MAX_PLIES
from ggp.core.game import JointMove, checked_move, legal_moves, score, traits_of
from ggp.core.observation import Observation, Step
from ggp.core.terms import rename
from ggp.core.traits import seats_among
from ggp.errors import PlayerStopped
from ggp.hosting.match_view import MatchView
from ggp.hosting.runner import LATE, Answer, Assignment, Fault, Request, Runner
from ggp.hosting.tracebacks import SeenTracebacks, error_entry
from ggp.reasoner.background import BackgroundBuild
from ggp.records.record import MatchError, MatchRecord, cut_off_warning
from ggp.vgdl.codes import MOVES, NIL
from ggp.vgdl.scores import reported_score, score_in
from ggp.wording import printable

MAX_STEPS = MAX_PLIES
_LEAST_BUILD_SECONDS = 5.0
_NIL = Term(MOVES[NIL])


class PreparedGame(NamedTuple):
    """A game as the players get it."""

    build: BackgroundBuild
    original_names: Mapping[str, str]
    """The original of each scrambled name. Empty unless the game is scrambled."""


class Spectator:
    """Someone who is told of a match as it goes. This base class takes no notice."""

    def on_ready(self, record: MatchRecord) -> None:
        """The start clock is about to run."""

    def on_engine(self, description: str) -> None:
        """The engine that local players are on, at first and when it changes."""

    def on_strategy(self, role: str, explanation: str) -> None:
        """A role's player has said how it plays, for the first time or differently than before."""

    def on_step(self, record: MatchRecord, choosers: Sequence[int]) -> None:
        """The record has one more joint move, in which these roles had a choice."""

    def on_error(self, error: MatchError) -> None:
        """A reply has not counted."""

    def on_saved(self, path: Path) -> None:
        """The record has been saved."""


class Referee:
    """Runs one match. `record` is whole at any time, also after an interruption."""

    def __init__(
        self,
        fixture: Fixture,
        prepared: PreparedGame,
        runners: Sequence[Runner | Fault],
        spectator: Spectator,
        shown: SeenTracebacks | None,
    ) -> None:
        """Set up a match. A fault stands for a player that is missing.

        With `shown`, the players' tracebacks are logged, but for those that it holds.
        """
        self._shown = shown
        self._recorded = SeenTracebacks()
        self._fixture = fixture
        self._build, self._original_names = prepared
        self._spectator = spectator
        roles = prepared.build.game.roles
        self._roles = roles
        seated = dict(zip(seats_among(roles), runners, strict=True))
        self._runners = {seat: runner for seat, runner in seated.items() if isinstance(runner, Runner)}
        self._missing = {seat: fault for seat, fault in seated.items() if isinstance(fault, Fault)}
        self._engine = ""
        self._started: list[int] = []
        self._match = MatchView(prepared.build)
        self._observations: list[list[Observation]] = [[] for _ in roles]
        self.record = fixture.new_record(list(map(self._original, roles)))
        self._forfeits = Forfeits(self.record, fixture.conduct.forfeit_after)
        self._note_score()

    def run(self) -> MatchRecord:
        try:
            for seat, fault in self._missing.items():
                self._note_error(0, seat, fault)
            self._forfeits.judge(missing=self._missing)
            self._start()
            while self._can_go_on():
                self._play_step()
            goals, flaws = score(self._build.game, self._match.state)
            self.record.goals = list(goals)
            self.record.warnings += [self._original(flaw) for flaw in flaws]
        except LimitError as failure:
            self._cut_off(failure)
        except Disqualified as cause:
            self._disqualify(cause)
        except Walkover as walkover:
            self.record.goals = walkover.goals
        finally:
            for seat in self._started:
                self._runners[seat].stop(self._told_to(seat), self.record.completed)
        for seat in self._forfeits.seats:
            self.record.goals[seat] = 0
        self._report_score()
        return self.record

    def take_logs(self) -> dict[str, str]:
        """By role, what the players have printed, where that is kept. Call it once, after the match."""
        return {self.record.roles[seat]: log for seat in self._started if (log := self._runners[seat].take_log())}

    def _disqualify(self, cause: Disqualified) -> None:
        """End a video game as a loss for its one player, whose goal stays 0."""
        (seat,) = self._runners
        self.record.disqualified = True
        self.record.warnings.append(f"{self.record.roles[seat]} is disqualified: {cause}")
        self._note_error(cause.step, seat, Fault("timeout", f"disqualified: {cause}"))

    def _note_score(self) -> None:
        if self._fixture.game.is_video:
            self.record.score = score_in(self._build.game, self._match.state)

    def _report_score(self) -> None:
        record = self.record
        if record.score is not None and not record.truncated:
            has_won = self._build.game.observe(self._match.state).won
            record.reported_score = reported_score(record.score, has_won=has_won, is_disqualified=record.disqualified)

    def _cut_off(self, failure: LimitError) -> None:
        self.record.completed = False
        self.record.truncated = True
        self.record.warnings.append(cut_off_warning(self._original(str(failure))))
        with contextlib.suppress(LimitError):
            self.record.goals = list(score(self._build.game, self._match.state)[0])

    def _start(self) -> None:
        fixture = self._fixture
        clocks = self._fixture.clocks
        players = dict(zip(seats_among(self._roles), fixture.players, strict=True))

        def start(seat: int, runner: Runner) -> Request:
            role = self._roles[seat]
            opening = tuple(self._told_to(seat))
            seed = fixture.seed_for(players[seat], seat)
            assignment = Assignment(self._build, role, seed, self.record.id, clocks.start, clocks.play, opening)
            self._started.append(seat)
            return runner.start(assignment, time.perf_counter() + clocks.start)

        self._settle_all()
        deadline = time.perf_counter() + max(clocks.start, _LEAST_BUILD_SECONDS)
        previews = [runner.preview(self._build, deadline) for runner in self._runners.values()]
        engines = [engine for preview in previews if (engine := preview.outcome()[0].engine)]
        self._spectator.on_ready(self.record)
        self._note_engine(min(engines, default=None))
        self._play_opening()
        for seat, (answer, _) in self._ask_all(start).items():
            self._note_strategy(seat, answer.strategy)
            check_start(answer, clocks)
            if answer.fault:
                self._note_error(0, seat, answer.fault)
        self._forfeits.judge()
        self._tell_remote_players_of_the_opening()

    def _play_opening(self) -> None:
        disguise = {original: name for name, original in self._original_names.items()}
        for joint in self._fixture.opening:
            self.record.opening += 1
            self._make_moves(tuple(Term(rename(move, disguise)) for move in joint), {})

    def _tell_remote_players_of_the_opening(self) -> None:
        """Ask them at each step of the opening, and replace their moves. The protocol has no other way."""
        remote = {seat: runner for seat, runner in self._runners.items() if not runner.is_local}
        for step in range(self.record.opening):
            deadline = time.perf_counter() + self._fixture.clocks.play
            for request in [runner.choose(self._told_to(seat)[:step], deadline) for seat, runner in remote.items()]:
                request.outcome()

    def _can_go_on(self) -> bool:
        game = self._build.game
        record = self.record
        if game.is_terminal(self._match.state):
            record.completed = True
            return False
        stuck = [record.roles[seat] for seat, own in enumerate(legal_moves(game, self._match.state)) if not own]
        if stuck:
            record.warnings.append(f"{', '.join(stuck)} has no legal move, so the match ends here")
            return False
        if len(self._match.moves) >= MAX_STEPS:
            raise LimitError(f"it has reached the limit of {MAX_STEPS:,} steps")
        return True

    def _play_step(self) -> None:
        game = self._build.game
        clock = self._fixture.clocks.play
        outcomes = self._ask_all(lambda seat, runner: runner.choose(self._told_to(seat), time.perf_counter() + clock))
        legal = legal_moves(game, self._match.state)
        answers = [outcomes[seat][0] if seat in outcomes else Answer() for seat in range(len(legal))]
        self._note_engine(min((answer.engine for answer in answers if answer.engine), default=None))
        for seat, answer in enumerate(answers):
            self._note_strategy(seat, answer.strategy)
        moves = tuple(self._move_that_counts(seat, answers[seat], own) for seat, own in enumerate(legal))
        self._forfeits.judge()
        self._make_moves(moves, outcomes)

    def _make_moves(self, moves: JointMove, outcomes: Mapping[int, tuple[Answer, float]]) -> None:
        game = self._build.game
        legal = legal_moves(game, self._match.state)
        answers = [outcomes[seat][0] if seat in outcomes else Answer() for seat in range(len(legal))]
        if traits_of(game).has_percepts:
            self._note_percepts(moves)
        self._match.follow(moves)
        self._note_score()
        self.record.moves.append(list(map(self._original, moves)))
        self.record.times.append([round(outcomes[x][1], 4) if x in outcomes else None for x in range(len(legal))])
        self.record.values.append([answer.value and round(answer.value, 2) for answer in answers])
        self.record.iterations.append([answer.iterations for answer in answers])
        self._spectator.on_step(self.record, [seat for seat, own in enumerate(legal) if len(own) > 1])

    def _told_to(self, seat: int) -> Sequence[Step]:
        """All that a player ever gets of the match. On the wire, GDL-II has percepts even if they hide nothing."""
        traits = traits_of(self._build.game)
        gets_percepts = traits.has_hidden_information if self._runners[seat].is_local else traits.has_percepts
        return self._observations[seat] if gets_percepts else self._match.moves

    def _note_percepts(self, moves: JointMove) -> None:
        percepts = [self._build.game.sees(self._match.state, moves, role) for role in self._roles]
        for observations, move, seen in zip(self._observations, moves, percepts, strict=True):
            observations.append(Observation(move, seen))
        self.record.percepts.append([sorted(map(self._original, seen)) for seen in percepts])

    def _ask_all(self, ask: Callable[[int, Runner], Request]) -> dict[int, tuple[Answer, float]]:
        """Ask every player. Remote ones think side by side; local ones take turns, so that each has the machine."""
        runners = self._playing()
        requests = {seat: ask(seat, runner) for seat, runner in runners.items() if not runner.is_local}
        for seat, runner in runners.items():
            if runner.is_local:
                self._settle_all()
                requests[seat] = ask(seat, runner)
                requests[seat].outcome()
        return {seat: self._outcome_of(requests[seat], runner) for seat, runner in runners.items()}

    def _playing(self) -> dict[int, Runner]:
        return {seat: runner for seat, runner in self._runners.items() if seat not in self._forfeits.seats}

    def _outcome_of(self, request: Request, runner: Runner) -> tuple[Answer, float]:
        answer, seconds = request.outcome()
        if self._fixture.game.is_video and answer.fault == LATE and answer.computed is None:
            answer = answer._replace(computed=runner.computed_so_far())
        return answer, seconds

    def _settle_all(self) -> None:
        for runner in self._runners.values():
            runner.settle()

    def _move_that_counts(self, seat: int, answer: Answer, legal: Sequence[Term]) -> Term:
        """The player's move if it is legal and was given or proposed in time, or else a random one, as for chance.

        In a video game, `nil` takes the place of a player's move.
        """
        step = len(self._match.moves) + 1
        check_move(answer, self._fixture.clocks, step)
        fault = answer.fault
        is_a_choice = len(legal) > 1 and seat in self._playing()
        self.record.choices[seat] += is_a_choice
        if answer.move is not None and (fault is None or fault.kind == "timeout"):
            try:
                return checked_move(answer.move, legal, self._roles[seat])
            except IllegalMoveError as failure:
                fault = Fault("illegal", str(failure))
        self.record.replaced[seat] += is_a_choice
        if fault:
            self._note_error(step, seat, fault)
        if self._fixture.game.is_video and seat in self._runners:
            return _NIL
        return random.Random(f"referee {self._fixture.seed} {seat} {step}").choice(legal)

    def _note_engine(self, description: str | None) -> None:
        if description and description != self._engine:
            self._engine = description
            self._spectator.on_engine(description)

    def _note_strategy(self, seat: int, explanation: str | None) -> None:
        role = self.record.roles[seat]
        explanation = self._original(explanation or "")
        if explanation and explanation != self.record.strategies.get(role):
            self.record.strategies[role] = explanation
            self._spectator.on_strategy(role, explanation)

    def _note_error(self, step: int, seat: int, fault: Fault) -> None:
        message = printable(self._original(fault.message), 600)
        error = error_entry(step, self.record.roles[seat], fault._replace(message=message), self._recorded)
        self.record.errors.append(error)
        self._spectator.on_error(error)
        if self._shown:
            show_tracebacks(self.record, [error], self._shown)
        runner = self._runners.get(seat)
        if runner and runner.is_debugged:
            player = printable(self.record.players[seat])
            raise PlayerStopped(f"stopped {_when(self.record, error)}: {player}: {message}") from runner.last_exception

    def _original(self, text: str) -> str:
        return rename(text, self._original_names) if self._original_names else str(text)


def show_tracebacks(record: MatchRecord, errors: Sequence[MatchError], shown: SeenTracebacks) -> None:
    """Log those tracebacks of a match's errors that have not been shown."""
    for error in errors:
        shown.show(record.players[record.roles.index(error["role"])], _when(record, error), error.get("traceback", ""))


def _when(record: MatchRecord, error: MatchError) -> str:
    moment = f"at step {error['step']}" if error["step"] else "at the start"
    match = f" of match {record.tournament['number']} ({record.game}, seed {record.seed})" if record.tournament else ""
    return printable(moment + match)
