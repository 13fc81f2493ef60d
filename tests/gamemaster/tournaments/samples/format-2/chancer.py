import ggp


class Chancer(ggp.Player):
    def choose(self, turn):
        return turn.rng.choice(turn.legal)
