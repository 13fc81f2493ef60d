"""Tree search in plain Python, with a selection rule that is easy to replace.

Each iteration is one descent and one playout, as with `mcts:batch=1`. On equal budgets, a tournament against that
player therefore compares the selection rules and not the speed.
"""

import math
from dataclasses import dataclass, field

import numpy as np

import ggp


@dataclass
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


class Uct(ggp.Player):
    """Plays as `mcts:batch=1,urgency=false` does. Override `score` to try another rule."""

    def __init__(self, iterations: int = 200) -> None:
        self.iterations = iterations

    def score(self, arm: Arm, state_visits: int) -> float:
        """How much a move that has been tried deserves another try, by UCB1."""
        return arm.total / arm.visits + 40 * math.sqrt(math.log(state_visits) / arm.visits)

    def choose(self, turn: ggp.Turn) -> str:
        kept = self.root.children.get(turn.history[-1]) if turn.history else None
        self.root: Node = kept or self.new_node(turn, turn.state)
        if len(turn.legal) > 1:
            for _ in range(self.iterations):
                self.iterate(turn, self.root)
        arms = self.root.arms[turn.game.roles.index(turn.role)]
        return max(arms, key=lambda arm: (arm.visits, arm.total)).move

    def iterate(self, turn: ggp.Turn, node: Node) -> list[int]:
        """Descend to a new state, play it out, and pass the goals back up."""
        if not node.arms:
            return list(turn.game.goals(node.state))
        chosen = [self.select(arms, node.visits) for arms in node.arms]
        moves = tuple(arm.move for arm in chosen)
        if moves in node.children:
            goals = self.iterate(turn, node.children[moves])
        else:
            leaf = self.new_node(turn, turn.game.next(node.state, moves))
            node.children[moves] = leaf
            played = turn.game.playouts(leaf.state, 1, seed=turn.rng.getrandbits(32))
            goals = np.ma.filled(played, 50)[0].tolist()  # A playout that is cut off has no goals.
        node.visits += 1
        for arm, goal in zip(chosen, goals, strict=True):
            arm.visits += 1
            arm.total += goal
            arm.squares += goal**2
        return goals

    def select(self, arms: list[Arm], state_visits: int) -> Arm:
        """A move that has not been tried, or else the one with the highest score."""
        return max(arms, key=lambda arm: self.score(arm, state_visits) if arm.visits else math.inf)

    def new_node(self, turn: ggp.Turn, state: ggp.State) -> Node:
        """A node whose moves are in random order, so that ties favour none of them."""
        legal = [] if turn.game.is_terminal(state) else [turn.game.legal(state, role) for role in turn.game.roles]
        return Node(state, [[Arm(move) for move in turn.rng.sample(own, len(own))] for own in legal])


class Tuned(Uct):
    """UCB1-Tuned: a move whose results vary little is explored less."""

    def score(self, arm: Arm, state_visits: int) -> float:
        mean = arm.total / arm.visits
        doubt = math.log(state_visits) / arm.visits
        variance = (arm.squares / arm.visits - mean**2) / 100**2 + math.sqrt(2 * doubt)
        return mean + 100 * math.sqrt(doubt * min(0.25, variance))
