"""Small rulesheets, and ways to make more."""

import itertools
import re
import warnings

import ggp
from ggp.core.source import Source
from ggp.library import bundled_games
from ggp.reasoner.game import rules_of

TIC_TAC_TOE = bundled_games()["tic_tac_toe"].read_text(encoding="utf-8")

# One role makes one move. Add `legal` rules.
ONE_MOVE = """
(role p) (init begin)
(<= (next (made ?m)) (does p ?m))
(<= terminal (true (made ?m)))
(goal p 100)
"""

# Both choose at once. `best` is better whatever the other does.
SIMULTANEOUS = """
(role a) (role b) (init begin) (choice best) (choice fair) (choice poor)
(worth best 90) (worth fair 50) (worth poor 10)
(<= (legal ?r ?c) (role ?r) (choice ?c))
(<= (next (chose ?r ?c)) (does ?r ?c))
(<= terminal (not (true begin)))
(<= (goal ?r ?v) (true (chose ?r ?c)) (worth ?c ?v))
"""

# `bold` wins 100 on three faces of four and else 0; `timid` gives 40. An opponent would make `bold` lose.
GAMBLE = """
(role gambler) (role random) (init begin) (face 1) (face 2) (face 3) (face 4)
(legal gambler bold) (legal gambler timid)
(<= (legal random (roll ?n)) (face ?n))
(<= (next (result 40)) (does gambler timid))
(<= (next (result 0)) (does gambler bold) (does random (roll 1)))
(<= (next (result 100)) (does gambler bold) (not (does random (roll 1))))
(<= terminal (not (true begin)))
(<= (goal gambler ?v) (true (result ?v)))
"""

# Three roles take turns to remove one or two of five stones. Whoever takes the last wins.
THREE_ROLES = """
(role a) (role b) (role c) (after a b) (after b c) (after c a)
(less 1 5 4) (less 1 4 3) (less 1 3 2) (less 1 2 1) (less 1 1 0) (less 2 5 3) (less 2 4 2) (less 2 3 1) (less 2 2 0)
(init (stones 5)) (init (turn a))
(<= (legal ?r (take ?n)) (true (turn ?r)) (true (stones ?s)) (less ?n ?s ?left))
(<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
(<= (next (stones ?left)) (does ?r (take ?n)) (true (stones ?s)) (less ?n ?s ?left))
(<= (next (turn ?s)) (true (turn ?r)) (after ?r ?s))
(<= terminal (true (stones 0)))
(<= (goal ?r 100) (after ?r ?s) (true (turn ?s)))
(<= (goal ?r 0) (after ?r ?s) (not (true (turn ?s))))
"""

ENDLESS = "(role p) (init here) (legal p stay) (<= (next here) (true here)) (<= terminal (true away)) (goal p 7)"

# The first role wins by going home, and may dawdle for ever.
DAWDLE = """
(role walker) (role waiter) (init out) (legal walker dawdle) (legal walker home) (legal waiter wait)
(<= (next out) (does walker dawdle)) (<= terminal (not (true out)))
(<= (goal walker 100) terminal) (<= (goal waiter 0) terminal)
(<= (goal walker 10) (true out)) (<= (goal waiter 20) (true out))
"""

# One move wins, and the other leads to a place with no way out.
PIT = """
(role p) (init edge) (<= (legal p win) (true edge)) (legal p fall)
(<= (next pit) (does p fall)) (<= (next won) (does p win))
(<= terminal (true won)) (<= (goal p 100) (true won)) (<= (goal p 7) (not (true won)))
"""

# Each `grow` doubles a term, which is soon past the limit. The first role wins by `stop`.
SWELLING = """
(role one) (role two) (init (ball o)) (legal one grow) (legal one stop) (legal two wait)
(<= (next (ball (pair ?half ?half))) (true (ball ?half))) (<= (next stopped) (does one stop))
(<= terminal (true stopped)) (goal one 100) (goal two 0)
"""


# Pawns and a tower on four rows, around two rocks. Taking the rival's tower wins. The last step leaves a trace.
SKIRMISH = """
(role white) (role black) (other white black) (other black white) (init (turn white)) (init (step 0))
(init (cell 1 1 wp)) (init (cell 2 1 wt)) (init (cell 3 1 wp)) (init (cell 4 1 wp)) (init (cell 4 2 rock))
(init (cell 1 4 bp)) (init (cell 2 4 bt)) (init (cell 3 4 bp)) (init (cell 4 4 bp)) (init (cell 4 3 rock))
(owns white wp) (owns white wt) (owns black bp) (owns black bt) (tower white wt) (tower black bt)
(line 1) (line 2) (line 3) (line 4) (up 1 2) (up 2 3) (up 3 4)
(<= (near ?x ?x) (line ?x)) (<= (near ?x ?u) (up ?x ?u)) (<= (near ?x ?u) (up ?u ?x))
(<= (ahead white ?y ?v) (up ?y ?v)) (<= (ahead black ?y ?v) (up ?v ?y))
(<= (holds ?r ?x ?y) (true (cell ?x ?y ?p)) (owns ?r ?p))
(<= (legal ?r (move ?x ?y ?u ?v)) (true (turn ?r)) (holds ?r ?x ?y) (near ?x ?u) (ahead ?r ?y ?v)
    (not (holds ?r ?u ?v)) (not (true (cell ?u ?v rock))))
(<= (legal ?r wait) (role ?r))
(<= (changes ?x ?y) (does ?r (move ?x ?y ?u ?v))) (<= (changes ?u ?v) (does ?r (move ?x ?y ?u ?v)))
(<= (next (cell ?x ?y ?p)) (true (cell ?x ?y ?p)) (not (changes ?x ?y)))
(<= (next (cell ?u ?v ?p)) (does ?r (move ?x ?y ?u ?v)) (true (cell ?x ?y ?p)) (owns ?r ?p))
(<= (next (trace ?x ?y)) (does ?r (move ?x ?y ?u ?v)))
(<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s)) (<= (next (step ?m)) (true (step ?n)) (then ?n ?m))
(<= (stands ?r) (tower ?r ?p) (true (cell ?x ?y ?p))) (<= (beaten ?r) (role ?r) (not (stands ?r)))
(<= terminal (beaten ?r)) (<= terminal (true (step 10)))
(<= (goal ?r 100) (other ?r ?s) (beaten ?s)) (<= (goal ?r 0) (beaten ?r))
(<= (goal ?r 50) (role ?r) (stands white) (stands black))
""" + " ".join(f"(then {step} {step + 1})" for step in range(10))


def combination(digits):
    """One role types so many of four keys, and hears only at the end whether they were 0, 1, 2, 3, 0 and so on."""
    code = " ".join(f"(succ {place} {place + 1}) (code {place} {place % 4})" for place in range(digits))
    return f"""(role p) (init (at 0)) (key 0) (key 1) (key 2) (key 3) {code} (<= (legal p (press ?k)) (key ?k))
    (<= (next (at ?m)) (true (at ?n)) (succ ?n ?m)) (<= (next (typed ?n ?k)) (true (typed ?n ?k)))
    (<= (next (typed ?n ?k)) (true (at ?n)) (code ?n ?any) (does p (press ?k))) (<= terminal (true (at {digits})))
    (<= wrong (true (typed ?n ?k)) (not (code ?n ?k)))
    (<= (goal p 100) terminal (not wrong)) (<= (goal p 0) terminal wrong)"""


def countdown(steps):
    """A game that ends after so many steps, up to 10,000, with a goal of 100."""
    high, low = divmod(steps, 100)
    return f"""
    (role p) (init (at 0 0)) (legal p go) {" ".join(f"(up {n} {n + 1})" for n in range(100))}
    (<= (next (at ?h ?m)) (true (at ?h ?l)) (up ?l ?m) (distinct ?l 99))
    (<= (next (at ?i 0)) (true (at ?h 99)) (up ?h ?i))
    (<= terminal (true (at {high} {low}))) (<= (goal p 100) terminal) (<= (goal p 0) (not terminal))
    """


DEAD_END = """
(role p) (init begin)
(<= (legal p trap) (true begin))
(<= (next trapped) (does p trap)) (<= (next out) (true trapped))
(<= terminal (true out)) (goal p 30)
"""

# The last six moves are kept in one fact, which has 40 ** 6 forms. It is easy to play, and hopeless to ground.
EXPLOSIVE = (
    " ".join(f"(key {number})" for number in range(40))
    + """
(role p) (init (keys - - - - - -)) (goal p 100)
(<= (legal p (press ?k)) (key ?k))
(<= (next (keys ?b ?c ?d ?e ?f ?k)) (true (keys ?a ?b ?c ?d ?e ?f)) (does p (press ?k)))
(<= terminal (true (keys ?a ?b ?c ?d ?e ?f)) (key ?a))
"""
)


def quietly(text, engine="prover"):
    """Load rules that are flawed on purpose."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ggp.RuleWarning)
        return ggp.loads(text, engine)


def first_moves(text, engine):
    game = quietly(text, engine)
    return list(game.legal(game.initial, game.roles[0]))


def source(text):
    return Source.from_text(text, "game.kif")


def with_state(name, facts, engine="prover"):
    """A bundled game that begins in another state."""
    lines = rules_of(ggp.load(name, "prover")).kif.splitlines()
    rules = [line for line in lines if not re.match(r"(\(<= )?\(init ", line)]
    return ggp.loads("\n".join([*rules, *(f"(init {fact})" for fact in facts)]), engine)


def after(game, *moves):
    state = game.initial
    for move in moves:
        state = game.next(state, move)
    return state


def slow_on_the_prover(relation):
    """Ten pigeons never fit in nine holes. The prover tries every way, and the grounder sees that there is none."""
    pigeons = [f"?p{number}" for number in range(10)]
    apart = " ".join(f"(distinct {one} {other})" for one, other in itertools.combinations(pigeons, 2))
    return f"""(role p) (legal p left) (legal p right) (goal p 100) (init (step 0)) (<= terminal (true (step 4)))
    {" ".join(f"(<= (next (step {n + 1})) (true (step {n})))" for n in range(4))}
    {" ".join(f"(init (hole {n})) (next (hole {n}))" for n in range(9))}
    (<= {relation} {" ".join(f"(true (hole {pigeon}))" for pigeon in pigeons)} {apart})"""
