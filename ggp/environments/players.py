"""Players made from what was trained elsewhere."""

import contextlib
import operator
from collections.abc import Callable
from typing import Any, SupportsIndex

from ggp.core.game import Game, facts_of
from ggp.core.terms import Term
from ggp.environments.adapters import adapter, refuse_a_video_game, to_openspiel
from ggp.environments.backend import Bits, Observations
from ggp.environments.encoding import encoding_of, observations_in
from ggp.environments.positions import Position
from ggp.environments.resampling import InformationState
from ggp.errors import IllegalMoveError, LimitError
from ggp.players.player import Player, Turn
from ggp.reasoner.loading import on_circuit
from ggp.vgdl.game import VideoGame


class ArrayPlayer(Player):
    """A player that moves by a policy over arrays, such as one trained in an environment.

    `policy(observation, legal_mask)` returns an action, in the game's `Encoding` with these `planes`. It is called only
    when there is a choice.
    """

    def __init__(self, policy: Callable[[Observations, Bits], SupportsIndex], *, planes: bool = False) -> None:
        self._policy = policy
        self._planes = planes

    def start(self, game: Game, role: Term, seconds: float) -> None:
        self._encoding = encoding_of(game if isinstance(game, VideoGame) else on_circuit(game), self._planes)

    def choose(self, turn: Turn) -> str:
        if len(turn.legal) == 1:
            return turn.legal[0]
        encoding = self._encoding
        return _move_of(encoding.moves, self._policy(encoding.observe(turn), encoding.mask_of(turn.legal)))

    def stop(self) -> None:
        del self._encoding


class OpenSpielPlayer(Player):
    """A player that moves by an OpenSpiel bot, which `new_bot(game, player_id)` makes for each match.

    The `options` are those of `to_openspiel`. Where the state is hidden, the bot is given one that fits its information
    state.
    """

    def __init__(self, new_bot: Callable[[Any, int], Any], **options: bool) -> None:
        adapter("openspiel")
        self._new_bot = new_bot
        self._options = options

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the current match, since OpenSpiel's bots cannot be copied."""
        return {name: value for name, value in vars(self).items() if name not in ("_game", "_bot", "_state")}

    def start(self, game: Game, role: Term, seconds: float) -> None:
        refuse_a_video_game(game, "OpenSpiel")
        self._game = to_openspiel(on_circuit(game), **self._options)
        self._seat = self._game.encoding.seats.index(role)
        self._bot = self._new_bot(self._game, self._seat)
        self._state = self._game.new_initial_state()

    def choose(self, turn: Turn) -> str:
        if len(turn.legal) == 1:
            return turn.legal[0]
        state = self._draw(turn) if turn.state is None else self._follow(turn)
        return _move_of(self._game.encoding.moves, self._bot.step(state))

    def stop(self) -> None:
        del self._game, self._bot, self._state

    def _follow(self, turn: Turn) -> Any:
        """Make the match's moves in OpenSpiel's state, and tell the bot of the others'."""
        state = self._state
        while (ply := len(state.position.history)) < len(turn.history):
            actions = state.actions_in(turn.history[ply])
            if state.is_simultaneous_node():
                self._bot.inform_actions(state, actions)
            elif state.current_player() != self._seat:
                self._bot.inform_action(state, state.current_player(), *actions)
            state.make(actions)
        return state.clone() if state.position.facts == facts_of(turn.state) else self._guess(turn)

    def _draw(self, turn: Turn) -> Any:
        """A state with a history that fits the seat's percepts, if one is found."""
        if self._game.encoding.is_hidden:
            information = InformationState(self._seat, observations_in(turn), turn.legal)
            with contextlib.suppress(LimitError):
                return adapter("openspiel").drawn_state(self._game, information, turn.rng.random)
        return self._guess(turn)

    def _guess(self, turn: Turn) -> Any:
        """A state without a history in OpenSpiel."""
        steps = observations_in(turn) if turn.state is None else ()
        seen = tuple((step,) * len(self._game.encoding.seats) for step in steps)
        position = Position(facts_of(turn.draw_states(1)[0]), tuple(turn.history), seen)
        return adapter("openspiel").SpielState(self._game, position)


def _move_of(moves: tuple[Term, ...], action: SupportsIndex) -> Term:
    number = operator.index(action)
    if not 0 <= number < len(moves):
        raise IllegalMoveError(f"there is no action {number}: they run from 0 to {len(moves) - 1:,}")
    return moves[number]
