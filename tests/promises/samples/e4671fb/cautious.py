import ggp


class Cautious(ggp.Player):
    def choose(self, turn):
        return turn.rng.choice(turn.legal[:2])
