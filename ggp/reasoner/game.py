"""`GdlGame`: a game that has a rulesheet, and a prover to ask about it."""

from collections.abc import Sequence
from pathlib import Path

from ggp.core.engine import Engine, Facts
from ggp.core.game import Game, State, checked_moves, own_facts  # Stored pickles look for `State` here.
from ggp.core.terms import Term, rename
from ggp.errors import UsageError
from ggp.gdl.question import moves_in, parse_question
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.stops import raise_if_stopped
from ggp.gdl.terms import to_text
from ggp.reasoner.prover.engine import Prover


class GdlGame(Game):
    """A game from a rulesheet. It keeps its prover, whatever engine it runs on."""

    def __init__(self, engine: Engine, prover: Prover, engine_reason: str) -> None:
        self._prover = prover
        super().__init__(Path(prover.sheet.source.name).stem, engine, engine_reason, prover)

    def query(self, state: State, sentence: str, moves: Sequence[str] | str | None = None) -> tuple[Term, ...]:
        question = parse_question(sentence, self._prover.sheet)
        made = () if moves is None else checked_moves(self, state, moves)
        solutions = self._prover.solutions([question], {}, own_facts(self, state), made)
        return tuple(sorted(Term(rename(to_text(question.atom), values)) for values in solutions))

    def _check_limits(self, facts: Facts) -> None:
        if self._prover.traits.can_be_stopped:
            raise_if_stopped(self._legal(facts)[0])

    def _split_line(self, text: str) -> list[str]:
        return moves_in(text, self._prover.sheet)


def prover_of(game: Game) -> Prover:
    """A game's prover. Raises `UsageError` if the game is not written in GDL."""
    if not isinstance(game, GdlGame):
        raise UsageError(f"this needs rules in GDL, and {game.name} has none")
    return game._prover


def rules_of(game: Game) -> Rulesheet:
    """A game's rulesheet. Raises `UsageError` if the game is not written in GDL."""
    return prover_of(game).sheet


def rules_if_any(game: Game) -> Rulesheet | None:
    """A game's rulesheet, for work that gains from one but can do without."""
    return game._prover.sheet if isinstance(game, GdlGame) else None
