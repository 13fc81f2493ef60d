import ggp
from ggp.hosting.driver import PlayerDriver
from ggp.hosting.spec import parse_player
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.clock import Clock


def test_a_player_moves_to_the_circuit_in_mid_match():
    class Watcher(ggp.Player):
        def choose(self, turn):
            engines.append(turn.game.engine)
            return search.choose(turn)

    engines = []
    search = parse_player("mcts:iterations=1000").source.create()
    build = BackgroundBuild.finished(ggp.load("tic_tac_toe", "prover"))
    driver = PlayerDriver(Watcher(), build, "xplayer", seed=1)
    driver.follow([("(mark 2 2)", "noop"), ("noop", "(mark 3 1)")])
    assert driver.choose(Clock(), lambda answer: None).fault is None
    build.game = ggp.load("tic_tac_toe", "circuit")
    driver.follow([("(mark 1 3)", "noop"), ("noop", "(mark 3 3)")])
    assert driver.choose(Clock(), lambda answer: None).move == "(mark 3 2)"
    assert engines == ["prover", "circuit"]


def test_proposing_for_ever_ends_with_the_clock():
    class Tireless(ggp.Player):
        def choose(self, turn):
            while True:
                turn.propose(turn.legal[3])

    published = []
    clock = Clock()
    clock.cancelled.set()
    answer = PlayerDriver(Tireless(), BackgroundBuild.finished(ggp.load("tic_tac_toe")), "xplayer", 1).choose(
        clock, published.append
    )
    assert (answer.move, answer.fault.kind, len(published)) == ("(mark 2 1)", "timeout", 1)
