"""The choices of tree search, against plain sequential UCT and against numbers worked out on paper."""

import math
from collections import Counter, defaultdict

import pytest

import ggp
from ggp.core.game import engine_of
from ggp.runtime.limit import Limit
from ggp.search.mcts.search import TreeSearch
from ggp.search.mcts.tree import POINT
from ggp.search.options import TreeOptions
from tests.support.rules import ONE_MOVE, after


def logged_playouts(game, iterations, **options):
    """The path, the goals and the length of each iteration's playout."""
    engine = engine_of(game)
    log = []
    search = TreeSearch(engine, engine.initial, TreeOptions(iterations=iterations, batch=1, **options), 1)
    batch = search._workers[0].batch

    def note(_):
        path = tuple(tuple(map(engine.move_text, joint)) for joint in batch.paths[: batch.path_lengths[0], :, 0])
        log.append((path, batch.goals[0].tolist(), int(batch.plies[0])))

    search.run(Limit(iterations=iterations), on_progress=note)
    return log


class PlainUct:
    """From the textbook. It is told the random parts: each playout's goals, and which of equal moves was taken."""

    def __init__(self, game, c, urgency):
        self.game = game
        self.c = c
        self.urgency = urgency
        self.state_visits = {(): 1}
        self.goals = []
        self.visits = Counter()
        self.totals = defaultdict(float)

    def choices(self, path, role):
        legal = self.game.legal(after(self.game, *path), self.game.roles[role])
        log_n = math.log(self.state_visits[path])
        values = {
            move: self.totals[path, role, move] / n + self.c * math.sqrt(log_n / n)
            for move in legal
            if (n := self.visits[path, role, move])
        }
        untried = [move for move in legal if move not in values]
        draw = sum(self.goals) / len(self.goals) if self.goals else 50
        urgency = draw + self.c * math.sqrt(log_n) * len(untried) / len(legal) if self.urgency else math.inf
        values |= dict.fromkeys(untried, urgency)
        return [move for move in values if values[move] >= max(values.values()) - 1e-4]

    def iterate(self, path, goals):
        for ply, joint in enumerate(path):
            assert all(move in self.choices(path[:ply], role) for role, move in enumerate(joint))
        assert path not in self.state_visits or self.game.is_terminal(after(self.game, *path))
        for ply, joint in enumerate(path):
            self.state_visits[path[:ply]] += 1
            for role, move in enumerate(joint):
                self.visits[path[:ply], role, move] += 1
                self.totals[path[:ply], role, move] += goals[role]
        self.state_visits.setdefault(path, 1)
        self.goals += goals


@pytest.mark.parametrize(("c", "urgency"), [(40, False), (40, True), (5, True)])
@pytest.mark.parametrize("name", ["tic_tac_toe", "goofspiel", "tic_tac_trio"])
def test_a_batch_of_one_chooses_as_plain_uct(name, c, urgency):
    game = ggp.load(name)
    plain = PlainUct(game, c, urgency)
    for path, goals, _ in logged_playouts(game, 500, c=c, urgency=urgency):
        plain.iterate(path, goals)
    assert max(map(len, plain.state_visits)) > 1


def choice(arms, **options):
    """The index that is selected among moves with these visits and means, in a state with 100 visits."""
    engine = engine_of(ggp.loads(ONE_MOVE + " ".join(f"(legal p m{n})" for n in range(len(arms))), "prover"))
    search = TreeSearch(engine, engine.initial, TreeOptions(memory=1, **options), 1)
    tree = search._tree
    worker = search._workers[0]
    tree.nodes["visits"][0] = 100
    for edge, (visits, mean) in zip(tree.edges, arms, strict=False):
        edge["visits"] = visits
        edge["total"] = visits * mean * POINT
        edge["mean"] = mean
        edge["spread"] = max(1, visits) ** -0.5
    worker.descend(1)
    return worker.descents.edges[1, 0]


# With sqrt(ln 100) = 2.146, C = 40 gives a bonus of 85.84 / sqrt(n).


def test_ucb():
    assert choice([(81, 60), (16, 48)]) == 0  # 69.54 against 69.46
    assert choice([(81, 60), (16, 48.2)]) == 1  # 69.54 against 69.66
    assert choice([(81, 60), (16, 55)], c=10) == 0  # 62.38 against 60.36
    assert choice([(81, 60), (16, 55)], c=40) == 1  # 69.54 against 76.46


def test_urgency():
    """One of four moves is untried, which gives 50 + 85.84 / 4 = 71.46. Two give 92.92."""
    rest = [(16, 0), (4, 0), (0, 0)]
    assert choice([(81, 62), *rest]) == 0  # 71.54
    assert choice([(81, 61.8), *rest]) == 3  # 71.34
    assert choice([(81, 83.5), (16, 0), (0, 0), (0, 0)]) == 0  # 93.04
    assert choice([(81, 83.2), (16, 0), (0, 0), (0, 0)]) == 2  # 92.74
    assert choice([(81, 100), *rest], urgency=False) == 3


def test_pruning_skips_a_move_that_is_far_behind_after_enough_visits():
    arms = [(81, 60), (9, 45)]  # 69.54 against 73.61
    assert [choice(arms, **x) for x in ({}, {"prune": 10}, {"prune": 10, "prune_after": 9})] == [1, 1, 0]
    assert choice(arms, prune=16, prune_after=9) == 1


@pytest.mark.parametrize("visits", [1, 5])
def test_a_leaf_is_expanded_only_after_enough_visits(visits):
    paths = [path for path, _, _ in logged_playouts(ggp.load("connect_four"), 400, expand_after=visits)]
    stops = Counter(paths)
    assert {stops[path[:-1]] for path in paths if len(path) > 1} == {visits}
