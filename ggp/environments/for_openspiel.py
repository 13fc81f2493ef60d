"""A game as OpenSpiel's algorithms take it.

The seats' choices in a step come first, and then that of chance. A step in which nobody has a choice is passed over.
"""

import functools
import re
from typing import Any

import numpy as np
import pyspiel

from ggp.environments.encoding import Encoding
from ggp.environments.positions import Position, Positions, reward_for
from ggp.environments.traits import Traits, traits_of
from ggp.errors import IllegalMoveError, UsageError
from ggp.gdl.terms import Term
from ggp.reasoner.game import joint_text, rules_of
from ggp.wording import printable

_CHANCE, _SIMULTANEOUS, _TERMINAL = (int(getattr(pyspiel.PlayerId, x)) for x in ("CHANCE", "SIMULTANEOUS", "TERMINAL"))


@functools.cache  # OpenSpiel keeps a registered game for good, too.
def registered(encoding: Encoding, simultaneous: bool, general_sum: bool) -> "SpielGame":
    """The game, which `pyspiel.load_game` and pickles also find by its name."""
    traits = traits_of(encoding.game)
    traits = traits._replace(
        is_simultaneous=traits.is_simultaneous or simultaneous, goal_sum=None if general_sum else traits.goal_sum
    )
    variants = {"planes": encoding.planes, "simultaneous": simultaneous, "general": general_sum}
    words = re.findall("[a-z0-9]+", encoding.game.name.lower())
    name = "_".join(["ggp", *words, rules_of(encoding.game).digest[:8], *filter(variants.get, variants)])
    members = {"positions": Positions(encoding), "traits": traits, "kind": _game_type(name, encoding, traits)}
    game_class: Any = type("SpielGame", (SpielGame,), members)
    pyspiel.register_game(game_class.kind, game_class)
    game: SpielGame = game_class()
    return game


def _game_type(name: str, encoding: Encoding, traits: Traits) -> Any:
    kinds, seats = pyspiel.GameType, len(encoding.seats)
    utilities = {None: kinds.Utility.GENERAL_SUM, 50 * seats: kinds.Utility.ZERO_SUM}
    return kinds(
        short_name=name,
        long_name=printable(encoding.game.name),
        dynamics=kinds.Dynamics.SIMULTANEOUS if traits.is_simultaneous else kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC if traits.has_chance else kinds.ChanceMode.DETERMINISTIC,
        information=(
            kinds.Information.IMPERFECT_INFORMATION if encoding.is_hidden else kinds.Information.PERFECT_INFORMATION
        ),
        utility=utilities.get(traits.goal_sum, kinds.Utility.CONSTANT_SUM),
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
    traits: Traits
    kind: Any

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        traits, self.encoding = self.traits, self.positions.encoding
        seats = len(self.encoding.seats)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.encoding.moves),
            max_chance_outcomes=len(traits.moves_of_chance) * traits.has_chance,
            num_players=seats,
            min_utility=reward_for(traits.lowest_goal),
            max_utility=reward_for(traits.highest_goal),
            utility_sum=None if traits.goal_sum is None else (traits.goal_sum - 50 * seats) / 50,
            max_game_length=traits.most_plies,
        )
        super().__init__(self.kind, info, params or {})
        self.outcomes = {move: number for number, move in enumerate(traits.moves_of_chance)}

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self.positions.initial)

    def max_chance_nodes_in_history(self) -> int:
        return self.traits.most_plies * self.traits.has_chance

    def make_py_observer(self, iig_obs_type: Any = None, params: dict[str, Any] | None = None) -> "_Observer":
        if params:
            raise UsageError("the observations of this game take no parameters")
        is_own = not iig_obs_type or iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if iig_obs_type and not (iig_obs_type.public_info and (is_own or not self.encoding.is_hidden)):
            raise UsageError("GDL does not tell public percepts from private ones, so a seat observes both")
        return _Observer(self.positions, has_recall=bool(iig_obs_type and iig_obs_type.perfect_recall))


class SpielState(pyspiel.State):  # type: ignore[misc]
    """A position, with the moves that are chosen while chance has yet to make its own. OpenSpiel copies the fields."""

    chosen: tuple[tuple[int, Term], ...]

    def __init__(self, game: SpielGame, position: Position) -> None:
        super().__init__(game)
        self._arrive(position)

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
            return [reward_for(_even_share(self.get_game().traits, seats))] * seats
        return self._positions.rewards(self.position)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        moves, numbers = self._positions.moves_of_chance(self.position), self.get_game().outcomes
        return [(numbers[move], 1 / len(moves)) for move in moves]

    def _legal_actions(self, player: int) -> list[int]:
        legal = self._positions.legal(self.position, player) if self._player in (player, _SIMULTANEOUS) else ()
        return list(map(self._positions.encoding.action_of, legal))

    def _apply_action(self, action: int) -> None:
        if self._player == _TERMINAL:
            raise IllegalMoveError(f"action {action} cannot be played: the game is over")
        if self._player != _CHANCE:
            self._choose({self._player: action})
        elif action in dict(self.chance_outcomes()):
            luck = Term(self.get_game().traits.moves_of_chance[action])
            self._arrive(self._positions.after(self.position, dict(self.chosen), luck))
        else:
            raise IllegalMoveError(f"action {action} is not legal for chance")

    def _apply_actions(self, actions: list[int]) -> None:
        self._choose({seat: actions[seat] for seat in self._positions.choosers(self.position)})

    def _action_to_string(self, player: int, action: int) -> str:
        game = self.get_game()
        return str((game.traits.moves_of_chance if player == _CHANCE else game.encoding.moves)[action])

    def __str__(self) -> str:
        return " ".join([*sorted(self.position.facts), *(f"(chosen {seat} {move})" for seat, move in self.chosen)])

    def _choose(self, actions: dict[int, int]) -> None:
        positions = self._positions
        chosen = {seat: positions.move_for(self.position, seat, action) for seat, action in actions.items()}
        if len(positions.moves_of_chance(self.position)) > 1:
            self.chosen, self._player = tuple(chosen.items()), _CHANCE
        else:
            self._arrive(positions.after(self.position, chosen))

    def _arrive(self, position: Position) -> None:
        positions = self._positions
        while (player := _player_in(positions, position)) is None:
            position = positions.after(position, {})
        self.position, self._player = position, player
        self.chosen = ()


def _player_in(positions: Positions, position: Position) -> int | None:
    if positions.is_over(position):
        return _TERMINAL
    if choosers := positions.choosers(position):
        return choosers[0] if len(choosers) == 1 else _SIMULTANEOUS
    return _CHANCE if len(positions.moves_of_chance(position)) > 1 else None


def _even_share(traits: Traits, seats: int) -> float:
    """Each seat's goal in a game that is cut off. OpenSpiel has no truncation, and needs the declared sum and range."""
    return (traits.lowest_goal + traits.highest_goal) / 2 if traits.goal_sum is None else traits.goal_sum / seats


class _Observer:
    """What a seat observes now, or with recall its information state."""

    def __init__(self, positions: Positions, has_recall: bool) -> None:
        self._positions, self._has_recall = positions, has_recall
        shape = positions.encoding.shape
        self.tensor = np.zeros(0 if has_recall else np.prod(shape), np.float32)
        self.dict = {} if has_recall else {"observation": self.tensor.reshape(shape)}

    def set_from(self, state: SpielState, player: int) -> None:
        if not self._has_recall:
            self.tensor[:] = self._positions.observe(state.position, player).ravel()

    def string_from(self, state: SpielState, player: int) -> str:
        position, encoding = state.position, self._positions.encoding
        if not encoding.is_hidden:
            known = list(map(joint_text, position.history)) if self._has_recall else sorted(position.facts)
        else:
            steps = position.seen_by(player)[0 if self._has_recall else -1 :]
            known = [joint_text([step.move, *(step.percepts or ())]) for step in steps]
        chosen = (move for seat, move in state.chosen if seat == player or not encoding.is_hidden)
        return " ".join([f"{encoding.seats[player]}:", *known, *chosen])
