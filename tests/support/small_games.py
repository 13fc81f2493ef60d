"""Random small games as graphs, their rules, and brute-force solutions that use neither the rules nor the project."""

import functools
import itertools
from typing import NamedTuple

import numpy as np
import scipy

KINDS = {
    "general sum": {"players": 2},
    "three roles": {"players": 3},
    "three roles that share 100": {"players": 3, "total": 100},
    "chance": {"players": 2, "chance": True},
    "simultaneous duel": {"players": 2, "total": 100, "together": True},
    "simultaneous duel with chance": {"players": 2, "total": 100, "together": True, "chance": True},
    "simultaneous general sum": {"players": 3, "together": True},
}


class SmallGame(NamedTuple):
    roles: list
    goals: dict  # of each last state
    children: dict  # of each other state: an array of states, with an axis for each role
    is_duel: bool

    @property
    def players(self):
        return [seat for seat, role in enumerate(self.roles) if role != "random"]

    @property
    def rules(self):
        lines = [*(f"(role {role})" for role in self.roles), "(init s0_0)"]
        for state, goals in self.goals.items():
            lines += [f"(<= (goal {role} {goal}) (true {state}))" for role, goal in zip(self.roles, goals, strict=True)]
            lines.append(f"(<= terminal (true {state}))")
        for state, children in self.children.items():
            for role, count in zip(self.roles, children.shape, strict=True):
                lines += [f"(<= (legal {role} m{move}) (true {state}))" for move in range(count)]
            for moves in np.ndindex(children.shape):
                made = " ".join(f"(does {role} m{move})" for role, move in zip(self.roles, moves, strict=True))
                lines.append(f"(<= (next {children[moves]}) (true {state}) {made})")
        return "\n".join(lines)


def small_game(rng, players, total=None, chance=False, together=False, widths=(2, 3)):
    """Paths meet, some states are forced, and goals are few, so that ties are common. The first role starts alone."""
    roles = ["a", "b", "c"][:players] + ["random"] * chance
    layers = [[f"s{layer}_{n}" for n in range(5 if layer else 1)] for layer in range(5)]
    goals = {}
    children = {}
    endings = [own for own in itertools.product((10, 20, 40, 60, 80), repeat=players) if total in (None, sum(own))]
    for depth, layer in enumerate(layers):
        later = [state for following in layers[depth + 1 : depth + 3] for state in following]
        for state in layer:
            if not later or (depth and rng.random() < 0.2):
                goals[state] = (*rng.choice(endings), *[0] * chance)
                continue
            choosers = rng.sample(roles, rng.choice([0, 1, 1, 2, 2, len(roles)] if together else [0, 1, 1, 1]))
            shape = [rng.randint(*widths) if role in (choosers if depth else "a") else 1 for role in roles]
            children[state] = np.array(rng.choices(later, k=np.prod(shape))).reshape(shape)
    return SmallGame(roles, goals, children, players == 2 and total is not None)


def outcomes(game, value, state):
    """`[each player's move, ..., role]`, with chance averaged out."""
    table = np.array([value(child) for child in game.children[state].flat]).reshape(*game.children[state].shape, -1)
    return table.mean(axis=-2) if "random" in game.roles else table


def matrix_value(payoffs):
    """For the rows' player, by linear programming."""
    rows, columns = payoffs.shape
    limits = np.hstack([-payoffs.T, np.ones((columns, 1))])
    return -scipy.optimize.linprog([0] * rows + [-1], limits, [0] * columns, [[1] * rows + [0]], [1]).fun


def solver(game, pick):
    """The goals in each state, if `pick` chooses among the best outcomes. They are NaN without a pure equilibrium."""

    @functools.cache
    def value(state):
        if state in game.goals:
            return np.array(game.goals[state], float)
        table = outcomes(game, value, state)
        if game.is_duel:
            first = matrix_value(table[..., 0])
            return np.array([first, 100 - first, 0][: len(game.roles)])
        is_stable = [table[..., p] >= table[..., p].max(axis=p, keepdims=True) - 1e-9 for p in game.players]
        best = table[np.all(is_stable, axis=0)]
        return pick(best) if len(best) else np.full(len(game.roles), np.nan)

    return value


def mean_values(game):
    """If a role breaks its ties at random."""
    return solver(game, lambda best: best.mean(axis=0))


def some_values(game, rng):
    """In one of the subgame-perfect equilibria."""
    return solver(game, rng.choice)
