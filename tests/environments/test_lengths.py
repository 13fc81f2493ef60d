"""The most choices of a match are proven, and never taken from random games."""

import pytest

import ggp
from ggp.core.batch import MAX_PLIES
from ggp.core.game import engine_of
from ggp.core.traits import seats_among
from ggp.reasoner.proving import lengths
from tests.support.rules import DAWDLE


def most_decisions(game):
    return lengths.most_choices(engine_of(game), seats_among(game.roles))


@pytest.fixture
def without_listing(monkeypatch):
    monkeypatch.setattr(lengths, "small_graph", lambda _: None)


@pytest.mark.parametrize(
    ("name", "most"),
    [("tic_tac_toe", 8), ("kuhn_poker", 3), ("connect_four", 41), ("peg", 31), ("reversi", 59), ("checkers", 200)],
)
def test_the_last_forced_move_is_no_decision(name, most):
    assert most_decisions(ggp.load(name)) == most


def test_pawns_that_only_go_forwards_limit_a_game():
    """The pawns of each side have 104 rows to go in all."""
    assert most_decisions(ggp.load("breakthrough")) == pytest.approx(208, rel=0.05)


@pytest.mark.parametrize("name", ["tic_tac_toe", "kuhn_poker", "leduc_poker", "liars_dice", "maze", "monty_hall"])
def test_induction_claims_no_less_than_all_the_states_show(name, monkeypatch):
    game = ggp.load(name)
    exact = most_decisions(game)
    monkeypatch.setattr(lengths, "small_graph", lambda _: None)
    assert most_decisions(game) >= exact


def lamps(more=""):
    """Each step puts out one of 24 lamps."""
    return ggp.loads(f"""(role p) {" ".join(f"(init (lit {n}))" for n in range(24))}
    (<= (legal p (douse ?n)) (true (lit ?n))) (<= (next (lit ?n)) (true (lit ?n)) (not (does p (douse ?n))))
    (<= light (true (lit ?n))) (<= terminal (not light)) (goal p 100) {more}""")


def test_a_rare_way_back_leaves_no_limit():
    evens = " ".join(f"(true (lit {n})) (not (true (lit {n + 1})))" for n in range(0, 24, 2))
    relit = f"(<= (legal p relight) {evens}) (<= (next (lit 1)) (does p relight))"
    assert (most_decisions(lamps()), most_decisions(lamps(relit))) == (23, MAX_PLIES)


@pytest.mark.usefixtures("without_listing")
def test_a_choice_that_can_come_again_has_no_limit():
    assert most_decisions(ggp.loads(DAWDLE)) == MAX_PLIES


def test_a_cycle_of_chance_does_not_add_decisions():
    game = ggp.loads("""(role p) (role random) (init rolling) (<= (legal p wait) (true rolling))
    (<= (legal random again) (true rolling)) (<= (legal random enough) (true rolling))
    (<= (legal random wait) (true asked)) (<= (legal p yes) (true asked)) (<= (legal p no) (true asked))
    (<= (next rolling) (does random again)) (<= (next asked) (does random enough)) (<= (next over) (true asked))
    (<= terminal (true over)) (goal p 50)""")
    assert [lengths.most_choices(engine_of(game), [role]) for role in (0, 1)] == [1, MAX_PLIES]
