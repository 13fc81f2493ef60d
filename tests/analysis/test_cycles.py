"""Games in which play can go round in a circle, against values that are worked out by hand."""

import pytest

import gamemaster
import ggp


def walk(roles, ways, prizes):
    """A token moves along `(way FROM ROLE MOVE TO)`. The places with prizes end the game."""
    paid = " ".join(
        f"(prize {place} {role} {goal})"
        for place, own in prizes.items()
        for role, goal in zip(roles, own, strict=False)
    )
    return f"""{" ".join(f"(role {role})" for role in roles)} (init (at start)) {paid}
    {" ".join(f"(way {way})" for way in ways.split(","))}
    (<= (acts ?r) (true (at ?s)) (way ?s ?r ?m ?t)) (<= (legal ?r wait) (role ?r) (not (acts ?r)))
    (<= (legal ?r ?m) (true (at ?s)) (way ?s ?r ?m ?t))
    (<= (next (at ?t)) (true (at ?s)) (way ?s ?r ?m ?t) (does ?r ?m))
    (<= terminal (true (at ?s)) (prize ?s ?r ?v)) (<= (goal ?r ?v) (true (at ?s)) (prize ?s ?r ?v))"""


# Each may toss a coin for the win, or give up for 30. So V = 50 + (100 - V) / 2.
TOSSES = walk(
    ["a", "b", "random"],
    "start a toss up, start a quit left, up random heads won, up random tails turn,"
    "turn b toss down, turn b quit right, down random heads lost, down random tails start",
    {"won": (100, 0), "lost": (0, 100), "left": (30, 70), "right": (70, 30)},
)
# To wait is as good as to go on, but only going on ever wins.
DAWDLER = walk(
    ["a", "b"],
    "start a dawdle start, start a go hall, hall a back start, hall a dawdle hall, hall a open won, start a quit lost,"
    "start a pass rival, rival b take lost, rival b give won",
    {"won": (100, 0), "lost": (0, 100)},
)
# Whoever ends the game loses it.
STANDOFF = walk(
    ["a", "b"],
    "start a pass turn, start a end lost, turn b pass start, turn b end won",
    {"won": (100, 0), "lost": (0, 100)},
)
# B will not stay for ever, as leaving gives it more than an even share.
TRUST = walk(
    ["a", "b"],
    "start a quit poor, start a visit away, away b stay away, away b leave rich",
    {"poor": (50, 50), "rich": (70, 60)},
)
# A bet looks good for a step, until chance's second half shows. Waiting must not keep that first look alive.
LATE_NEWS = walk(
    ["a", "b", "random"],
    "start a idle start, start a bet up, up random heads won, up random tails slow, slow b on slower,"
    "slow b off slower, slower b back slow, slower b take poor",
    {"won": (100, 0), "poor": (20, 80)},
)
RETRY = walk(
    ["a", "random"],
    "start a stop some, start a idle start, start a try up, up random 1 won, up random 2 lost, up random 3 start,"
    "up random 4 won",
    {"won": (100,), "lost": (0,), "some": (60,)},
)
EXACT = [
    (TOSSES, [200 / 3, 100 / 3], "toss"),
    (DAWDLER, [100, 0], "go"),
    (TRUST, [70, 60], "visit"),
    (LATE_NEWS, [60, 40], "bet"),
    (RETRY, [200 / 3], "try"),
]
NAMES = ["tosses", "dawdler", "trust", "late news", "retry"]


@pytest.mark.parametrize(("rules", "values", "move"), EXACT, ids=NAMES)
def test_solve_analyse_and_auto_agree_on_the_value(rules, values, move, engine):
    game = ggp.loads(rules, engine)
    solution = ggp.solve(game)
    analysis = ggp.analyse(game, iterations=100)
    for answer in solution, analysis:
        assert answer.is_exact and answer.values[: len(values)] == pytest.approx(values, abs=1e-3)
        assert answer.choices[0].move == move and answer.choices[0].is_exact
    assert solution.moves == analysis.line and solution.moves[0][0] == move and solution.method == "value iteration"
    reply = ggp.ask("auto:iterations=100", ggp.Turn.of(game, "a"))
    assert reply.move == move and reply.value == pytest.approx(values[0], abs=1e-3)


def test_a_winner_makes_progress():
    record = gamemaster.match(ggp.loads(DAWDLER), ["auto:iterations=100", "random"], seed=1)
    assert record.goals == [100, 0] and len(record.moves) == 2


def test_play_that_never_ends_is_no_result():
    solution = ggp.solve(ggp.loads(STANDOFF))
    assert not solution.proven and not solution.is_exact and solution.goals is None and "never end" in solution.reason
    assert (
        solution.values == [50, 50] and solution.bounds == [(0, 100), (0, 100)] and solution.choices[0].move == "pass"
    )


def test_a_round_that_is_played_until_it_is_won_gets_its_mixed_value():
    """Matching pennies, but after two tails a coin decides whether A has won, or the round is played again."""
    game = ggp.loads("""(role a) (role b) (role random) (init on) (side heads) (side tails)
    (<= (legal ?r ?side) (role ?r) (side ?side)) (<= both (does a ?side) (does b ?side))
    (<= again (does a tails) (does b tails) (does random tails)) (<= (next on) again) (<= (next won) both (not again))
    (<= terminal (not (true on))) (<= (goal a 100) (true won)) (<= (goal b 100) (not (true won)))""")
    # V = 100 W / (100 + W), where W = 50 + V / 2 is the worth of two tails. So V * V + 200 V = 10,000.
    solution = ggp.solve(game)
    assert solution.is_exact and solution.values[0] == pytest.approx(100 * 2**0.5 - 100, abs=1e-3)
