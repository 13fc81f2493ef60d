"""A player in ten lines: it makes the move whose random playouts end best."""

import ggp


class Sampler(ggp.Player):
    def __init__(self, playouts: int = 50) -> None:
        self.playouts = playouts

    def choose(self, turn: ggp.Turn) -> str:
        game = turn.game
        me = turn.game.roles.index(turn.role)
        others = [turn.rng.choice(game.legal(turn.state, role)) for role in game.roles]
        states = [game.next(turn.state, [*others[:me], move, *others[me + 1 :]]) for move in turn.legal]
        goals = game.playouts(states, self.playouts, seed=turn.rng.getrandbits(32))
        return turn.legal[int(goals[:, :, me].mean(axis=1).argmax())]
