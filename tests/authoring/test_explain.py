import ggp
from ggp.authoring.explain import explain

RULES = """(role p) (legal p go) (goal p 0)
(init (link a b)) (init (link b a)) (init (link b c)) (init (shut c))
(<= (reach ?y) (reach ?x) (true (link ?x ?y)))
(<= (reach ?y) (true (link a ?y)))
(<= (visit ?x)
    (reach ?x)
    (not (true (shut ?x))))
(<= (visit ?x) (true (link ?x ?x)))
(<= (next gone) (does p go))"""


def explained(sentence, moves=()):
    game = ggp.loads(RULES, "prover")
    holds, steps = explain(game, game.initial, sentence, moves)
    return holds, [(step.depth, step.sentence, step.line) for step in steps], [step.reason for step in steps]


def test_a_proof_through_a_cycle_is_finite_and_has_source_lines():
    holds, steps, _ = explained("(reach c)")
    assert holds
    assert steps == [
        (0, "(reach c)", 3),
        (1, "(reach b)", 4),
        (2, "(true (link a b))", None),
        (1, "(true (link b c))", None),
    ]


def test_a_failure_names_the_literal_at_which_each_rule_stops():
    holds, steps, reasons = explained("(visit c)")
    stops = [step[1:] for step, reason in zip(steps, reasons, strict=True) if reason == "stops here"]
    assert not holds and stops == [("(not (true (shut c)))", 7), ("(true (link c c))", 8)]


def test_a_sentence_with_variables_is_shown_by_an_instance():
    assert explained("(visit ?where)")[1][0] == (0, "(visit a)", 5)


def test_next_needs_the_moves():
    assert (explained("(next gone)")[0], explained("(next gone)", ["go"])[0]) == (False, True)


def test_a_failure_goes_down_to_the_missing_fact_or_as_deep_as_is_asked():
    game = ggp.load("tic_tac_toe", "prover")
    whole, shallow = (explain(game, game.initial, "terminal", depth=depth).steps for depth in (None, 1))
    missing = [
        step.sentence
        for step in explain(game, game.initial, "(goal xplayer 100)").steps
        if step.reason == "not in the state"
    ]
    assert missing and all(sentence.startswith("(true (cell") for sentence in missing)
    assert any(step.reason == "in the state" for step in whole) and max(step.depth for step in shallow) == 2
