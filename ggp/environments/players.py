"""Players made from what was trained elsewhere."""

import operator
from collections.abc import Callable
from typing import Any, SupportsIndex

from ggp.environments.adapters import adapter, to_openspiel
from ggp.environments.encoding import Bits, encoding_of, observations_in
from ggp.environments.positions import Position
from ggp.errors import IllegalMoveError
from ggp.gdl.rulesheet import CHANCE
from ggp.gdl.terms import Term
from ggp.players.player import Player, Turn
from ggp.reasoner.game import Game, facts_of
from ggp.reasoner.loading import on_circuit


class ArrayPlayer(Player):
    """A function from one seat's `observation` and `legal_mask` to an action. It is asked only if there is a choice."""

    def __init__(self, policy: Callable[[Bits, Bits], SupportsIndex], *, planes: bool = False) -> None:
        self._policy, self._planes = policy, planes

    def start(self, game: Game, role: Term, seconds: float) -> None:
        self._encoding = encoding_of(on_circuit(game), self._planes)

    def choose(self, turn: Turn) -> str:
        if len(turn.legal) == 1:
            return turn.legal[0]
        encoding = self._encoding
        return _move_of(encoding.moves, self._policy(encoding.observe(turn), encoding.mask_of(turn.legal)))

    def stop(self) -> None:
        del self._encoding


class OpenSpielPlayer(Player):
    """An OpenSpiel bot, which `new_bot(game, player_id)` makes for each match. The options are `to_openspiel`'s.

    Where the state is hidden, the bot is given one that fits its information state, without a history.
    """

    def __init__(self, new_bot: Callable[[Any, int], Any], **options: bool) -> None:
        adapter("openspiel")
        self._new_bot, self._options = new_bot, options

    def start(self, game: Game, role: Term, seconds: float) -> None:
        self._game = to_openspiel(on_circuit(game), **self._options)
        self._seat = self._game.encoding.seats.index(role)
        self._bot = self._new_bot(self._game, self._seat)
        self._state = self._game.new_initial_state()

    def choose(self, turn: Turn) -> str:
        if len(turn.legal) == 1:
            return turn.legal[0]
        state = self._guess(turn) if turn.state is None else self._follow(turn)
        return _move_of(self._game.encoding.moves, self._bot.step(state))

    def stop(self) -> None:
        del self._game, self._bot, self._state

    def _follow(self, turn: Turn) -> Any:
        """Make the match's moves in OpenSpiel's state, and tell the bot of the others'."""
        state, encoding, roles = self._state, self._game.encoding, turn.game.roles
        while (ply := len(state.position.history)) < len(turn.history):
            moves = dict[str, Term](zip(roles, turn.history[ply], strict=True))
            actions = [encoding.action_of(moves[role]) for role in encoding.seats]
            if state.is_simultaneous_node():
                self._bot.inform_actions(state, actions)
                state.apply_actions(actions)
                continue
            player = state.current_player()
            action = self._game.outcomes[moves[CHANCE]] if state.is_chance_node() else actions[player]
            if player != self._seat:
                self._bot.inform_action(state, player, action)
            state.apply_action(action)
        return state.clone() if state.position.facts == facts_of(turn.state) else self._guess(turn)

    def _guess(self, turn: Turn) -> Any:
        steps = observations_in(turn) if turn.state is None else ()
        seen = tuple((step,) * len(self._game.encoding.seats) for step in steps)
        position = Position(facts_of(turn.draw_states(1)[0]), tuple(turn.history), seen)
        return adapter("openspiel").SpielState(self._game, position)


def _move_of(moves: tuple[Term, ...], action: SupportsIndex) -> Term:
    if not 0 <= (number := operator.index(action)) < len(moves):
        raise IllegalMoveError(f"there is no action {number}: they run from 0 to {len(moves) - 1:,}")
    return moves[number]
