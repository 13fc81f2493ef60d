"""Small puzzles, and a plain search that says what they are worth."""

import functools
import random
import warnings

import ggp
from ggp.core.game import engine_of
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.reasoner.game import rules_of
from ggp.search.puzzles.options import PARTS, PuzzleOptions
from ggp.search.puzzles.portfolio import Portfolio


def counter(steps):
    chain = " ".join(f"(succ {step} {step + 1})" for step in range(steps))
    return f"""{chain} (init (step 0)) (<= (next (step ?n)) (true (step ?m)) (succ ?m ?n))
    (<= terminal (true (step {steps})))"""


def walk(edges, steps, goals):
    """A walk on a graph from node 0. `goals` has the rules for the goal, and any more for `terminal`."""
    return f"""(role p) (init (at 0)) {" ".join(f"(edge {a} {b})" for a, b in edges)} {counter(steps)} {goals}
    (<= (legal p (go ?b)) (true (at ?a)) (edge ?a ?b)) (<= (next (at ?b)) (does p (go ?b)))"""


def random_walk(rng):
    """Its goals hang on the node and on the step, which is where setting the counter aside goes wrong."""
    nodes = rng.randint(3, 7)
    steps = rng.randint(2, 7)
    edges = {(a, rng.randrange(nodes)) for a in range(nodes) for _ in range(2)}
    prizes = [
        f"(<= (goal p {rng.randint(1, 99)}) (true (at {node})) (true (step {step})))"
        for node in range(nodes)
        for step in range(steps + 1)
    ]
    return walk(sorted(edges), steps, " ".join(prizes) + f"(<= terminal (true (at {rng.randint(1, nodes)})))")


def queens(size):
    """Any empty square is legal, and only the goal knows of attacks."""
    squares = [(x, y) for x in range(size) for y in range(size)]
    lines = " ".join(
        f"(on {x} {y} (row {x})) (on {x} {y} (file {y})) (on {x} {y} (up {x + y})) (on {x} {y} (down {size + x - y}))"
        for x, y in squares
    )
    return f"""(role p) {lines} {counter(size)}
    (<= (legal p (put ?x ?y)) (on ?x ?y ?line) (not (true (queen ?x ?y))))
    (<= (next (queen ?x ?y)) (does p (put ?x ?y))) (<= (next (queen ?x ?y)) (true (queen ?x ?y)))
    (<= attack (true (queen ?x ?y)) (on ?x ?y ?line) (on ?u ?v ?line) (true (queen ?u ?v))
        (or (distinct ?x ?u) (distinct ?y ?v)))
    (<= (goal p 0) attack) (<= (goal p 100) (not attack))"""


def lock(digits, graded=False):
    """One digit is dialled at each step. Of 10 ** digits lines, one opens the lock."""
    code = [(7 * place + 3) % 10 for place in range(digits)]
    right = [f"(true (dialled {place} {digit}))" for place, digit in enumerate(code)]
    goals = [f"(<= (goal p {100 * count // digits}) {' '.join(right[:count])})" for count in range(digits + 1)]
    return f"""(role p) {counter(digits)} {" ".join(f"(legal p (dial {digit}))" for digit in range(10))}
    (<= (next (dialled ?n ?d)) (true (step ?n)) (does p (dial ?d))) (<= (next (dialled ?n ?d)) (true (dialled ?n ?d)))
    {" ".join(goals) if graded else f"(<= open {' '.join(right)}) (<= (goal p 100) open) (<= (goal p 0) (not open))"}"""


def scrambled(text):
    sheet = rules_of(ggp.loads(text, "prover"))
    rng = random.Random(1)
    return scrambled_text(sheet, scrambled_names(sheet, rng), rng)


def portfolio(game, *parts, seed=1, **options):
    """On a budget, so that nothing depends on the clock."""
    switches = {part: part in (parts or PARTS) for part in PARTS}
    engine = engine_of(game)
    return Portfolio(engine, rules_of(game), engine.initial, PuzzleOptions(iterations=1, **switches, **options), seed)


def goals_after(game, joint_moves):
    state = game.initial
    for joint in joint_moves:
        state = game.next(state, joint)
    assert game.is_terminal(state) or not all(game.legal(state, role) for role in game.roles)
    with warnings.catch_warnings(action="ignore", category=ggp.RuleWarning):
        return list(game.goals(state))


def best_goal(game):
    @functools.cache
    def value(state):
        if game.is_terminal(state):
            return game.goals(state)[0]
        return max(value(game.next(state, [move])) for move in game.legal(state, game.roles[0]))

    return value(game.initial)
