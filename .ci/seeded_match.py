"""Write the moves of a seeded match to a file, to compare platforms by. It needs only the circuit's kernels."""

import json
import sys
from pathlib import Path

import gamemaster
import ggp


class Sampler(ggp.Player):
    def choose(self, turn):
        game = turn.game
        others = [game.legal(turn.state, role)[0] for role in game.roles]
        me = game.roles.index(turn.role)
        states = [game.next(turn.state, [*others[:me], move, *others[me + 1 :]]) for move in turn.legal]
        return turn.legal[game.playouts(states, 100, seed=turn.rng.getrandbits(32))[:, :, me].sum(axis=1).argmax()]


record = gamemaster.match("breakthrough", [Sampler(), Sampler()], startclock=3600, playclock=3600, seed=1)
assert not record.errors
Path(sys.argv[1]).write_text(json.dumps(record.moves), encoding="ascii")
