"""One match at a time, for the environments that keep their own state."""

import operator
import random
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ggp.boards.display import state_as_text
from ggp.environments.encoding import Encoding
from ggp.environments.positions import LOSS, Positions
from ggp.errors import IllegalMoveError, UsageError
from ggp.gdl.terms import Term
from ggp.reasoner.game import state_of
from ggp.wording import printable

RENDER_MODES = ["ansi"]
_MOST_TRIES, _MOST_CUT_TRIES = 1000, 20


class Episode:
    """A match that always stands at a choice, or at its end.

    Many learners, and the libraries' own tests, ignore masks. So an illegal action loses, unless it is `strict`.
    """

    def __init__(self, encoding: Encoding, strict: bool) -> None:
        self.positions, self.encoding, self._strict = Positions(encoding), encoding, strict
        self.position, self.rng = self.positions.initial, random.Random()
        self._offences: dict[int, str] = {}

    def observation_space(self) -> Any:
        return spaces.Box(0, 1, self.encoding.shape, np.int8)

    def action_space(self) -> Any:
        return spaces.Discrete(len(self.encoding.moves))

    @property
    def is_over(self) -> bool:
        return bool(self._offences) or self.positions.is_over(self.position)

    @property
    def is_terminated(self) -> bool:
        return bool(self._offences) or self.positions.has_ended(self.position)

    @property
    def is_truncated(self) -> bool:
        return self.positions.is_cut_off(self.position)

    @property
    def choosers(self) -> list[int]:
        return [] if self._offences else self.positions.choosers(self.position)

    def begin(self, seed: int | None) -> None:
        """Chance alone may end a match, which is then played again."""
        if seed is not None:
            self.rng.seed(int(seed))
        self._offences = {}
        cut_tries = 0
        for _ in range(_MOST_TRIES):
            self.position = self.positions.next_choice(self.positions.initial, self.rng)
            if not self.is_over:
                return
            cut_tries += self.is_truncated
            if cut_tries == _MOST_CUT_TRIES:
                raise UsageError(f"{printable(self.encoding.game.name)} is cut off before any seat has a choice")
        raise UsageError(f"{printable(self.encoding.game.name)} ends before any seat has a choice")

    def moves_for(self, actions: Mapping[int, Any]) -> dict[int, Term]:
        """The moves of some seats' actions. An illegal one ends the match."""
        if self.is_over:
            raise UsageError("the match is over: call reset")
        moves = {}
        for seat, action in actions.items():
            try:
                moves[seat] = self.positions.move_for(self.position, seat, _number_in(action))
            except IllegalMoveError as failure:
                if self._strict:
                    raise
                self._offences[seat] = str(failure)
        return moves

    def play(self, moves: Mapping[int, Term]) -> None:
        """Given the moves of all the choosers, go on to the next choice."""
        if not self._offences:
            following = self.positions.after_chance(self.position, moves, self.rng)
            self.position = self.positions.next_choice(following, self.rng)

    def observe(self, seat: int) -> NDArray[np.int8]:
        return self.positions.observe(self.position, seat).astype(np.int8)

    def mask(self, seat: int) -> NDArray[np.int8]:
        return self.encoding.mask_of(() if self.is_over else self.positions.legal(self.position, seat)).astype(np.int8)

    def reward(self, seat: int) -> float:
        return LOSS if seat in self._offences else self.positions.rewards(self.position)[seat]

    def info(self, seat: int) -> dict[str, Any]:
        if self._offences:
            return {"illegal": self._offences[seat]} if seat in self._offences else {}
        return {"goal": self.positions.goals(self.position)[seat]} if self.is_terminated else {}

    def text(self) -> str:
        """The board, with all that is hidden from the seats."""
        return state_as_text(state_of(self.encoding.game, self.position.facts))


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise UsageError(f"the render mode is ansi or None, not {printable(repr(mode), 60)}")
    return mode


def _number_in(action: Any) -> int:
    try:
        return operator.index(action)
    except TypeError:
        raise UsageError(f"an action is a whole number, not {printable(repr(action), 60)}") from None
