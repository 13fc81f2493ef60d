import functools
import json

import numpy as np
import pytest

import gamemaster
import ggp
from ggp.players.registry import BUILT_IN
from tests.support.processes import run
from tests.support.rules import after

CORNER = ["(mark 1 1)"]
THREAT = ["(mark 1 1)", "(mark 2 1)", "(mark 1 2)", "(mark 2 2)"]


def minimax(game, state):
    @functools.cache
    def goals(state):
        if game.is_terminal(state):
            return game.goals(state)
        seat = max(range(2), key=lambda seat: game.legal(state, game.roles[seat]) != ("noop",))
        return max(
            (goals(game.next(state, move)) for move in game.legal(state, game.roles[seat])), key=lambda x: x[seat]
        )

    return goals(state)


@pytest.mark.parametrize("moves", [[*CORNER, "(mark 1 2)", "(mark 3 1)"], THREAT])
@pytest.mark.parametrize("how", [ggp.solve, functools.partial(ggp.analyse, iterations=50_000)])
def test_each_move_has_its_value_and_a_line_that_gives_it(how, moves, engine):
    game = ggp.load("tic_tac_toe", engine)
    state = after(game, *moves)
    answer = how(game, state)
    seat = len(moves) % 2
    assert answer.values == list(minimax(game, state))
    assert sorted(choice.move for choice in answer.choices) == list(game.legal(state, game.roles[seat]))
    assert answer.choices[0].value == answer.values[seat]
    for choice in answer.choices:
        assert choice.is_exact and choice.value == minimax(game, game.next(state, choice.move))[seat]
        end = functools.reduce(game.next, choice.line, state)
        assert choice.line[0][seat] == choice.move and game.is_terminal(end) and game.goals(end)[seat] == choice.value


@pytest.mark.parametrize("name", ["connect_four", "pig", "goofspiel", "tic_tac_trio", "peg", "kuhn_poker", "checkers"])
def test_lines_are_legal_and_a_seed_repeats_them(name):
    game = ggp.load(name)
    analysis, again = (ggp.analyse(game, iterations=3000, seed=1) for _ in range(2))
    assert analysis == again and analysis.iterations <= 3000 and all(0 <= x <= 100 for x in analysis.values)
    for line in [analysis.line, *(choice.line for choice in analysis.choices)]:
        assert line and functools.reduce(game.next, line, game.initial)


def test_a_puzzle_is_solved_from_a_state():
    game = ggp.load("blocks_world")
    line = ggp.solve(game).moves
    solution = ggp.solve(game, game.next(game.initial, line[0]))
    assert solution.proven and len(solution.moves) == len(line) - 1
    assert (solution.choices[0].line, solution.choices[0].value) == (solution.moves, 100)


def test_a_game_that_is_over_has_its_goals():
    game = ggp.load("tic_tac_toe")
    end = after(game, *THREAT, "(mark 1 3)")
    assert ggp.analyse(game, end).values == ggp.solve(game, end).goals == [100, 0]


def scripted(name, moves, opening=0, **options):
    """The record of a match with these moves, of which the first few are given."""

    class Script(ggp.Player):
        def choose(self, turn):
            return moves[len(turn.history)] if len(turn.legal) > 1 else turn.legal[0]

    return gamemaster.match(name, [Script(), Script()], after=moves[:opening], **options)


BLUNDERS = [*THREAT, "(mark 3 3)", "(mark 2 3)"]


def test_the_moves_that_lost_a_match_are_marked(tmp_path):
    """O answers the corner badly, X misses a win and then a block, and O wins."""
    analysis = ggp.analyse_match(scripted("tic_tac_toe", BLUNDERS, out=tmp_path), iterations=100_000)
    assert [(x.step, x.role, x.loss) for x in analysis.mistakes] == [(5, "xplayer", 100), (2, "oplayer", 50)]
    assert analysis.decisive == (5, "xplayer", "(mark 3 3)", "(mark 1 3)", 100, True)
    assert [values[0] for values in analysis.values] == [50, 50, 100, 100, 100, 0, 0]
    output = run("ggp", "analyse", next(tmp_path.glob("*.json")), "--iterations", 100_000).stdout
    assert "step 5: xplayer lost 100 with (mark 3 3); (mark 1 3) was better" in output
    assert "The move that lost the match: (mark 3 3) of xplayer, in step 5" in output


@pytest.mark.parametrize(("opening", "steps"), [(2, [5]), (5, [])])
def test_a_given_opening_is_nobodys_mistake(opening, steps):
    analysis = ggp.analyse_match(scripted("tic_tac_toe", BLUNDERS, opening), iterations=1000)
    assert [mistake.step for mistake in analysis.mistakes] == steps and bool(analysis.decisive) == bool(steps)


def test_the_move_that_lost_a_large_game_is_named():
    """The second player lets the first make three in a row with both ends open. Its last moves change nothing."""
    moves = [f"(drop {column})" for column in (3, 3, 4, 4, 5, 2, 6)]
    analysis = ggp.analyse_match(scripted("connect_four", moves), iterations=20_000)
    assert analysis.decisive.step == 4 and [values[0] for values in analysis.values[4:]] == [100] * 4
    assert all(mistake.step <= 4 for mistake in analysis.mistakes)


def test_mirror_moves_get_like_searches_and_like_values():
    """A margin is no bound: about one pair in fifteen lies further apart."""
    gaps = []
    margins = []
    for seed in range(3):
        analysis = ggp.analyse(ggp.load("connect_four"), iterations=150_000, seed=seed)
        by_column = {int(choice.move.args[0]): choice for choice in analysis.choices}
        assert not analysis.is_exact and analysis.bounds == [(0, 100), (0, 100)]
        assert analysis.values[0] == analysis.choices[0].value and sum(analysis.values) == pytest.approx(100, abs=0.01)
        assert all(choice.visits > 5000 and 0 < choice.margin < 20 for choice in analysis.choices)
        gaps += [abs(by_column[left].value - by_column[8 - left].value) for left in (1, 2, 3)]
        margins += [by_column[left].margin + by_column[8 - left].margin for left in (1, 2, 3)]
    assert np.mean(gaps) < 3.5 and np.less_equal(gaps, margins).sum() >= 7


def test_nothing_is_exact_where_the_analysis_sees_what_the_players_cannot():
    game = ggp.load("kuhn_poker")
    analysis = ggp.analyse(game, after(game, "(deal jack king)"), iterations=2000)
    assert not analysis.is_exact and analysis.choices and not any(choice.is_exact for choice in analysis.choices)


@pytest.mark.parametrize("command", ["solve --each-move", "analyse"])
def test_the_commands_take_a_position(command):
    answer = json.loads(run("ggp", *command.split(), "tic_tac_toe", "--after", " ".join(THREAT), "--json").stdout)
    assert answer["values"] == [100, 0] and answer["choices"][0]["line"] == [["(mark 1 3)", "noop"]]


@pytest.mark.parametrize("name", sorted(BUILT_IN.keys() - {"human"}))
def test_any_player_gives_a_move_without_a_match(name):
    player = f"{name}:iterations=300" if BUILT_IN[name].searches else name
    game = ggp.load("tic_tac_toe")
    poker = ggp.load("kuhn_poker")
    turn = ggp.Turn.of(game, "xplayer", after(game, *THREAT))
    move = ggp.ask(player, turn).move
    assert move in turn.legal and (move == "(mark 1 3)" or name in ("legal", "random"))
    assert ggp.ask(player, ggp.Turn.of(poker, "second", after="(deal jack king) bet")).move in ("call", "fold")


def test_a_turn_has_what_a_match_would_give():
    turn = ggp.Turn.of(ggp.load("kuhn_poker"), "second", after=["(deal jack king)", "bet"], seconds=50)
    assert (turn.state, turn.legal, turn.history) == (None, ("call", "fold"), (("?", "wait", "?"),) * 2)
    assert turn.all_percepts == (("(holds second king)",), ("(plays first bet)",)) and 40 < turn.time_left <= 50
    assert len(set(turn.draw_states(50))) == 2


def test_ones_own_player_is_asked_and_its_faults_are_raised():
    class Stubborn(ggp.Player):
        def choose(self, turn):
            while True:
                turn.propose("(mark 1 1)", value=60)

    game = ggp.load("tic_tac_toe")
    turn = ggp.Turn.of(game, "xplayer", seconds=0.01)
    assert ggp.ask(Stubborn(), turn) == ggp.ask(Stubborn(), turn) == ("(mark 1 1)", 60, None)
    with pytest.raises(ggp.IllegalMoveError):
        ggp.ask(Stubborn(), ggp.Turn.of(game, "oplayer", after=CORNER))
    with pytest.raises(ggp.UsageError, match="the game is over"):
        ggp.Turn.of(game, "oplayer", after=[*THREAT, "(mark 1 3)"])


def test_a_state_and_a_report_show_themselves_and_names_stay_text(tmp_path):
    board = after(ggp.load("tic_tac_toe"), *THREAT[:3])._repr_html_()
    assert (board.count("<path"), board.count("<circle")) == (9 + 2, 1)  # The cells and the crosses, and a ring.
    odd = ggp.loads("(role p) (init (<b> <i>)) (legal p go) terminal (goal p 0)", "prover").initial._repr_html_()
    report = gamemaster.tournament(["tic_tac_toe"], {"<b>": "legal", "b": "random"}, 1, tmp_path, workers=1)
    for html in (odd, report._repr_html_()):
        assert "<table" in html and "&lt;b&gt;" in html and "<b>" not in html


def test_among_very_many_moves_only_the_best_get_whole_lines():
    digits = " ".join(f"(digit {digit})" for digit in range(60))
    game = ggp.loads(f"""(role a) (role b) (init fresh) {digits} (goal b 0) (<= (legal b wait) (true fresh))
    (<= (legal a ?d) (true fresh) (digit ?d)) (<= (next (said ?d)) (or (true (said ?d)) (and (does a ?d) (digit ?d))))
    (<= (legal ?r end) (role ?r) (not (true fresh))) (<= (next over) (does a end)) (<= terminal (true over))
    (<= (goal a ?d) (true (said ?d)))""")
    choices = ggp.analyse(game, iterations=100).choices
    assert [choice.value for choice in choices] == list(range(59, -1, -1))
    assert [len(choice.line) for choice in choices] == [2] * 40 + [1] * 20


def test_a_position_that_had_too_little_search_is_called_unsure_and_shows_no_mistake():
    record = scripted("connect_four", [f"(drop {column})" for column in (3, 3, 4, 4, 5, 2, 6)])
    rushed = ggp.analyse_match(record, iterations=3)
    assert 0 in rushed.unsure and all(mistake.is_proven for mistake in rushed.mistakes)
    assert ggp.analyse_match(record, iterations=2000).unsure == []
