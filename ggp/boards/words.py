"""Percepts and states in words, as a hints file gives them."""

import re
from collections.abc import Iterable, Mapping

from ggp.boards.hints import Hints, with_rules
from ggp.core.engine import Facts
from ggp.core.game import Game
from ggp.gdl.question import parse_question
from ggp.gdl.terms import from_text, match
from ggp.reasoner.game import prover_of, rules_of

YOU = "?you"
"""In the pattern of a percept, the role that sees it."""


class Words:
    """The `words` and the `notes` of one game. Raises `UsageError` for a note that the rules cannot answer."""

    def __init__(self, game: Game, hints: Hints) -> None:
        self._words = hints.words
        self._game = with_rules(game, hints.rules) if hints.notes else game
        self._notes = [(parse_question(text, rules_of(self._game)), note) for text, note in hints.notes.items()]

    def of_percepts(self, role: str, percepts: Iterable[str]) -> list[str]:
        """A role's percepts in words.

        The first pattern that fits counts, and an empty text hides the percept. A percept that fits none stays a term.
        """
        told = []
        left = list(percepts)
        for pattern, text in self._words.items():
            for percept in left.copy():
                values = {YOU: role}
                if match(from_text(pattern), percept, values):
                    left.remove(percept)
                    if text:
                        told.append(_filled(text, values))
        if left:
            told.append(f"You see: {', '.join(map(_plain, left))}")
        return told

    def notes(self, state: Facts) -> list[str]:
        solve = prover_of(self._game).solutions
        texts = (_filled(text, values) for sentence, text in self._notes for values in solve([sentence], {}, state))
        return list(dict.fromkeys(texts))


def _filled(text: str, values: Mapping[str, str]) -> str:
    return re.sub(r"\?\w+", lambda variable: _plain(values.get(variable[0].lower(), variable[0])), text)


def _plain(term: str) -> str:
    return term[1:-1] if term.startswith("(") else term
