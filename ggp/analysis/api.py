"""Solving and analysing from Python. The searches are imported when they are needed, since they load kernels."""

import math
import os
import time
from typing import TYPE_CHECKING

from ggp.analysis.results import Analysis, MatchAnalysis
from ggp.analysis.review import review
from ggp.errors import IllegalMoveError, RecordError, UsageError
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.source import Source
from ggp.players.time_policy import checked_seconds
from ggp.reasoner.engine import Facts
from ggp.reasoner.game import Game, State, engine_of, facts_of, own_facts, rules_of, steps_along
from ggp.reasoner.loading import load_circuit_kernels, on_prover, with_engine
from ggp.records.files import read_record
from ggp.records.record import MatchRecord, is_one_sided
from ggp.search.puzzles.options import PuzzleOptions
from ggp.search.solving.solution import Solution
from ggp.wording import printable

if TYPE_CHECKING:
    from ggp.analysis.analyst import Analyst

_SHARE_FOR_CHOICES, _MOST_SECONDS_FOR_CHOICES = 0.1, 1.0


def solve(game: Game, state: State | None = None, *, seconds: float = 30, seed: int = 0) -> Solution:
    """The best line of a puzzle, or the value of a game, from the start or from a state. It ends early with a proof."""
    start = _start(game, state)
    load_circuit_kernels("ggp.search.solving.solver", "ggp.analysis.analyst")
    from ggp.search.solving import solver

    spare = min(_SHARE_FOR_CHOICES * checked_seconds(seconds), _MOST_SECONDS_FOR_CHOICES)
    solution = solver.solve(game, start, seconds - spare, PuzzleOptions(), seed)
    if solution.choices or not solution.moves or rules_of(game).has_hidden_information:
        return solution
    choices = analyse(game, state, seconds=spare, seed=seed).choices
    if solution.goals and (solution.proven or len(game.roles) == 1):
        for place, choice in enumerate(choices):
            if choice.move == solution.moves[0][role := game.roles.index(choice.role)]:
                known = choice._replace(value=solution.goals[role], is_exact=solution.proven, line=solution.moves)
                choices[: place + 1] = [known, *choices[:place]]
    return solution._replace(choices=sorted(choices, key=lambda choice: game.roles.index(choice.role)))


def analyse(
    game: Game, state: State | None = None, *, seconds: float = 1, iterations: int | None = None, seed: int = 0
) -> Analysis:
    """The value, the visits and the best line of each move, by tree search. It sees the whole state.

    With `iterations` in place of the time, a seed repeats it.
    """
    start = _start(game, state)
    load_circuit_kernels("ggp.analysis.analyst")
    end = time.monotonic() + checked_seconds(seconds)
    analyst = _analyst(game, seconds, iterations, seed)
    return analyst.analyse(start, math.inf if iterations else end - time.monotonic())


def analyse_match(
    record: MatchRecord | str | os.PathLike[str], *, seconds: float = 0.25, iterations: int | None = None, seed: int = 0
) -> MatchAnalysis:
    """The values along a match or its file, and the moves that lost the most. Each step gets the time or budget."""
    match = record if isinstance(record, MatchRecord) else read_record(record)
    game = with_engine(on_prover(Rulesheet.read(Source.from_text(match.rules, "the record's rules"))))
    return review_match(game, match, seconds, iterations, seed)


def review_match(
    game: Game, record: MatchRecord, seconds: float, iterations: int | None = None, seed: int = 0
) -> MatchAnalysis:
    """As `analyse_match`, given the record's game."""
    if is_one_sided(record):
        raise RecordError("the record has only one role's moves, so its positions are not known")
    try:
        steps = list(steps_along(game, record.moves))
    except IllegalMoveError as failure:
        raise RecordError(f"the record does not fit its rules: {failure}") from None
    states = [facts_of(state) for state in (game.initial, *(state for _, state in steps))]
    analyst = _analyst(game, checked_seconds(seconds) * len(states), iterations, seed)
    each = math.inf if iterations else seconds
    return review(engine_of(game), states, [joint for joint, _ in steps], lambda state: analyst.analyse(state, each))


def _analyst(game: Game, seconds: float, iterations: int | None, seed: int) -> "Analyst":
    if iterations is not None and (not isinstance(iterations, int) or iterations < 1):
        raise UsageError(f"the iterations must be a whole number from 1, not {printable(repr(iterations), 60)}")
    load_circuit_kernels("ggp.analysis.analyst")
    from ggp.analysis.analyst import Analyst

    return Analyst(engine_of(game), seconds, iterations, seed)


def _start(game: Game, state: State | None) -> Facts:
    if not isinstance(game, Game):
        advice = "ggp.analyse_match takes a record" if isinstance(game, MatchRecord) else "get one from ggp.load"
        raise UsageError(f"expected a game, not {printable(repr(game), 60)}: {advice}")
    return own_facts(game, game.initial if state is None else state)
