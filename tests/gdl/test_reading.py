import importlib
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ggp
from ggp.core.game import engine_of
from ggp.core.source import MAX_CHARACTERS
from ggp.gdl.nodes import MAX_NESTING
from ggp.gdl.parser import parse
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.terms import to_text
from ggp.reasoner.game import rules_of
from ggp.reasoner.measuring import perft
from tests.support.rules import ONE_MOVE, TIC_TAC_TOE, first_moves, source

SAVED = {
    "crlf": TIC_TAC_TOE.replace("\n", "\r\n").encode(),
    "cr": TIC_TAC_TOE.replace("\n", "\r").encode(),
    "byte-order mark": TIC_TAC_TOE.encode("utf-8-sig"),
    "utf-16": TIC_TAC_TOE.encode("utf-16"),
    "utf-16 without a mark": TIC_TAC_TOE.encode("utf-16-be"),
    "latin-1 comment": ("; déjà vu \x85 (role ghost)\n" + TIC_TAC_TOE).encode("latin-1"),
    "byte-order mark and a stray byte": b"\xef\xbb\xbf; caf\xe9\n" + TIC_TAC_TOE.encode(),
    "bytes that windows-1252 lacks": b"; \x81\x8d\n" + TIC_TAC_TOE.encode(),
    "zero-width space": ("\u200b" + TIC_TAC_TOE).encode(),
    "tabs": TIC_TAC_TOE.replace(" ", "\t").encode(),
    "non-breaking spaces": TIC_TAC_TOE.replace(" ", "\xa0").encode(),
    "latin-1 non-breaking spaces": TIC_TAC_TOE.replace(" ", "\xa0").encode("latin-1"),
    "upper case": TIC_TAC_TOE.upper().encode(),
    "wrapped": f"({TIC_TAC_TOE})".encode(),
    "tight": TIC_TAC_TOE.replace(" (", "(").encode(),
}

INFIX = """
% Nim with three stones.
role(one)  role(two).
other(one,two) other(two,one)
less(1,3,2) less(1,2,1) less(1,1,0) less(2,3,1) less(2,2,0)
init(stones(3)) init(turn(one))
legal(R,take(N)) :- true(turn(R)) & true(stones(S)) & less(N,S,_)
legal(R,noop) :- role(R) & ~true(turn(R))
next(stones(Left)) :- does(_,take(N)) & true(stones(S)) & less(N,S,Left)
next(turn(Ro)) :- true(turn(RO)) & other(RO,Ro)
terminal :- true(stones(0)) | (true(stones(9)) & distinct(a,b))
goal(R,0) :- true(turn(R))
goal(R,100) :- role(R) & ~true(turn(R))
"""


@pytest.mark.parametrize("form", SAVED)
def test_a_file_is_the_same_game_however_it_was_saved(form, tmp_path):
    path = tmp_path / "game.kif"
    path.write_bytes(SAVED[form])
    assert rules_of(ggp.load(path, "prover")).digest == rules_of(ggp.load("tic_tac_toe", "prover")).digest


def test_infix_is_recognised_by_content(engine):
    game = ggp.loads(INFIX, engine)
    assert game.legal(game.initial, "one") == ("(take 1)", "(take 2)")
    assert perft(engine_of(game), 4) == [2, 3, 1, 0]


def test_infix_rules_survive_being_sent_as_prefix():
    prefix = rules_of(ggp.loads(INFIX, "prover")).kif
    assert perft(engine_of(ggp.loads(prefix, "prover")), 4) == [2, 3, 1, 0]


def test_a_comment_hides_only_the_rest_of_its_line(engine):
    assert first_moves(ONE_MOVE + "(legal p a) ; (legal p b) )(\n(legal p;x\nc)", engine) == ["a", "c"]


def test_case_is_folded_and_the_first_spelling_is_kept():
    sheet = Rulesheet(source(ONE_MOVE + "(LEGAL P Jump) (legal p JUMP)"))
    assert sheet.spelling["jump"] == "Jump"
    assert first_moves(sheet.source.text, "prover") == ["jump"]


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("(role p)\n  (init (a)", 2, 3, "never closed"),
        ("(role p)\n(init a))", 2, 9, "closes nothing"),
        ("(role p)\n(<= (legal p ?m) (true a))", 2, 14, "?m"),
        ("(role p)\n(<= a (not b))\n(<= b (not a))", 2, 12, "negation through recursion"),
        ("(role p) (true a)", 1, 10, "true cannot be a fact"),
        ("(role p) (<= a (not b c))", 1, 16, "not takes 1 argument"),
        ("(role p) ()", 1, 10, "empty parentheses"),
        ("(role p) (a \x07)", 1, 13, "unexpected character"),
        ("(init a)", 1, 1, "no role"),
        ("", 1, 1, "no role"),
        ("role(p)\nlegal(p,a) :- & b", 2, 15, "unexpected &"),
    ],
)
def test_a_broken_rulesheet_gets_its_place_its_line_and_the_cause(text, line, column, cause, tmp_path):
    path = tmp_path / "bad.kif"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(ggp.RuleError) as caught:
        ggp.load(path)
    heading, excerpt, _ = str(caught.value).split("\n")
    assert (caught.value.line, caught.value.column) == (line, column)
    assert heading.startswith(f"{path}:{line}:{column}: ") and cause in heading
    assert excerpt.strip()[:8] == text.split("\n")[line - 1].strip()[:8]
    importlib.import_module("distributed")  # It changes how errors are pickled.
    assert pickle.loads(pickle.dumps(caught.value)).column == column


def test_nesting_works_up_to_the_limit_and_is_refused_past_it(engine):
    def nested(depth):
        return "(f " * depth + "a" + ")" * depth

    assert first_moves(f"{ONE_MOVE} (legal p {nested(MAX_NESTING - 1)})", engine) == [nested(MAX_NESTING - 1)]
    with pytest.raises(ggp.LimitError, match="limit of 200"):
        ggp.loads(f"{ONE_MOVE} (legal p {nested(100_000)})")


def test_text_past_the_size_limit_is_refused():
    with pytest.raises(ggp.LimitError, match="limit"):
        ggp.loads("(a) " * (MAX_CHARACTERS // 4 + 1))


@pytest.mark.parametrize("name", ["connect_four", "connect4", "Connect-Four", "CONNECTFOUR"])
def test_a_bundled_game_has_several_spellings(name):
    assert ggp.load(name, "prover").name == "connect_four"


def test_an_unknown_game_gets_the_nearest_name():
    with pytest.raises(ggp.UsageError, match="did you mean checkers"):
        ggp.load("chekers")


symbols = st.text("abcxyz019_+-<>=.#'\"é", min_size=1, max_size=4)
expressions = st.recursive(
    symbols, lambda inner: st.builds(lambda name, args: (name, *args), symbols, st.lists(inner, min_size=1, max_size=3))
)


@given(st.lists(expressions, max_size=5))
def test_print_then_parse_is_the_identity(sentences):
    sentences = [("role", "p"), *sentences]
    assert [node.to_expr() for node in parse(source("\n".join(map(to_text, sentences))))] == sentences


WORDS = "( ) ( ) ( ) <= not or and distinct role init true does next legal goal terminal ?x ?y p a 1 ; \n :- & ~ , X"


@settings(max_examples=400)
@given(st.text() | st.lists(st.sampled_from(WORDS.split(" "))).map(" ".join), st.sampled_from(["", ONE_MOVE]))
@pytest.mark.filterwarnings("ignore::ggp.RuleWarning")
def test_arbitrary_text_raises_only_our_own_errors(text, beginning):
    try:
        game = ggp.loads(beginning + text, "prover")
    except ggp.RuleError as failure:
        assert failure.line >= 1 and failure.column >= 1
    else:
        assert len(perft(engine_of(game), 2)) == 2
