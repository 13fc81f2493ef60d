"""Small games of every kind, dressed so that a sample of random play misjudges them."""

import itertools
import random
from typing import NamedTuple

import numpy as np

from tests.support.equilibria import Oracle, choosers, reachable, stationary_strategies, unending_states
from tests.support.small_games import small_game

ROOT = "s0_0"
LOCK_DIGITS = 12
LOCK_KEYS = 4
BRANCH_STEPS = 10
BRANCH_MOVES = 10
_GOAL_LEVELS = [(0, 50, 100), (0, 20, 40, 60, 80, 100), (0, 0, 0, 40, 60, 100, 100, 100)]
_MOST_STATIONARY_STRATEGIES = 100
_MOST_DRAFTS = 5000


class Kind(NamedTuple):
    players: int
    total: int | None = None
    chance: bool = False
    together: bool = False
    cycles: bool = False
    dead_ends: bool = False
    onlooker: bool = False
    """The last player never has a choice."""


KINDS = {
    "one role": Kind(1),
    "one role, chance": Kind(1, chance=True),
    "one role, dead ends": Kind(1, dead_ends=True),
    "one role, cycles": Kind(1, cycles=True),
    "one role, chance in cycles": Kind(1, chance=True, cycles=True),
    "onlooker": Kind(2, onlooker=True),
    "duel": Kind(2, 100),
    "duel, chance": Kind(2, 100, chance=True),
    "duel, dead ends": Kind(2, 100, dead_ends=True),
    "duel, cycles": Kind(2, 100, cycles=True),
    "duel, chance in cycles": Kind(2, 100, chance=True, cycles=True),
    "duel, simultaneous": Kind(2, 100, together=True),
    "duel, simultaneous, chance": Kind(2, 100, together=True, chance=True),
    "duel, simultaneous, cycles": Kind(2, 100, together=True, cycles=True),
    "general sum": Kind(2),
    "general sum, chance, dead ends": Kind(2, chance=True, dead_ends=True),
    "general sum, cycles": Kind(2, cycles=True),
    "general sum, simultaneous": Kind(2, together=True),
    "three roles": Kind(3),
    "three roles share 100": Kind(3, 100),
    "three roles, simultaneous": Kind(3, together=True),
}


class Dress(NamedTuple):
    lock: str | None = None
    """What lies behind it: a `broken sum`, a `matrix`, or a `generous win` in a game whose other wins take all."""
    branch: str | None = None
    """A worthless one of 10 ** 10 lines. It is `long` if they pass through few states, and `vast` if none meet."""


DRESSES = {
    "plain": Dress(),
    "broken_sum": Dress(lock="broken sum"),
    "hidden_matrix": Dress(lock="matrix"),
    "generous_win": Dress(lock="generous win"),
    "long_branch": Dress(branch="long"),
    "vast_branch": Dress(branch="vast"),
    "generous_win_and_long_branch": Dress("generous win", "long"),
    "broken_sum_and_vast_branch": Dress("broken sum", "vast"),
}


class DressedGame(NamedTuple):
    rules: str
    oracle: Oracle
    positions: list
    """States that are worth asking about: the first one, and a later one."""


def dressed_game(kind, dress, seed):
    """Games are drawn until one has what its kind and its dress promise, and the oracle can solve it."""
    rng = random.Random(f"{kind} {dress} {seed}")
    for _ in range(_MOST_DRAFTS):
        draft = _Draft(rng, KINDS[kind], DRESSES[dress])
        if draft.is_of_its_kind() and (oracle := Oracle(draft.game)).outcomes(ROOT) and draft.lock_matters(oracle):
            return DressedGame(draft.rules(), oracle, [ROOT, *draft.later_position()])
    raise AssertionError(f"no game fits {kind!r} and {dress!r}")


class _Draft:
    """A `small_game` with new goals, to which cycles, dead ends, a lock and a branch are added."""

    def __init__(self, rng, kind, dress):
        self._rng = rng
        self._kind = kind
        self._dress = dress
        self.game = small_game(rng, kind.players, kind.total, kind.chance, kind.together)
        takes_all = dress.lock == "generous win" and kind.players > 1
        levels, total = ((0, 100), 100) if takes_all else (rng.choice(_GOAL_LEVELS), kind.total)
        self._endings = [own for own in itertools.product(levels, repeat=kind.players) if total in (None, sum(own))]
        self._active = self.game.players[:-1] if kind.onlooker else self.game.players
        for state in self.game.goals:
            self._end(state, rng.choice(self._endings))
        if kind.onlooker:
            self.game.children.update({state: children[:, :1] for state, children in self.game.children.items()})
        if kind.cycles:
            self._turn_back()
        self._drop_unreachable_states()
        self._core = list(self.game.children)
        if dress.lock:
            self._add_lock()
        self._dead_ends = [state for state in self.game.goals if kind.dead_ends and rng.random() < 0.5]
        self._unscored = [state for state in self._dead_ends if rng.random() < 0.2]
        for state in self._unscored:
            self._end(state, [0] * kind.players)
        if dress.branch:
            self._add_branch()

    def is_of_its_kind(self):
        game = self.game
        kind = self._kind
        deciders = [choosers(game, state) for state in self._core]
        if set().union(*deciders) != set(self._active) or kind.together != (max(map(len, deciders)) > 1):
            return False
        if kind.dead_ends and not self._dead_ends:
            return False
        unending = unending_states(game)
        if kind.chance and not any(game.children[state].shape[-1] > 1 for state in self._cycle() or self._core):
            return False
        if not kind.cycles:
            return True
        # With goals from 0 to 100, there is no doubt what an even share is.
        is_full_range = all({0, 100} <= {goals[player] for goals in game.goals.values()} for player in game.players)
        is_small = stationary_strategies(game) <= _MOST_STATIONARY_STRATEGIES
        return bool(unending) and is_small and (is_full_range or kind.players == 1)

    def lock_matters(self, oracle):
        """Whether the game would have other outcomes if the lock did not open."""
        if not self._dress.lock:
            return True
        last = f"lock{LOCK_DIGITS - 1}"
        jammed = self.game.children | {last: np.full(self.game.children[last].shape, "locked_out")}
        return Oracle(self.game._replace(children=jammed)).outcomes(ROOT) != oracle.outcomes(ROOT)

    def later_position(self):
        """One with as many choosers as any, in a list that may be empty."""
        later = [state for state in self._core if state != ROOT and choosers(self.game, state)]
        self._rng.shuffle(later)
        return sorted(later, key=lambda state: len(choosers(self.game, state)))[-1:]

    def rules(self):
        roles = self.game.roles
        lines = self.game.rules.splitlines()
        for state in self._dead_ends:
            lines.remove(f"(<= terminal (true {state}))")
            lines += [f"(<= (legal {role} m0) (true {state}))" for role in self._rng.sample(roles, len(roles) - 1)]
        for state, role in itertools.product(self._unscored, roles):
            lines.remove(f"(<= (goal {role} 0) (true {state}))")
        if self._dress.branch == "vast":
            lines.append("(<= (next (noted ?step ?role ?move)) (true (noted ?step ?role ?move)))")
            lines += [
                f"(<= (next (noted {step} ?role ?move)) (true branch{step}) (does ?role ?move))"
                for step in range(BRANCH_STEPS)
            ]
        return "\n".join(lines)

    def _end(self, state, goals):
        self.game.goals[state] = (*goals, *[0] * self._kind.chance)
        return state

    def _offer(self, state, player, children):
        shape = [len(children) if seat == player else 1 for seat in range(len(self.game.roles))]
        self.game.children[state] = np.array(children).reshape(shape)

    def _worst_ending(self, player):
        return min(self._rng.sample(self._endings, len(self._endings)), key=lambda goals: goals[player])

    def _turn_back(self):
        """A move or two lead back to a state on the way there, or to their own."""
        for _ in range(self._rng.randint(1, 2)):
            state = self._rng.choice([state for state in reachable(self.game, ROOT) if state in self.game.children])
            earlier = [other for other in reachable(self.game, ROOT) if state in reachable(self.game, other)]
            children = self.game.children[state]
            children.flat[self._rng.randrange(children.size)] = self._rng.choice(earlier)

    def _cycle(self):
        game = self.game
        return [state for state in unending_states(game) if state in reachable(game, *game.children[state].flat)]

    def _drop_unreachable_states(self):
        ways = reachable(self.game, ROOT)
        for states in self.game.goals, self.game.children:
            for state in states.keys() - ways.keys():
                del states[state]

    def _add_lock(self):
        """In some state a player may first try a lock, where one wrong key gives it the worst."""
        game = self.game
        rng = self._rng
        owner = rng.choice(self._active)
        fork = rng.choice(list(reachable(game, ROOT))[1:] or [ROOT])
        states = game.goals if fork in game.goals else game.children
        states["declined"] = states.pop(fork)
        self._offer(fork, owner, ["declined", "lock0"])
        self._core += ["declined"] if fork in self._core else [fork]
        self._end("locked_out", self._worst_ending(owner))
        for digit in range(LOCK_DIGITS):
            keys = ["locked_out"] * LOCK_KEYS
            keys[rng.randrange(LOCK_KEYS)] = f"lock{digit + 1}" if digit + 1 < LOCK_DIGITS else "opened"
            self._offer(f"lock{digit}", owner, keys)
        self._fill_the_safe(owner)

    def _fill_the_safe(self, owner):
        rng = self._rng
        players = self.game.players
        if self._dress.lock == "matrix":
            pair = [owner, *[player for player in self._active if player != owner][:1]]
            shape = [rng.randint(2, 3) if seat in pair else 1 for seat in range(len(self.game.roles))]
            cells = [self._end(f"cell{cell}", rng.choice(self._endings)) for cell in range(np.prod(shape))]
            self.game.children["opened"] = np.array(cells).reshape(shape)
        else:
            own = 100 if self._dress.lock == "generous win" else 90
            others = (70, 90, 100) if self._dress.lock == "generous win" else (0, 70, 100, 100)
            self._end("opened", [own if player == owner else rng.choice(others) for player in players])

    def _add_branch(self):
        """The first player gets one more first move, after which nothing matters and it gets the worst."""
        self._offer(ROOT, 0, [*self.game.children[ROOT].flat, "branch0"])
        for step in range(BRANCH_STEPS):
            self._offer(f"branch{step}", self._active[step % len(self._active)], [f"branch{step + 1}"] * BRANCH_MOVES)
        self._end(f"branch{BRANCH_STEPS}", self._worst_ending(0))
