"""`Game` and `State`: the checked, public face of an engine."""

import functools
import itertools
import operator
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ggp.core.engine import Engine, Facts
from ggp.core.many_states import legal_in_each, next_of_each
from ggp.core.playouts import random_playouts
from ggp.core.sight import Sight
from ggp.core.terms import Term, canonical, sorted_terms, split_items
from ggp.core.traits import CHANCE, GameTraits
from ggp.errors import IllegalMoveError, RuleWarning, UsageError
from ggp.wording import counted, printable, suggestion

JointMove = tuple[Term, ...]
Line = str | Sequence[Sequence[str] | str]
"""Joint moves one after another, in one text or in a list."""


class State:
    """An immutable position, which compares, hashes and pickles by its facts, whatever engine made it."""

    __slots__ = ("_facts", "_origin")
    _draw_as_html: ClassVar[Callable[["State"], str | None]] = lambda _: None

    def __init__(self, facts: Facts, origin: Engine | None = None) -> None:
        self._facts = facts
        self._origin = origin  # The game that made it knows it by this, and need not check it again.

    def __eq__(self, other: object) -> bool:
        return self._facts == other._facts if isinstance(other, State) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._facts)

    def __reduce__(self) -> tuple[type["State"], tuple[Facts]]:
        return State, (self._facts,)

    def __repr__(self) -> str:
        return f"<State {' '.join(map(printable, sorted(self._facts)))}>"

    def _repr_html_(self) -> str | None:
        """The board, for a notebook."""
        return State._draw_as_html(self)


class Game:
    """The rules of a game as a state machine. Get one from `ggp.load` or `ggp.loads`."""

    def __init__(self, name: str, engine: Engine, engine_reason: str = "", reference: Engine | None = None) -> None:
        """Put a game in front of an engine.

        `reference` is the engine that the game began on. States pass unchecked between games that share it.
        """
        self.name = name
        self.roles = engine.roles
        self.engine = engine.name
        self.engine_reason = engine_reason
        self._engine = engine
        self._reference = reference or engine
        self.initial = State(engine.initial, self._reference)
        self._legal = functools.lru_cache(maxsize=8)(engine.legal)
        self._is_terminal = functools.lru_cache(maxsize=8)(engine.is_terminal)
        self._check_limits(engine.initial)

    def __repr__(self) -> str:
        return f"<Game {self.name} for {', '.join(self.roles)}, on the {self.engine}>"

    def __reduce__(self) -> tuple[type["Game"], tuple[str, Engine]]:
        return Game, (self.name, self._engine)

    def facts(self, state: State) -> tuple[Term, ...]:
        """The terms that are true, sorted by their text."""
        return sorted_terms(facts_of(state))

    def legal(self, state: State, role: str) -> tuple[Term, ...]:
        """The role's moves, sorted by their text."""
        return self._legal(own_facts(self, state))[role_index(self, role)]

    def next(self, state: State, moves: Sequence[str] | str) -> State:
        """The state after one move by each role. Raises `IllegalMoveError` if any is not legal.

        Raises `LimitError` if that state is past a limit of the rules, such as the range of a number.
        """
        facts = self._engine.advance(facts_of(state), checked_moves(self, state, moves))
        self._check_limits(facts)
        return State(facts, self._reference)

    def legal_in_each(self, states: Iterable[State]) -> list[tuple[tuple[Term, ...], ...]]:
        """The moves of every role in many states at once, as `[state][role]`. Where the game is over there are none."""
        engine = self._engine
        return legal_in_each(engine, engine.pack([own_facts(self, state) for state in states]))

    def next_of_each(self, states: Iterable[State], moves: Iterable[Sequence[str] | str]) -> list[State]:
        """`next` for many states at once, each with a joint move of its own. It raises what `next` would."""
        engine = self._engine
        states = list(states)
        moves = list(moves)
        if len(states) != len(moves):
            raise UsageError(f"there are {counted(len(states), 'state')}, but {counted(len(moves), 'joint move')}")
        packed = engine.pack([own_facts(self, state) for state in states])
        checked = [
            joint if _is_plainly_legal(joint, legal) else checked_moves(self, state, joint)
            for state, joint, legal in zip(states, moves, legal_in_each(engine, packed), strict=True)
        ]
        following = next_of_each(engine, packed, checked)
        for facts in following:
            self._check_limits(facts)
        return [State(facts, self._reference) for facts in following]

    def _check_limits(self, facts: Facts) -> None:
        """Raise `LimitError` in a state that is past a limit of the rules."""

    def _split_line(self, text: str) -> list[str]:
        """The joint moves of a text."""
        return split_items(text)

    def sees(self, state: State, moves: Sequence[str] | str, role: str) -> tuple[Term, ...]:
        """What a role perceives when these moves are made, by the `sees` rules of GDL-II."""
        return self._engine.percepts(facts_of(state), checked_moves(self, state, moves), role_index(self, role))

    def is_terminal(self, state: State) -> bool:
        """Whether the game is over."""
        return self._is_terminal(own_facts(self, state))

    def goals(self, state: State) -> tuple[int, ...]:
        """One goal for each role. Of several the highest counts, and none counts as 0; both give a `RuleWarning`."""
        goals, flaws = score(self, state)
        for flaw in flaws:
            warnings.warn(flaw, RuleWarning, stacklevel=2)
        return goals

    def query(self, state: State, sentence: str, moves: Sequence[str] | str | None = None) -> tuple[Term, ...]:
        """The instances of a sentence such as `(line ?who)` that hold. Give `moves` for one that depends on `does`."""
        raise UsageError(f"{self.name} is not written in GDL, so it has no sentences to ask about")

    def observe(self, state: State) -> Sight:
        """The tick, the score, the avatar's resources and the sprites, in a video game that is written in VGDL."""
        raise UsageError(f"{self.name} is not a video game in VGDL, so it has no sprites to observe: ask for its facts")

    def playouts(self, states: Iterable[State] | State, n: int, seed: int | None = None) -> NDArray[np.int32]:
        """The goals of `n` random playouts from each state, as `[state, playout, role]`.

        For one state that is not in a list, the result is `[playout, role]`. A playout that is cut off has no goals:
        if there is any, the result is a masked array, whose means leave those out.
        """
        if isinstance(states, State):
            return self.playouts([states], n, seed).squeeze(axis=0)
        return random_playouts(self._engine, [own_facts(self, state) for state in states], n, seed)


# The rest is for the project's own modules.


def draw_states_with(as_html: Callable[[State], str]) -> None:
    """Set how a notebook shows a state. Boards are built on games, so a state cannot import its drawing."""
    State._draw_as_html = as_html


def facts_of(state: State) -> Facts:
    """The facts of a state, as engines take them."""
    if not isinstance(state, State):
        raise UsageError(f"expected a state, not {printable(repr(state), 60)}")
    return state._facts


def own_facts(game: Game, state: State) -> Facts:
    """The facts of a state, if it can be one of this game."""
    facts = facts_of(state)
    unchecked = () if state._origin is game._reference else facts
    foreign = min(itertools.filterfalse(game._engine.may_hold, unchecked), default=None)
    if foreign:
        raise UsageError(f"this state is not of this game, where {printable(foreign)} is never true")
    return facts


def origin_of(state: State) -> Engine | None:
    """The reference engine of the game that made a state. One from a pickle has none."""
    return state._origin


def engine_of(game: Game) -> Engine:
    """The engine that a game runs on."""
    return game._engine


def traits_of(game: Game) -> GameTraits:
    """What a game's engine declares of it."""
    return game._engine.traits


def role_index(game: Game, role: str) -> int:
    """A role's place among the roles. Raises `UsageError` if it is none."""
    name = role if role in game.roles else canonical(str(role))
    if name not in game.roles:
        raise UsageError(f"{printable(name)} is not a role; the roles are {', '.join(game.roles)}")
    return game.roles.index(name)


def legal_moves(game: Game, state: State) -> tuple[tuple[Term, ...], ...]:
    """The moves of every role."""
    return game._legal(own_facts(game, state))


def checked_move(move: object, legal: Sequence[Term], role: str) -> Term:
    """The legal move that a value names."""
    text = canonical(str(move))
    if text not in legal:
        hint = suggestion(text[:200], legal[:1000], most=1)
        raise IllegalMoveError(f"{printable(text) or 'an empty move'} is not a legal move for {role}{hint}")
    return Term(text)


def checked_moves(game: Game, state: State, moves: Sequence[str] | str) -> JointMove:
    """The legal joint move that a list or a text names. Raises `IllegalMoveError` if there is none."""
    if game.is_terminal(state):
        shown = moves if isinstance(moves, str) else " ".join(map(str, moves))
        raise IllegalMoveError(f"{printable(shown)} cannot be played: the game is over")
    legal = legal_moves(game, state)
    listed = _read_joint_move(moves, legal) if isinstance(moves, str) else tuple(moves)
    if len(listed) != len(game.roles):
        wanted = f"{counted(len(game.roles), 'move')} ({', '.join(game.roles)})"
        raise IllegalMoveError(f"a joint move has {wanted}, but ({printable(' '.join(map(str, listed)))}) has not")
    return tuple(
        Term(move) if move in own else checked_move(move, own, role)
        for move, own, role in zip(listed, legal, game.roles, strict=True)
    )


def _is_plainly_legal(moves: Sequence[str] | str, legal: Sequence[Sequence[Term]]) -> bool:
    """Whether a joint move is a list of legal moves, each written just as the game writes it."""
    return not isinstance(moves, str) and len(moves) == len(legal) and all(map(operator.contains, legal, moves))


def _read_joint_move(text: str, legal: Sequence[Sequence[Term]]) -> Sequence[str]:
    """The moves in a text such as `((mark 1 1) noop)`, or `(mark 1 1)` where only one role has a choice."""
    items = split_items(text)
    if len(items) != 1:
        return items
    inside = split_items(items[0][1:-1]) if items[0].startswith("(") else items
    fits = len(inside) == len(legal)
    if fits and any(canonical(move) in own for move, own in zip(inside, legal, strict=True)):
        return inside
    move = canonical(text)
    choosers = [role for role, own in enumerate(legal) if len(own) != 1]
    choosers = choosers or [role for role, own in enumerate(legal) if move in own][:1] or [0]
    if len(choosers) > 1 or (fits and re.match(r"\s*\(\s*\(", text)):
        return inside
    return [move if role == choosers[0] else own[0] for role, own in enumerate(legal)]


def joint_moves_in(game: Game, line: Line) -> Sequence[Sequence[str] | str]:
    """Each joint move of a line, as it was written."""
    return game._split_line(line) if isinstance(line, str) else line


def states_along(game: Game, moves: str) -> Iterator[State]:
    """The initial state, and the state after each joint move of a text such as `((mark 1 1) noop) (mark 2 2)`."""
    yield game.initial
    yield from (state for _, state in steps_along(game, joint_moves_in(game, moves)))


def steps_along(game: Game, moves: Iterable[Sequence[str] | str]) -> Iterator[tuple[JointMove, State]]:
    """Each joint move of a line from the initial state, checked, with the state that it leads to."""
    state = game.initial
    for number, written in enumerate(moves, 1):
        try:
            joint = checked_moves(game, state, written)
        except IllegalMoveError as failure:
            raise IllegalMoveError(f"move {number}: {failure}") from None
        state = game.next(state, joint)
        yield joint, state


def joint_text(moves: Iterable[str]) -> str:
    """A joint move as KIF."""
    return f"({' '.join(moves)})"


def score(game: Game, state: State) -> tuple[tuple[int, ...], list[str]]:
    """The goals, and what is wrong with them."""
    values = game._engine.goal_values(own_facts(game, state))
    flaws = [flaw for flaw in map(goal_flaw, game.roles, values) if flaw]
    return tuple(max(own, default=0) for own in values), flaws


def goal_flaw(role: str, goals: Sequence[int]) -> str | None:
    """What is wrong with a role's goals in a terminal state, if anything."""
    if len(goals) > 1:
        return f"{role} has several goals ({', '.join(map(str, goals))}); the highest counts"
    return None if goals or role == CHANCE else f"{role} has no goal; that counts as 0"


def state_of(game: Game, facts: Facts) -> State:
    """A state from facts that the game's own engine has made."""
    return State(facts, game._reference)
