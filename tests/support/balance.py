"""A playtest's measure of balance, on a set number of seeded matches."""

from gamemaster.playtests.measures import Measures
from ggp.analysis.bouts import Order
from ggp.analysis.sparring import ForestSparring
from ggp.core.game import traits_of
from ggp.runtime.limit import UNLIMITED


def first_role_in(game, iterations, matches):
    bouts = ForestSparring(game, 1, UNLIMITED).play([Order((iterations,) * 2)] * matches, UNLIMITED)
    return Measures(traits_of(game)).strength(iterations, bouts).balance[0]
