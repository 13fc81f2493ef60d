"""Solving and analysing from Python. The searches are imported when they are needed, since they load kernels."""

import math
import os
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from ggp.analysis.results import MatchAnalysis
from ggp.analysis.review import review
from ggp.analysis.solution import Analysis, Solution
from ggp.core.engine import Facts
from ggp.core.game import Game, State, engine_of, facts_of, own_facts, steps_along, traits_of
from ggp.errors import IllegalMoveError, RecordError, UsageError
from ggp.evaluation.models.folder import Found, required_model
from ggp.reasoner.loading import game_in, load_circuit_kernels, source_in, with_engine
from ggp.records.files import read_record
from ggp.records.record import MatchRecord, is_one_sided, recorded_rules
from ggp.runtime.clock import checked_seconds
from ggp.runtime.compile_workers import load_kernels
from ggp.runtime.limit import Limit
from ggp.runtime.settings import check_names, decode
from ggp.search.options import AutoOptions
from ggp.search.puzzles.options import PARTS, PuzzleOptions
from ggp.vgdl.game import VideoGame
from ggp.vgdl.source import needs_gdl
from ggp.wording import printable

if TYPE_CHECKING:
    from ggp.analysis.analyst import Analyst

_SHARE_AFTER_A_PROOF = 0.1
_MOST_SECONDS_AFTER_A_PROOF = 1.0


def solve(
    game: Game,
    state: State | None = None,
    *,
    seconds: float = 30,
    seed: int = 0,
    memory: int | None = None,
    parts: Collection[str] = PARTS,
    each_move: bool = False,
) -> Solution:
    """The best line of a puzzle, or the value of a game, from the start or from a state.

    The search takes up to `memory` megabytes, and `parts` names those that work on a puzzle. It ends soon after a
    proof, unless `each_move` has it go on for the exact value of every first move.
    """
    start = _start(game, state)
    check_names(parts, PARTS)
    given: dict[str, object] = {part: part in parts for part in PARTS}
    if memory is not None:
        given["memory"] = memory
    options = decode(PuzzleOptions, given)
    load_circuit_kernels("ggp.analysis.solver")
    if isinstance(game, VideoGame):
        load_kernels("ggp.search.novelty.search")
    from ggp.analysis import solver

    patience = min(_SHARE_AFTER_A_PROOF * checked_seconds(seconds), _MOST_SECONDS_AFTER_A_PROOF)
    return solver.solve(game, start, seconds, options, seed, math.inf if each_move else patience)


def analyse(
    game: Game,
    state: State | None = None,
    *,
    seconds: float = 1,
    iterations: int | None = None,
    seed: int = 0,
    models: str | os.PathLike[str] | None = None,
) -> Analysis:
    """The value, the bounds and the best line of a position and of each of its moves. It sees the whole state.

    With `iterations` in place of the time, a seed repeats it. With `models`, a folder from `ggp.train`, the search is
    guided by the game's model.
    """
    start = _start(game, state)
    analyst = _analyst(game, start, checked_seconds(seconds), iterations, seed, _model(game, models))
    return analyst.analyse(start, Limit.of(math.inf if iterations else seconds))


def analyse_match(
    record: MatchRecord | str | os.PathLike[str],
    *,
    seconds: float = 0.25,
    iterations: int | None = None,
    seed: int = 0,
    models: str | os.PathLike[str] | None = None,
) -> MatchAnalysis:
    """The values along a match or its file, and the moves that lost the most.

    The options are those of `analyse`, but the time or budget is for each step.
    """
    match = record if isinstance(record, MatchRecord) else read_record(record)
    game = with_engine(game_in(source_in(recorded_rules(match), "the record's rules")))
    return review_match(game, match, seconds, iterations, seed, _model(game, models))


def review_match(
    game: Game,
    record: MatchRecord,
    seconds: float,
    iterations: int | None = None,
    seed: int = 0,
    model: Found | None = None,
    on_progress: Callable[[float], None] = lambda _: None,
) -> MatchAnalysis:
    """As `analyse_match`, given the record's game, and its model if there is one."""
    if is_one_sided(record):
        raise RecordError("the record has only one role's moves, so its positions are not known")
    try:
        steps = list(steps_along(game, record.moves))
    except IllegalMoveError as failure:
        raise RecordError(f"the record does not fit its rules: {failure}") from None
    states = [facts_of(state) for state in (game.initial, *(state for _, state in steps))]
    total = checked_seconds(seconds) * len(states)
    analyst = _analyst(game, states[0], total, iterations, seed, model)
    moves = [joint for joint, _ in steps]
    return review(analyst, states, moves, record.opening, Limit.of(math.inf if iterations else total), on_progress)


def _model(game: Game, models: str | os.PathLike[str] | None) -> Found | None:
    if models is not None and isinstance(game, VideoGame):
        raise needs_gdl("a model", game.name)
    found = None if models is None else required_model(models, game)
    if found and not engine_of(game).vocabulary:
        raise UsageError(f"a model needs the circuit, but the game is on the {game.engine} ({game.engine_reason})")
    return found


def _analyst(
    game: Game, start: Facts, seconds: float, iterations: int | None, seed: int, model: Found | None
) -> "Analyst":
    if iterations is not None and (not isinstance(iterations, int) or iterations < 1):
        raise UsageError(f"the iterations must be a whole number from 1, not {printable(repr(iterations), 60)}")
    load_circuit_kernels("ggp.analysis.analyst")
    from ggp.analysis.analyst import Analyst

    engine = engine_of(game) if start == engine_of(game).initial else engine_of(game).starting_from(start)
    is_hidden = traits_of(game).has_hidden_information
    return Analyst(engine, AutoOptions(iterations=iterations), seconds, seed, is_hidden, model)


def _start(game: Game, state: State | None) -> Facts:
    if not isinstance(game, Game):
        advice = "ggp.analyse_match takes a record" if isinstance(game, MatchRecord) else "get one from ggp.load"
        raise UsageError(f"expected a game, not {printable(repr(game), 60)}: {advice}")
    return own_facts(game, game.initial if state is None else state)
