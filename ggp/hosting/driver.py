"""Calling one player through one match, and turning whatever it does into an `Answer`."""

import contextlib
import random
import time
from collections.abc import Callable, Iterable

from ggp.core.game import checked_move, engine_of, role_index, traits_of
from ggp.core.observation import Observation, Step
from ggp.core.terms import Term
from ggp.errors import IllegalMoveError
from ggp.hosting.computing_clock import ComputingClock, computed_on
from ggp.hosting.match_view import MatchView
from ggp.hosting.runner import LATE, Answer, Fault
from ggp.players.builtin import BuiltIn
from ggp.players.player import Player, Turn
from ggp.players.search_player import SearchPlayer
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.clock import Clock, timeout_until
from ggp.runtime.interruption import TimeUp
from ggp.runtime.notices import warn_once
from ggp.search.hidden.belief import FULL_EFFORT, LOW_EFFORT
from ggp.wording import describe_failure, traceback_of

_CIRCUIT_SHARE = 0.5  # How much of a clock a player waits for the circuit. A search waits all of its start clock.
_BELIEF_SHARE = 0.5  # For finding the states that fit the percepts.
_POLL_SECONDS = 0.01
_LARGEST_NUMBER = 2**63

Guard = Callable[[], contextlib.AbstractContextManager[object]]
"""Marks the stretch in which a user's code may be interrupted with `TimeUp`."""


def wants_circuit(player: Player, build: BackgroundBuild | None = None) -> bool:
    """Whether a player has a use for the circuit. Where the state is hidden all do, to know their legal moves."""
    is_hidden = build is not None and traits_of(build.game).has_hidden_information
    return is_hidden or isinstance(player, SearchPlayer) or not isinstance(player, BuiltIn)


class PlayerDriver:
    """Calls a player's methods for one match. It tells the player only what its role may know."""

    def __init__(
        self, player: Player, build: BackgroundBuild, role: str, seed: int, guard: Guard = contextlib.nullcontext
    ) -> None:
        self.on_exception: Callable[[BaseException], None] = lambda _: None
        self._player = player
        self._build = build
        self._seat = role_index(build.game, role)
        self._role = build.game.roles[self._seat]
        self.seed = seed
        self._guard: Guard = contextlib.nullcontext if isinstance(player, BuiltIn) else guard
        self.view = MatchView(build, self._seat, seed=random.Random(f"belief {seed} {self._seat}").getrandbits(63))
        if traits_of(build.game).has_hidden_information:
            self._hide_the_state()
        if wants_circuit(player, build):
            build.begin()

    def start(self, clock: Clock, opening: Iterable[Step] = ()) -> Answer:
        """Start the player. A search first waits for the circuit; other players keep some of the clock."""
        self.follow(opening)
        if wants_circuit(self._player, self._build):
            self._wait_for_circuit(clock, share=1 if isinstance(self._player, SearchPlayer) else _CIRCUIT_SHARE)
        fault = self._call(lambda: self._player.start(self._build.game, self._role, clock.time_left))
        fault = fault or self._prepare(clock)
        return Answer(computed=computed_on(clock), fault=fault, engine=self._engine(), strategy=self._strategy())

    def follow(self, steps: Iterable[Step]) -> None:
        """Take in new steps of the match."""
        for step in steps:
            # A master for GDL-II shows nothing of a game that has no `sees` rules, and START does not say so.
            if isinstance(step, Observation) and not self.view.is_hidden:
                self._hide_the_state()
            self.view.follow(step)

    def choose(self, clock: Clock, publish: Callable[[Answer], None]) -> Answer:
        """Ask the player for its move. Each move that it proposes on the way is published."""
        best = Answer()

        def is_too_late() -> bool:
            """On any other clock, the one who asks goes by when an answer arrives."""
            return isinstance(clock, ComputingClock) and clock.has_run_out

        def on_proposal(move: Term, value: float | None, iterations: int | None) -> None:
            nonlocal best
            # A number that no search can mean is left out, as it could not be saved or drawn.
            value = float(value) if value is not None and abs(value) < _LARGEST_NUMBER else None
            iterations = int(iterations) if iterations is not None and 0 <= iterations < _LARGEST_NUMBER else None
            answer = Answer(move, value, iterations)
            if answer != best and not is_too_late():
                best = answer
                publish(best)

        def ask() -> None:
            nonlocal best
            returned = self._player.choose(turn)
            if is_too_late():
                raise TimeUp
            if returned is not None:
                move = checked_move(returned, turn.legal, self._role)
                best = best if move == best.move else Answer(move, None, best.iterations)
            elif best.move is None:
                raise IllegalMoveError("choose returned no move")

        if isinstance(self._player, SearchPlayer) and not self._player.options.is_clocked:
            self._wait_for_circuit(clock, share=_CIRCUIT_SHARE)
        engine = self._engine()
        turn = self._turn(clock, on_proposal)
        fault = self._call(ask)
        return best._replace(computed=computed_on(clock), fault=fault, engine=engine, strategy=self._strategy())

    def ponder(self, clock: Clock) -> Fault | None:
        """Let a search think on. Not while the circuit is being built: that needs the processor more."""
        player = self._player
        if not (isinstance(player, SearchPlayer) and player.options.is_clocked):
            return None
        self._wait_for_circuit(clock, share=1)
        return self._call(lambda: player.ponder(self._turn(clock, lambda *_: None))) if clock.time_left else None

    def stop(self) -> Fault | None:
        return self._call(self._player.stop)

    def _prepare(self, clock: Clock) -> Fault | None:
        """Let a search use the start clock. Without time it still takes its memory, unless one step could be slow."""
        player = self._player
        if not isinstance(player, SearchPlayer) or (not clock.time_left and engine_of(self._build.game).is_serial):
            return None
        return self._call(lambda: player.prepare(self._turn(clock, lambda *_: None)))

    def _hide_the_state(self) -> None:
        self.view.is_hidden = True
        self.view.belief_effort = FULL_EFFORT if wants_circuit(self._player) else LOW_EFFORT

    def _engine(self) -> str | None:
        return self._build.describe() if wants_circuit(self._player, self._build) else None

    def _strategy(self) -> str | None:
        return self._player.explain() if isinstance(self._player, BuiltIn) else None

    def _turn(self, clock: Clock, on_proposal: Callable[[Term, float | None, int | None], None]) -> Turn:
        view = self.view
        legal = view.legal(clock.limit.share(_BELIEF_SHARE))
        return Turn(
            game=view.game if view.belief is None else view.belief.game,
            role=self._role,
            state=None if view.is_hidden else view.state,
            legal=legal,
            percepts=view.percepts[-1] if view.percepts else (),
            all_percepts=tuple(view.percepts),
            history=tuple(view.moves),
            rng=random.Random(f"{self.seed} {self._seat} {len(view.moves)}"),
            _belief=view.belief,
            _clock=clock,
            _on_proposal=on_proposal,
        )

    def _wait_for_circuit(self, clock: Clock, share: float) -> None:
        until = time.perf_counter() + share * clock.time_left
        while self._build.is_running and clock.time_left and (left := timeout_until(until)) != 0:
            self._build.wait(min(_POLL_SECONDS, left or _POLL_SECONDS))

    def _call(self, code: Callable[[], None]) -> Fault | None:
        try:
            with self._guard():
                code()
        except TimeUp:
            return LATE
        except IllegalMoveError as failure:
            return self._fault(str(failure), failure)
        except MemoryError as failure:
            warn_once(
                "A player has run out of memory, and random moves take the place of its own. Try a smaller memory=."
            )
            return self._fault(f"it ran out of memory: {describe_failure(failure)}", failure)
        except (Exception, SystemExit) as failure:
            return self._fault(f"it raised {describe_failure(failure)}", failure)
        return None

    def _fault(self, message: str, failure: BaseException) -> Fault:
        self.on_exception(failure)
        return Fault("illegal", message, traceback_of(failure))
