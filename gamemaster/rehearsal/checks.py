"""What a rehearsal tries."""

import functools
import random
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gamemaster.rehearsal.examiner import Examiner, Failure
from ggp import Game, load, loads
from ggp.core.game import states_along
from ggp.core.terms import canonical
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.reasoner.game import rules_of
from ggp.wording import printable

# The doors that can be opened depend on the path taken, so a player that follows its own reply is found out.
_FORK = """
(role walker) (init (at fork))
(path left) (path right) (door left red) (door left green) (door right blue) (door right white)
(<= (legal walker (take ?path)) (true (at fork)) (path ?path))
(<= (legal walker (open ?door)) (true (at ?path)) (door ?path ?door))
(<= (next (at ?path)) (does walker (take ?path)))
(<= (next (at home)) (does walker (open ?door)))
(<= terminal (true (at home)))
(<= (goal walker 100) (true (at home)))
(<= (goal walker 0) (not (true (at home))))
"""
_WIN_OR_LOSE = "(mark 2 2) (mark 3 3) (mark 2 1) (mark 2 3) (mark 1 1) (mark 3 2)"


class Check(NamedTuple):
    name: str
    ok: bool
    required: bool
    """Whether a failure counts. Otherwise it is advice on what some masters, or good play, would want."""
    detail: str


def run_checks(examiner: Examiner) -> Iterator[Check]:
    """The outcome of each check in turn. They end early if nobody listens."""
    for name, required, attempt in _CHECKS:
        try:
            attempt(examiner)
        except Failure as failure:
            yield Check(name, False, required, str(failure))
            if isinstance(failure.__context__, ConnectionRefusedError):
                return
        else:
            yield Check(name, True, required, "")


@functools.cache
def _game(name: str) -> Game:
    return load(name, engine="prover")


def _expect_status(examiner: Examiner, *wanted: str) -> None:
    reply = canonical(examiner.ask("(INFO)"))
    found = re.search(r"\(status (\S+?)\)", reply)
    if (found[1] if found else reply) not in wanted:
        raise Failure(f"INFO got {printable(reply, 60)!r}, where the status should be {wanted[0]}")


def _is_available(examiner: Examiner) -> None:
    _expect_status(examiner, "available", "ready")


def _whole_match(examiner: Examiner, game: Game | None = None, seat: int = 0, upper_case: bool = False) -> None:
    with examiner.trial(game or _game("tic_tac_toe"), seat, upper_case=upper_case) as trial:
        trial.play_to_the_end()


def _scrambled_match(examiner: Examiner) -> None:
    sheet = rules_of(_game("tic_tac_toe"))
    rng = random.Random()
    _whole_match(examiner, loads(scrambled_text(sheet, scrambled_names(sheet, rng), rng), engine="prover"))


def _replaced_move(examiner: Examiner) -> None:
    with examiner.trial(loads(_FORK, engine="prover"), 0) as trial:
        chosen = trial.ask_for_move()
        trial.make(next(move for move in trial.legal if move != chosen))
        trial.play_to_the_end()


def _abort(examiner: Examiner) -> None:
    with examiner.trial(_game("tic_tac_toe"), 1) as trial:
        trial.ask_for_move()
        examiner.ask(trial.messages.abort())
        trial.has_ended = True
    _whole_match(examiner, loads(_FORK, engine="prover"))


def _busy(examiner: Examiner) -> None:
    with examiner.trial(loads(_FORK, engine="prover"), 0) as trial:
        _expect_status(examiner, "busy", "nil")
        examiner.expect("(PLAY ANOTHER.MATCH NIL)", "busy")
        trial.play_to_the_end()


def _preview(examiner: Examiner) -> None:
    examiner.expect(f"(PREVIEW ({' '.join(_FORK.split())}) {examiner.clocks.play:.0f})", "ready", "busy")


def _position(name: str, moves: str, answer: str) -> Callable[[Examiner], None]:
    """A check that the first role, which is to move after `moves`, plays `answer`."""

    def attempt(examiner: Examiner) -> None:
        game = _game(name)
        *_, state = states_along(game, moves)
        rules = [line for line in rules_of(game).kif.splitlines() if not re.match(r"(\(<= )?\(init ", line)]
        rules += [f"(init {fact})" for fact in game.facts(state)]
        with examiner.trial(loads("\n".join(rules), engine="prover"), 0) as trial:
            move = trial.ask_for_move()
            if move != answer:
                raise Failure(f"in {name} after {moves} it played {move}, not {answer}")

    return attempt


_CHECKS: list[tuple[str, bool, Callable[[Examiner], None]]] = [
    ("INFO says that it is available", True, _is_available),
    ("PING", False, lambda examiner: examiner.expect("(PING)", "available", "ready")),
    ("PREVIEW", False, _preview),
    ("a whole match: START, PLAY, STOP", True, _whole_match),
    ("upper case, as the second role", True, functools.partial(_whole_match, seat=1, upper_case=True)),
    ("scrambled names", True, _scrambled_match),
    ("takes a win", False, _position("tic_tac_toe", _WIN_OR_LOSE, "(mark 3 1)")),
    ("blocks a threat", False, _position("tic_tac_toe", "(mark 2 2) (mark 3 1) (mark 1 3) (mark 3 3)", "(mark 3 2)")),
    (
        "blocks a threat in a larger game",
        False,
        _position("connect_four", "(drop 1) (drop 6) (drop 2) (drop 6) (drop 7) (drop 6)", "(drop 6)"),
    ),
    ("busy for others during a match", False, _busy),
    ("ABORT frees it for the next match", True, _abort),
    ("follows the master when its move is replaced", True, _replaced_move),
    ("INFO says that it is available again", True, _is_available),
]
