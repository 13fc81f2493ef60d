"""What a playtest plays, and what it makes of the matches."""

import random

import ggp
from gamemaster.playtests.measures import Measures
from gamemaster.playtests.programme import Programme
from gamemaster.stats.means import chance_of_the_difference
from ggp.analysis.bouts import Bout, Order
from ggp.analysis.sparring import ForestSparring
from ggp.core.game import traits_of
from ggp.runtime.limit import UNLIMITED


def test_equal_samples_seldom_differ():
    rng = random.Random(1)

    def sample(size):
        return [100 * (rng.random() < 0.9) for _ in range(size)]

    assert sum(chance_of_the_difference(sample(30), sample(300)) < 0.05 for _ in range(400)) <= 28


def test_a_change_of_the_lead_needs_a_clear_lead():
    bout = Bout(Order((1, 1)), values=[[x, 100 - x] for x in (70, 48, 55, 30, 65)], goals=[0, 100])
    assert Measures(traits_of(ggp.load("tic_tac_toe"))).lead_changes(bout) == 3


def test_the_stronger_search_has_each_seat_equally_often():
    game = ggp.load("tic_tac_trio")
    (rung,) = Programme(ForestSparring(game, 1, UNLIMITED), traits_of(game), lambda: None).between_unequals(
        2, UNLIMITED
    )
    assert {tuple(bout.order.iterations for bout in block) for block in rung.blocks} == {
        ((2, 0, 0), (0, 2, 0), (0, 0, 2))
    }
