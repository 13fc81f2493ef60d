"""Tree search in plain Python, with a selection rule that is easy to replace.

It works in batches, as `mcts` does: it chooses many leaves, and the game steps and plays out all of them at once.
On equal budgets, a tournament against that player therefore compares the selection rules and not the speed.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

import ggp


@dataclass(slots=True)
class Arm:
    """One move of one role in one state."""

    move: str
    visits: int = 0
    total: float = 0
    squares: float = 0


@dataclass
class Node:
    """A state in the search tree."""

    state: ggp.State
    arms: list[list[Arm]]
    """The moves of each role. There are none where the game is over."""
    visits: int = 1
    children: dict[tuple[str, ...], "Node"] = field(default_factory=dict)


class Descent(NamedTuple):
    """A way down the tree. It ends with a joint move that has no node yet, or with none where the game is over."""

    arms: list[list[Arm]]
    node: Node
    moves: tuple[str, ...]


class Uct(ggp.Player):
    """Plays much as `mcts:urgency=false` does. Override `score` to try another rule."""

    def __init__(self, iterations: int = 200, batch: int | None = None, playouts: int = 1) -> None:
        """An iteration is a descent, with so many playouts from its leaf. A batch learns nothing until it ends."""
        self.iterations = iterations
        self.batch = batch or min(512, max(1, iterations // 64))
        self.playouts = playouts

    def score(self, arm: Arm, state_visits: int) -> float:
        """How much a move that has been tried deserves another try, by UCB1."""
        return arm.total / arm.visits + 40 * math.sqrt(math.log(state_visits) / arm.visits)

    def choose(self, turn: ggp.Turn) -> None:
        kept = self.root.children.get(turn.history[-1]) if turn.history else None
        self.root: Node = kept or self.new_nodes(turn, [turn.state])[0]
        arms = self.root.arms[turn.game.roles.index(turn.role)]
        turn.propose(arms[0].move)
        done = 0
        while len(arms) > 1 and done < self.iterations and turn.time_left > 0:
            descents = [self.descend() for _ in range(min(self.batch, self.iterations - done))]
            self.back_up(descents, self.play_out(turn, self.expand(turn, descents)))
            done += len(descents)
            turn.propose(max(arms, key=lambda arm: (arm.visits, arm.total)).move, iterations=done)

    def descend(self) -> Descent:
        """Go down to a leaf. A visit counts as a loss until its goals are known, which sends the next one elsewhere."""
        node = self.root
        path = []
        while node.arms:
            chosen = [self.select(arms, node.visits) for arms in node.arms]
            moves = tuple(arm.move for arm in chosen)
            path.append(chosen)
            node.visits += 1
            for arm in chosen:
                arm.visits += 1
            if moves not in node.children:
                return Descent(path, node, moves)
            node = node.children[moves]
        return Descent(path, node, ())

    def select(self, arms: list[Arm], state_visits: int) -> Arm:
        """The only move, or one that has not been tried, or else the one with the highest score."""
        if len(arms) == 1:
            return arms[0]
        return max(arms, key=lambda arm: self.score(arm, state_visits) if arm.visits else math.inf)

    def expand(self, turn: ggp.Turn, descents: list[Descent]) -> list[Node]:
        """Give the last move of each descent its node, and return the leaves."""
        growing = [descent for descent in descents if descent.moves]
        states = turn.game.next_of_each([own.node.state for own in growing], [own.moves for own in growing])
        for descent, leaf in zip(growing, self.new_nodes(turn, states), strict=True):
            descent.node.children[descent.moves] = leaf
        return [descent.node.children.get(descent.moves, descent.node) for descent in descents]

    def new_nodes(self, turn: ggp.Turn, states: list[ggp.State]) -> list[Node]:
        """Nodes whose moves are in random order, so that ties favour none of them."""
        nodes = []
        for state, legal in zip(states, turn.game.legal_in_each(states), strict=True):
            arms = [list(map(Arm, own)) for own in legal] if all(legal) else []
            for own in arms:
                turn.rng.shuffle(own)
            nodes.append(Node(state, arms))
        return nodes

    def play_out(self, turn: ggp.Turn, leaves: list[Node]) -> list[list[float]]:
        """The mean goals of each leaf's playouts. One that is cut off has no goals, and counts as a draw."""
        played = turn.game.playouts([leaf.state for leaf in leaves], self.playouts, seed=turn.rng.getrandbits(32))
        means: list[list[float]] = np.ma.filled(played, 50).mean(axis=1).tolist()
        return means

    def back_up(self, descents: list[Descent], results: list[list[float]]) -> None:
        """Add each descent's goals to the moves that it took."""
        for descent, goals in zip(descents, results, strict=True):
            for chosen in descent.arms:
                for arm, goal in zip(chosen, goals, strict=True):
                    arm.total += goal
                    arm.squares += goal**2


class Tuned(Uct):
    """UCB1-Tuned: a move whose results vary little is explored less."""

    def score(self, arm: Arm, state_visits: int) -> float:
        mean = arm.total / arm.visits
        doubt = math.log(state_visits) / arm.visits
        variance = (arm.squares / arm.visits - mean**2) / 100**2 + math.sqrt(2 * doubt)
        return mean + 100 * math.sqrt(doubt * min(0.25, variance))
