from collections import Counter

import ggp
from ggp.core.game import engine_of
from ggp.reasoner.measuring import perft
from tests.support.rules import after, with_state


def position(engine, control="black", step=0, **pieces):
    """`black_man="11 33"` puts men on (1, 1) and (3, 3)."""
    cells = [f"(cell {x} {y} {piece})" for piece, squares in pieces.items() for x, y in squares.split()]
    return with_state("checkers", [*cells, f"(control {control})", f"(step {step})"], engine)


def moves(game, state, role="black"):
    return ["".join(move.args) or move for move in game.legal(state, role)]


def cells(game, state):
    return {"".join(fact.args[:2]): fact.args[2] for fact in game.facts(state) if fact.name == "cell"}


def test_the_first_steps_have_the_known_counts(engine):
    assert perft(engine_of(ggp.load("checkers", engine)), 6) == [7, 49, 302, 1469, 7361, 36768]


def test_whole_turns_have_the_known_counts():
    game = ggp.load("checkers")

    def whole_turns(state, mover):
        for move in game.legal(state, game.roles[mover]):
            following = game.next(state, [move, "noop"] if mover == 0 else ["noop", move])
            if f"(control {game.roles[mover]})" in game.facts(following):
                yield from whole_turns(following, mover)
            else:
                yield following

    frontier = Counter([game.initial])
    counts = []
    for turn in range(8):
        earlier = frontier
        frontier = Counter()
        for state, paths in earlier.items():
            for following in whole_turns(state, turn % 2):
                frontier[following] += paths
        counts.append(frontier.total())
    assert counts[-2:] == [179740, 845931]


def test_a_king_goes_both_ways_and_a_man_only_forwards(engine):
    game = position(engine, black_king="44", black_man="71", white_man="88")
    assert moves(game, game.initial) == ["4433", "4435", "4453", "4455", "7162", "7182"]


def test_a_king_must_capture_backwards_where_a_man_cannot(engine):
    king, man = (position(engine, white_man="33 88", **{piece: "44"}) for piece in ("black_king", "black_man"))
    assert moves(king, king.initial) == ["4422"]
    assert moves(man, man.initial) == ["4435", "4455"]


def test_only_the_jumping_piece_may_go_on(engine):
    game = position(engine, black_man="11 71", white_man="22 44 62")
    assert moves(game, game.initial) == ["1133", "7153"]
    state = after(game, "(move 1 1 3 3)")
    assert (moves(game, state), moves(game, state, "white")) == (["3355"], ["noop"])
    assert cells(game, game.next(state, "(move 3 3 5 5)")) == {"55": "black_man", "71": "black_man", "62": "white_man"}


def test_crowning_ends_the_turn(engine):
    game = position(engine, black_man="26", white_man="37 57")
    state = after(game, "(move 2 6 4 8)")
    assert cells(game, state) == {"48": "black_king", "57": "white_man"}
    assert moves(game, state) == ["noop"]


def test_a_king_jumps_round_to_where_it_began_and_takes_each_piece_once(engine):
    game = position(engine, black_king="42", white_man="53 55 35 33")
    end = after(game, "(move 4 2 6 4)", "(move 6 4 4 6)", "(move 4 6 2 4)", "(move 2 4 4 2)")
    assert cells(game, end) == {"42": "black_king"}
    assert game.is_terminal(end) and game.goals(end) == (100, 0)


def test_a_player_who_cannot_move_has_lost(engine):
    game = position(engine, black_man="11", white_man="22 33")
    assert game.is_terminal(game.initial) and game.goals(game.initial) == (0, 100)


def test_the_move_limit_is_a_draw(engine):
    game = position(engine, step=199, black_king="11", white_king="88")
    end = after(game, "(move 1 1 2 2)")
    assert game.is_terminal(end) and game.goals(end) == (50, 50)
