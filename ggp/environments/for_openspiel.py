"""A game as OpenSpiel's algorithms take it.

The seats' choices in a step come first, and then that of chance. A step in which nobody has a choice is passed over.
"""

import functools
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyspiel

from ggp.core.game import JointMove, joint_text
from ggp.core.terms import Term
from ggp.core.traits import CHANCE
from ggp.environments.encoding import Encoding, features_after
from ggp.environments.positions import Position, Positions, reward_for
from ggp.environments.proven_facts import ProvenFacts, prove_facts
from ggp.environments.resampling import InformationState, Resampler
from ggp.errors import IllegalMoveError, UsageError
from ggp.reasoner.game import rules_of
from ggp.wording import printable

_CHANCE = int(pyspiel.PlayerId.CHANCE)
_SIMULTANEOUS = int(pyspiel.PlayerId.SIMULTANEOUS)
_TERMINAL = int(pyspiel.PlayerId.TERMINAL)


@functools.cache  # OpenSpiel keeps a registered game for good, too.
def registered(encoding: Encoding, simultaneous: bool, general_sum: bool) -> "SpielGame":
    """The game, which `pyspiel.load_game` also finds by its name. Pickles hold the name of this function."""
    proven = prove_facts(encoding.game)
    proven = proven._replace(
        is_simultaneous=proven.is_simultaneous or simultaneous, goal_sum=None if general_sum else proven.goal_sum
    )
    variants = {"planes": encoding.planes, "simultaneous": simultaneous, "general": general_sum}
    words = re.findall("[a-z0-9]+", encoding.game.name.lower())
    name = "_".join(["ggp", *words, rules_of(encoding.game).digest[:8], *filter(variants.get, variants)])
    members = {
        "positions": Positions(encoding),
        "resampler": Resampler(encoding),
        "proven": proven,
        "kind": _game_type(name, encoding, proven),
        "withheld": (simultaneous, general_sum),
    }
    game_class: Any = type("SpielGame", (SpielGame,), members)
    pyspiel.register_game(game_class.kind, game_class)
    game: SpielGame = game_class()
    return game


def _game_type(name: str, encoding: Encoding, proven: ProvenFacts) -> Any:
    kinds = pyspiel.GameType
    seats = len(encoding.seats)
    utilities = {None: kinds.Utility.GENERAL_SUM, 50 * seats: kinds.Utility.ZERO_SUM}
    return kinds(
        short_name=name,
        long_name=printable(encoding.game.name),
        dynamics=kinds.Dynamics.SIMULTANEOUS if proven.is_simultaneous else kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC if proven.has_chance else kinds.ChanceMode.DETERMINISTIC,
        information=(
            kinds.Information.IMPERFECT_INFORMATION if encoding.is_hidden else kinds.Information.PERFECT_INFORMATION
        ),
        utility=utilities.get(proven.goal_sum, kinds.Utility.CONSTANT_SUM),
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=seats,
        min_num_players=seats,
        provides_information_state_string=True,
        provides_information_state_tensor=False,  # The features of an observation have no perfect recall.
        provides_observation_string=True,
        provides_observation_tensor=True,
    )


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """The base of a class for each rulesheet."""

    positions: Positions
    resampler: Resampler
    proven: ProvenFacts
    kind: Any
    withheld: tuple[bool, bool]

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        proven = self.proven
        self.encoding = self.positions.encoding
        seats = len(self.encoding.seats)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.encoding.moves),
            max_chance_outcomes=len(proven.moves_of_chance) if proven.has_chance else 0,
            num_players=seats,
            min_utility=reward_for(proven.lowest_goal),
            max_utility=reward_for(proven.highest_goal),
            utility_sum=None if proven.goal_sum is None else (proven.goal_sum - 50 * seats) / 50,
            max_game_length=proven.most_decisions,
        )
        super().__init__(self.kind, info, params or {})
        self.outcomes = {move: number for number, move in enumerate(proven.moves_of_chance)}

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the rules. OpenSpiel's own pickle has only the name, which another process does not know."""
        return registered, (self.encoding, *self.withheld)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self.positions.initial)

    def max_chance_nodes_in_history(self) -> int:
        return self.proven.most_chance_nodes

    def action_to_string(self, player: int, action: int) -> str:
        moves = self.proven.moves_of_chance if player == _CHANCE else self.encoding.moves
        if not 0 <= action < len(moves):
            raise UsageError(f"there is no action {action}: they run from 0 to {len(moves) - 1:,}")
        return str(moves[action])

    def make_py_observer(self, iig_obs_type: Any = None, params: dict[str, Any] | None = None) -> "_Observer | None":
        """An observer, or None for a type that needs public percepts told from private ones, which GDL cannot do."""
        if params or (isinstance(iig_obs_type, dict) and iig_obs_type):  # Parameters may be the first argument.
            raise UsageError("the observations of this game take no parameters")
        is_own = not iig_obs_type or iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if iig_obs_type and not (iig_obs_type.public_info and (is_own or not self.encoding.is_hidden)):
            return None
        return _Observer(self.positions, has_recall=bool(iig_obs_type and iig_obs_type.perfect_recall))


class SpielState(pyspiel.State):  # type: ignore[misc]
    """A position, with the moves that are chosen while chance has yet to make its own. OpenSpiel copies the fields."""

    chosen: tuple[tuple[int, Term], ...]

    def __init__(self, game: SpielGame, position: Position) -> None:
        super().__init__(game)
        self._arrive(position)

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickle_state, (self.get_game(), self.serialize())

    def __deepcopy__(self, _: object) -> Any:
        return self.clone()

    @property
    def _positions(self) -> Positions:
        positions: Positions = self.get_game().positions
        return positions

    def current_player(self) -> int:
        return self._player

    def is_terminal(self) -> bool:
        return self._player == _TERMINAL

    def returns(self) -> list[float]:
        if self._positions.is_cut_off(self.position):
            seats = len(self._positions.roles)
            return [reward_for(_even_share(self.get_game().proven, seats))] * seats
        return self._positions.rewards(self.position)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if self._player != _CHANCE:
            raise UsageError("only a chance node has outcomes")
        moves = self._positions.moves_of_chance(self.position)
        numbers = self.get_game().outcomes
        return [(numbers[move], 1 / len(moves)) for move in moves]

    def apply_action(self, action: int) -> None:
        """Play an action. A flat joint action enters the history as the seats' own, as in OpenSpiel's games."""
        if self._player == _SIMULTANEOUS:
            self.apply_actions(self._unflattened(action))
        else:
            super().apply_action(action)

    def apply_action_with_legality_check(self, action: int) -> None:
        self.apply_action(action)

    def child(self, action: int) -> Any:
        child = self.clone()
        child.apply_action(action)
        return child

    def legal_actions_mask(self, player: int | None = None) -> list[int]:
        """The legal actions as flags. OpenSpiel's own would overrun at joint actions and at chance nodes."""
        player = self._player if player is None else int(player)
        if player == _SIMULTANEOUS:
            raise UsageError("joint actions have no mask: name a player")
        if self._player == _CHANCE and player != _CHANCE:
            return [0] * len(self._positions.encoding.moves)
        mask: list[int] = super().legal_actions_mask(player)
        return mask

    def string_to_action(self, *player_and_text: Any) -> int:
        """The action that a text names. OpenSpiel's own would look for a seat's action among the joint ones."""
        *named, text = player_and_text
        player = int(named[0]) if named else self._player
        for action in self.legal_actions(player):
            if self._action_to_string(player, action) == text:
                return int(action)
        raise IllegalMoveError(f"{printable(text)} is not a legal action here")

    def resample_from_infostate(self, player: int, lot: Callable[[], float]) -> Any:
        """A state with a whole history, drawn from those that a seat cannot tell from this one."""
        positions = self._positions
        if not 0 <= player < len(positions.roles):
            raise UsageError(f"there is no player {player}: they run from 0 to {len(positions.roles) - 1}")
        if not positions.encoding.is_hidden:
            return self.clone()
        if positions.is_cut_off(self.position):
            raise UsageError("a match that is cut off cannot be resampled")
        legal = positions.legal(self.position, player)
        is_chance_next = self._player == _CHANCE
        information = InformationState(player, self.position.seen_by(player), legal, is_chance_next)
        state = drawn_state(self.get_game(), information, lot)
        if is_chance_next and not state.is_chance_node():
            state._choose_again(player, dict(self.chosen).get(player), lot)
        return state

    def actions_in(self, joint: JointMove) -> list[int]:
        """What a joint move of this step does at this node: one action, or at a simultaneous node one for each seat."""
        game = self.get_game()
        if self._player == _CHANCE:
            return [game.outcomes[joint[game.encoding.game.roles.index(CHANCE)]]]
        actions = [game.encoding.action_of(joint[role]) for role in game.positions.roles]
        return actions if self._player == _SIMULTANEOUS else [actions[self._player]]

    def make(self, actions: Sequence[int]) -> None:
        """Apply what `actions_in` gives."""
        if self._player == _SIMULTANEOUS:
            self.apply_actions(actions)
        else:
            self.apply_action(*actions)

    def _legal_actions(self, player: int) -> list[int]:
        if player == _SIMULTANEOUS:
            return list(range(math.prod(map(len, self._actions_of_the_seats()))))
        if player >= len(self._positions.roles):
            raise UsageError(f"there is no player {player}: they run from 0 to {len(self._positions.roles) - 1}")
        return list(map(self._positions.encoding.action_of, self._positions.legal(self.position, player)))

    def _apply_action(self, action: int) -> None:
        if self._player == _TERMINAL:
            raise IllegalMoveError(f"action {action} cannot be played: the game is over")
        if self._player == _SIMULTANEOUS:
            self._apply_actions(self._unflattened(action))
        elif self._player != _CHANCE:
            self._choose({self._player: action})
        elif action in dict(self.chance_outcomes()):
            luck = Term(self.get_game().proven.moves_of_chance[action])
            self._arrive(self._positions.after(self.position, dict(self.chosen), luck))
        else:
            raise IllegalMoveError(f"action {action} is not legal for chance")

    def _apply_actions(self, actions: list[int]) -> None:
        if self._player in (_CHANCE, _TERMINAL):
            cause = "chance is to move" if self._player == _CHANCE else "the game is over"
            raise IllegalMoveError(f"the seats' actions cannot be played: {cause}")
        if len(actions) != len(self._positions.roles):
            raise IllegalMoveError(f"give one action for each of the {len(self._positions.roles)} seats")
        self._choose({seat: actions[seat] for seat in self._positions.choosers(self.position)})

    def _action_to_string(self, player: int, action: int) -> str:
        game = self.get_game()
        if player != _SIMULTANEOUS:
            return str(game.action_to_string(player, action))
        return f"[{', '.join(game.encoding.moves[own] for own in self._unflattened(action))}]"

    def __str__(self) -> str:
        """The text by which algorithms tell states apart. Where the state is hidden, it includes the history."""
        history = self.position.history if self._positions.encoding.is_hidden else ()
        steps = (f"(step {ply} {joint_text(joint)})" for ply, joint in enumerate(history, 1))
        chosen = (f"(chosen {seat} {move})" for seat, move in self.chosen)
        return " ".join([*sorted(self.position.facts), *steps, *chosen])

    def _actions_of_the_seats(self) -> list[list[int]]:
        return [self._legal_actions(seat) for seat in range(len(self._positions.roles))]

    def _unflattened(self, flat: int) -> list[int]:
        """The seats' actions in a flat one, which has each one's rank as a digit, the first seat's lowest."""
        rest = flat
        actions = []
        for own in self._actions_of_the_seats():
            rest, rank = divmod(rest, len(own))
            actions.append(own[rank])
        if rest:
            raise IllegalMoveError(f"there is no joint action {flat} here")
        return actions

    def _choose_again(self, seat: int, move: Term | None, lot: Callable[[], float]) -> None:
        """Make the seats' choices of this step: a move that one of them has chosen, and random ones for the others."""
        actions = [own[min(int(lot() * len(own)), len(own) - 1)] for own in self._actions_of_the_seats()]
        if move:
            actions[seat] = self._positions.encoding.action_of(move)
        self.make(actions if self._player == _SIMULTANEOUS else [actions[self._player]])

    def _choose(self, actions: dict[int, int]) -> None:
        positions = self._positions
        chosen = {seat: positions.move_for(self.position, seat, action) for seat, action in actions.items()}
        if len(positions.moves_of_chance(self.position)) > 1:
            self.chosen = tuple(chosen.items())
            self._player = _CHANCE
        else:
            self._arrive(positions.after(self.position, chosen))

    def _arrive(self, position: Position) -> None:
        positions = self._positions
        while (player := _player_in(positions, position)) is None:
            position = positions.after(position, {})
        self.position = position
        self._player = player
        self.chosen = ()


def unpickle_state(game: SpielGame, text: str) -> Any:
    """Make a pickled state again. Pickles hold the name of this function, so it must not move."""
    return game.deserialize_state(text)


def drawn_state(game: SpielGame, information: InformationState, lot: Callable[[], float]) -> SpielState:
    """The state after a history that fits what a seat knows. Raises `LimitError` if none is found."""
    history = game.resampler.draw(information, lot)
    state = game.new_initial_state()
    while (ply := len(state.position.history)) < len(history):
        state.make(state.actions_in(history[ply]))
    return state


def _player_in(positions: Positions, position: Position) -> int | None:
    if positions.is_over(position):
        return _TERMINAL
    choosers = positions.choosers(position)
    if choosers:
        return choosers[0] if len(choosers) == 1 else _SIMULTANEOUS
    return _CHANCE if len(positions.moves_of_chance(position)) > 1 else None


def _even_share(proven: ProvenFacts, seats: int) -> float:
    """Each seat's goal in a game that is cut off. OpenSpiel has no truncation, and needs the declared sum and range."""
    return (proven.lowest_goal + proven.highest_goal) / 2 if proven.goal_sum is None else proven.goal_sum / seats


class _Observer:
    """What a seat observes now, or with recall its information state."""

    def __init__(self, positions: Positions, has_recall: bool) -> None:
        self._positions = positions
        self._has_recall = has_recall
        shape = positions.encoding.shape
        values = np.zeros(shape, np.float32)
        self.tensor = None if has_recall else values.reshape(-1)
        self.dict = {} if has_recall else {"observation": values}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = self._positions.observe(state.position, player).ravel()

    def string_from(self, state: SpielState, player: int) -> str:
        position = state.position
        encoding = self._positions.encoding
        if not encoding.is_hidden:
            known = list(map(joint_text, position.history)) if self._has_recall else sorted(position.facts)
        elif self._has_recall:
            known = [joint_text([step.move, *(step.percepts or ())]) for step in position.seen_by(player)]
        else:
            known = sorted(features_after(encoding, position.seen_by(player)))
        chosen = (move for seat, move in state.chosen if seat == player or not encoding.is_hidden)
        return " ".join([f"{encoding.seats[player]}:", *known, *chosen])
