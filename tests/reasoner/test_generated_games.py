import itertools
import random

from hypothesis import given, settings

import ggp
from ggp.core.terms import rename
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.reasoner.game import rules_of
from tests.support.generated import random_game, seeds


def assert_same_game(one, other, rng, names):
    """Along some random lines. `names` turns the symbols of `one` into those of `other`."""

    def renamed(terms):
        return [rename(term, names) for term in terms]

    for _ in range(6):
        state = one.initial
        twin = other.initial
        for _ in itertools.count():
            assert sorted(renamed(one.facts(state))) == list(other.facts(twin))
            assert (one.is_terminal(state), one.goals(state)) == (other.is_terminal(twin), other.goals(twin))
            legal = [one.legal(state, role) for role in one.roles]
            assert [sorted(renamed(own)) for own in legal] == [list(other.legal(twin, role)) for role in other.roles]
            if one.is_terminal(state):
                break
            moves = [rng.choice(own) for own in legal]
            state = one.next(state, moves)
            twin = other.next(twin, renamed(moves))


@settings(max_examples=60)
@given(seeds)
def test_the_engines_agree(seed):
    rng = random.Random(seed)
    rules = random_game(rng)
    assert_same_game(ggp.loads(rules, "prover"), ggp.loads(rules, "circuit"), rng, {})


@settings(max_examples=30)
@given(seeds)
def test_renaming_and_shuffling_change_nothing(seed):
    rng = random.Random(seed)
    game = ggp.loads(random_game(rng), "prover")
    names = scrambled_names(rules_of(game), rng)
    disguised = scrambled_text(rules_of(game), names, rng)
    assert "edge" not in disguised
    for engine in ("prover", "circuit"):
        assert_same_game(game, ggp.loads(disguised, engine), rng, names)
