"""One match at a time, for the environments that keep their own state."""

import functools
import operator
import random
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ggp.boards.display import state_as_text
from ggp.core.game import state_of
from ggp.core.terms import Term
from ggp.environments.backend import Observations
from ggp.environments.circuits.numbering import circuit_of
from ggp.environments.encoding import Encoding
from ggp.environments.positions import LOSS, Position, Positions
from ggp.environments.spaces import as_numbers, space_of_observations
from ggp.errors import IllegalMoveError, UsageError
from ggp.runtime.bits import unpack_flags
from ggp.wording import printable


class Episode:
    """A match that always stands at a choice, or at its end.

    Many learners, and the libraries' own tests, ignore masks. So an illegal action loses, unless it is `strict`.

    The libraries let no match be over at its reset. A match that is over so soon shows its start, where those who are
    asked have a single move, and the next `play` brings its end.
    """

    def __init__(self, encoding: Encoding, strict: bool) -> None:
        self.positions = Positions(encoding)
        self.encoding = encoding
        self._strict = strict
        self.position = self.positions.initial
        self._awaited_end: Position | None = None
        self._offences: dict[int, str] = {}

    @functools.cached_property
    def rng(self) -> random.Random:
        """The source of chance.

        It is made on first use, so that copies of an unused environment play different matches.
        """
        return random.Random()

    def observation_space(self) -> Any:
        return space_of_observations(self.encoding)

    def action_space(self) -> Any:
        return spaces.Discrete(len(self.encoding.moves))

    def state_space(self) -> Any:
        return spaces.Box(0, 1, self.state().shape, np.int8)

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
        return [] if self._offences or self._awaited_end else self.positions.choosers(self.position)

    def begin(self, seed: int | None) -> None:
        """Start a match, and go on to its first choice."""
        if seed is not None:
            self.rng.seed(int(seed))
        self._offences = {}
        self._awaited_end = None
        self.position = self.positions.next_choice(self.positions.initial, self.rng)

    def wait_if_over(self) -> None:
        """Keep back the end of a match that has only just been reset."""
        if self.is_over:
            self._awaited_end = self.position
            self.position = self.positions.initial

    def moves_for(self, actions: Mapping[int, Any]) -> dict[int, Term]:
        """The moves of some seats' actions. An illegal one ends the match."""
        if self.is_over:
            raise UsageError("the match is over: call reset")
        if self._awaited_end:
            return {}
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
        if self._awaited_end:
            self.position = self._awaited_end
            self._awaited_end = None
        elif not self._offences:
            following = self.positions.after_chance(self.position, moves, self.rng)
            self.position = self.positions.next_choice(following, self.rng)

    def observe(self, seat: int) -> Observations:
        return as_numbers(self.positions.observe(self.position, seat))

    def state(self) -> NDArray[np.int8]:
        """Which of the game's facts are true, in the order of their text, whatever the seats see."""
        circuit = circuit_of(self.encoding.game)
        return unpack_flags(circuit.pack([self.position.facts])[0], len(circuit.compiled.facts)).astype(np.int8)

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


def _number_in(action: Any) -> int:
    try:
        return operator.index(action)
    except TypeError:
        raise UsageError(f"an action is a whole number, not {printable(repr(action), 60)}") from None
