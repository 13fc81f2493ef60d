"""Whether the players of a game take turns, as far as that is proven."""

from ggp.core.engine import Engine
from ggp.core.graph import small_graph
from ggp.reasoner.proving.formula import Undecided
from ggp.reasoner.proving.reachable import Reachable
from ggp.runtime.limit import UNLIMITED, Limit

_LISTING_SHARE = 0.4


def takes_turns(engine: Engine, limit: Limit = UNLIMITED) -> bool:
    """Whether it is proven in time that no two players ever have a choice at once. Chance is no player."""
    players = engine.traits.seats
    if len(players) < 2:
        return True
    graph = small_graph(engine, limit.share(_LISTING_SHARE))
    if graph:
        return not graph.has_simultaneous_choices(players)
    try:
        reachable = Reachable(engine, limit)
        legal = reachable.step.by_role(reachable.step.legal)
        has_choice = [reachable.formula.at_least(2, legal[player]) for player in players]
        return reachable.example([reachable.formula.at_least(2, has_choice)]) is None
    except Undecided:
        return False
