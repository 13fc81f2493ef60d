"""Intervals, pools and constants cannot make a small sheet a huge one."""

import pytest

import ggp

GAME = "role(r). init(s). legal(r,go). next(done) :- true(s). terminal :- true(done). goal(r,100).\n"
SWELLINGS = {
    "many intervals": "".join(f"row{n}(1..1000).\n" for n in range(5000)),
    "one product": "cell(1..999999999, 1..999999999, 1..999999999).",
    "pools": f"word({','.join(['f(a;b)'] * 60)}).",
    "a long sentence": f"wide(1..50000, {','.join('a' * 2000)}).",
    "a long name": f"{'a' * 100_000}(1..50000).",
    "beside an empty interval": "cell(2..1, 1..999999999).",
    "a long constant": f"#const c = {'a' * 100_000}.\n" + "uses(c).\n" * 5000,
}


@pytest.mark.parametrize("name", SWELLINGS)
def test_too_much_is_refused_before_it_is_made(name):
    with pytest.raises(ggp.LimitError, match="more than the limit") as refusal:
        ggp.loads(GAME + SWELLINGS[name], "prover")
    assert refusal.value.line > 1


def test_what_fits_is_spelt_out():
    game = ggp.loads(GAME + "cell(1..30, 1..30). cell(a,b;c,d). cell(2..1, 1..5).", "prover")
    assert len(game.query(game.initial, "(cell ?x ?y)")) == 902
