"""Analysis by a model's network. Most of the models here have random weights, so they mislead the search."""

import functools

import pytest

import gamemaster
import ggp
from ggp.analysis import analyst
from ggp.evaluation.models.files import read_model, write_model
from ggp.evaluation.models.methods import Trial
from ggp.reasoner.game import rules_of
from ggp.search.mcts.tree import REST
from tests.support.commands import call, call_json
from tests.support.learning import FORMAT_1, disguised, save_untrained
from tests.support.rules import GAMBLE, SIMULTANEOUS, after

TRIALS = {"learnt": [], "blend": [Trial("blend", "learnt", 9, 12)]}
MOST_TAKEN = 30

# Whoever takes the last of 70 stones wins, so it wins to leave a multiple of 31.
WIDE_NIM = """
(role a) (role b) (other a b) (other b a) (init (stones 70)) (init (turn a))
(<= (legal ?r (take ?n)) (true (turn ?r)) (true (stones ?s)) (less ?n ?s ?left))
(<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
(<= (next (stones ?left)) (does ?r (take ?n)) (true (stones ?s)) (less ?n ?s ?left))
(<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s))
(<= terminal (true (stones 0)))
(<= (goal ?r 0) (true (turn ?r))) (<= (goal ?r 100) (other ?r ?s) (true (turn ?s)))
""" + " ".join(f"(less {n} {s} {s - n})" for s in range(71) for n in range(1, min(s, MOST_TAKEN) + 1))


@pytest.fixture
def by_search_alone(monkeypatch):
    """Even a small game is searched, and not solved by listing its states."""
    monkeypatch.setattr(analyst, "small_graph", lambda *_: None)


@pytest.fixture(scope="module")
def connect_four(tmp_path_factory):
    """The path of a model for it."""
    return save_untrained(ggp.load("connect_four"), tmp_path_factory.mktemp("models"))


def assert_legal_lines(game, state, analysis):
    for line in [analysis.line, *(choice.line for choice in analysis.choices)]:
        assert line and functools.reduce(game.next, line, state)


def record_of(game, moves):
    class Script(ggp.Player):
        def choose(self, turn):
            return moves[len(turn.history)] if len(turn.legal) > 1 else turn.legal[0]

    return gamemaster.match(game, [Script(), Script()])


@pytest.mark.parametrize("method", TRIALS)
@pytest.mark.usefixtures("by_search_alone")
def test_where_nodes_are_split_the_bounds_hold_and_the_proof_is_found(method, tmp_path, monkeypatch):
    game = ggp.loads(WIDE_NIM)
    save_untrained(game, tmp_path, trials=TRIALS[method])
    searches = []
    new_search = analyst.new_tree_search
    monkeypatch.setattr(analyst, "new_tree_search", lambda *given: searches.append(new_search(*given)) or searches[-1])
    for iterations in (1, 100, 1000, 5000, 300_000):
        analysis = ggp.analyse(game, iterations=iterations, models=tmp_path)
        assert_legal_lines(game, game.initial, analysis)
        assert analysis.bounds[0][1] == 100 and len(analysis.choices) == MOST_TAKEN
        for choice in analysis.choices:
            assert choice.bounds[0] <= 100 * (choice.move == "(take 8)") <= choice.bounds[1]
    assert analysis.is_exact and analysis.values == [100, 0] and all(choice.is_exact for choice in analysis.choices)
    assert game.goals(functools.reduce(game.next, analysis.line, game.initial)) == (100, 0)
    edges = searches[-1]._tree.edges[:20_000]
    assert edges["visits"][edges["move"] == REST].any()


@pytest.mark.parametrize("method", TRIALS)
@pytest.mark.usefixtures("by_search_alone")
def test_the_mistakes_of_a_wide_match_are_proven(method, tmp_path):
    game = ggp.loads(WIDE_NIM)
    path = save_untrained(game, tmp_path, trials=TRIALS[method])
    record = record_of(game, [f"(take {n})" for n in (8, 1, 29, 1, 1, 30)])
    analysis = ggp.analyse_match(record, iterations=100_000, models=tmp_path)
    assert [values[0] for values in analysis.values] == [100, 100, 100, 0, 0, 0, 0] and analysis.model == path
    assert analysis.mistakes == [(3, "a", "(take 29)", "(take 30)", 100, True)]


@pytest.mark.parametrize("name", ["connect_four", "pig", "goofspiel", "tic_tac_trio", "maze"])
@pytest.mark.parametrize("method", TRIALS)
@pytest.mark.usefixtures("by_search_alone")
def test_any_kind_of_game_gets_legal_lines_and_a_seed_repeats_them(name, method, tmp_path):
    game = ggp.load(name)
    path = save_untrained(game, tmp_path, trials=TRIALS[method])
    analysis, again = (ggp.analyse(game, iterations=2000, seed=1, models=tmp_path) for _ in range(2))
    assert analysis == again and analysis.model == path and analysis.iterations <= 2000
    assert_legal_lines(game, game.initial, analysis)


@pytest.mark.parametrize(
    ("rules", "value", "best"), [(GAMBLE, 75, "bold"), (SIMULTANEOUS, 90, "best")], ids=["chance", "at once"]
)
@pytest.mark.usefixtures("by_search_alone")
def test_priors_do_not_bend_chance_or_an_equilibrium(rules, value, best, tmp_path):
    game = ggp.loads(rules)
    analysis = ggp.analyse(game, iterations=3000, models=save_untrained(game, tmp_path))
    assert analysis.is_exact and (analysis.values[0], analysis.choices[0].move) == (value, best)


@pytest.mark.usefixtures("by_search_alone")
def test_a_choice_beside_chance_is_analysed_without_a_model_too():
    assert [(x.move, x.value) for x in ggp.analyse(ggp.loads(GAMBLE)).choices] == [("bold", 75), ("timid", 40)]


def test_a_network_that_is_sure_gives_the_values_but_no_proof_and_no_narrow_margin(connect_four, tmp_path):
    model = read_model(connect_four)
    design = model.latest.design
    for table in model.latest.weights:
        table[:] = 0
    model.latest.weights.dense[design.bias_row] = 1
    heads = model.latest.weights.dense[design.bias_row + 1 : design.first_pool_row]
    heads[::2] = 0.05
    heads[1::2] = -0.05
    write_model(tmp_path / "sure.model", model)
    game = ggp.load("connect_four")
    guess = ggp.load_model(game, tmp_path).values(game.initial)
    analysis = ggp.analyse(game, iterations=5000, models=tmp_path)
    assert guess[0] > 75 and analysis.values == pytest.approx(guess, abs=2)
    assert not analysis.is_exact and analysis.bounds == [(0, 100), (0, 100)]
    assert all(choice.bounds == (0, 100) and choice.margin > 10 for choice in analysis.choices)


@pytest.mark.parametrize(
    ("trials", "method"),
    [
        ([], "learnt"),
        ([Trial("blend", "learnt", 9, 12), Trial("blend", "playouts", 2, 12)], "blend"),
        ([Trial("blend", "learnt", 3, 12), Trial("learnt", "playouts", 2, 12)], "learnt"),
        ([Trial("learnt", "playouts", 1, 8), Trial("blend", "playouts", 7, 8)], "blend"),
    ],
)
def test_the_trials_choose_among_the_methods_with_a_network(trials, method):
    assert analyst.best_use_of_a_network(trials) == method


@pytest.mark.usefixtures("by_search_alone")
def test_a_model_of_format_1_serves_too():
    game = ggp.load("tic_tac_toe")
    analysis = ggp.analyse(game, after(game, "(mark 1 1)"), iterations=300, models=FORMAT_1)
    assert analysis.model.parent == FORMAT_1 and analysis.choices[0].move == "(mark 2 2)"


def test_disguised_rules_get_the_model_even_with_no_time(connect_four):
    game = ggp.loads(disguised(rules_of(ggp.load("connect_four")).kif)[0])
    analysis = ggp.analyse(game, seconds=1e-6, models=connect_four.parent)
    assert analysis.model == connect_four
    assert_legal_lines(game, game.initial, analysis)


def test_the_command_says_which_model_it_has_used(connect_four, tmp_path):
    gamemaster.match("connect_four", ["random", "random"], seed=1, out=tmp_path)
    before = connect_four.read_bytes()
    for subject in ("connect_four", next(tmp_path.glob("*.json"))):
        command = ["ggp", "analyse", subject, "--iterations", 100]
        plain = call_json(*command)
        guided = call_json(*command, "--models", connect_four.parent)
        assert plain.keys() == guided.keys() and (plain["model"], guided["model"]) == (None, str(connect_four))
        assert f"Model   {connect_four}" in call(*command, "--models", connect_four.parent).stdout
    assert connect_four.read_bytes() == before
    assert "Model   not needed" in call("ggp", "analyse", "tic_tac_toe", "--iterations", 1, "--models", FORMAT_1).stdout


def test_the_command_says_why_it_has_no_model(connect_four, tmp_path):
    (tmp_path / "cut.model").write_bytes(connect_four.read_bytes()[:1000])
    for options, status, cause in [
        (["--models", tmp_path / "nowhere"], 2, "there is no folder of models"),
        (["--models", FORMAT_1], 2, "has no model for connect_four"),
        (["--models", tmp_path], 1, "cut.model is damaged"),
        (["--models", connect_four.parent, "--engine", "prover"], 2, "a model needs the circuit"),
    ]:
        assert cause in call_json("ggp", "analyse", "connect_four", *options, status=status)["error"]
