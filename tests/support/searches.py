"""Searches as `auto` would make them."""

from ggp.core.game import engine_of
from ggp.hosting.driver import PlayerDriver
from ggp.hosting.spec import parse_player
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.clock import Clock
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.search.options import AutoOptions
from ggp.strategy.building import new_tree_search
from ggp.strategy.choosing import choose_playouts
from ggp.strategy.plan import Plan, Root
from ggp.strategy.study import Study


def root_of(game, seed=1):
    return Root(game, 0, engine_of(game).initial, 0, seed)


def studied(game, games=4000, seed=1, limit=UNLIMITED, **options):
    """The plan for tree search with playouts, after a study on a budget of so many games."""
    study = Study(AutoOptions(**options), root_of(game, seed))
    return Plan(choose_playouts(study, limit.with_iterations(games)), study.options, study.findings)


def searched(game, iterations, seed=1, games=None, **options):
    """That search after some iterations, and how many it made."""
    plan = studied(game, games or iterations, seed, iterations=iterations, **options)
    search = new_tree_search(plan, root_of(game, seed), UNLIMITED)
    return search, search.run(Limit(iterations=iterations))


class CountingClock(Clock):
    """A clock whose seconds run out over so many looks at it, however fast the machine is."""

    def __init__(self, seconds, looks):
        super().__init__()
        self.looks = looks
        self._step = seconds / looks

    @property
    def time_left(self):
        self.looks = max(0, self.looks - 1)
        return self.looks * self._step


def driver_of(player, game, seat=0, seed=1):
    """The driver of a built-in player that is given by its name."""
    return PlayerDriver(parse_player(player).source.create(), BackgroundBuild.finished(game), game.roles[seat], seed)
