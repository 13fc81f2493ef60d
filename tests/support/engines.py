"""Small games whose engines are plain Python, with no rulesheet."""

from ggp.core.game import Game
from ggp.core.serial.engine import SerialEngine
from ggp.core.terms import Term, sorted_terms
from ggp.core.traits import CHANCE, GameTraits

WAIT = sorted_terms(["wait"])


def facts_for(**values):
    return frozenset(f"({name} {value})" for name, value in values.items())


def values_in(state):
    return {fact.name: int(fact.args[0]) for fact in map(Term, state)}


def roles(*names):
    return tuple(map(Term, names))


class Nim(SerialEngine):
    """Two players take turns to take any number of stones from one heap. Whoever takes the last stone wins."""

    def __init__(self, **heaps):
        super().__init__(GameTraits(roles("first", "second")), facts_for(turn=0, **heaps))

    def heaps(self, state):
        return {name: size for name, size in values_in(state).items() if name != "turn"}

    def legal(self, state):
        heaps = self.heaps(state)
        takes = sorted_terms(f"(take {name} {count + 1})" for name in heaps for count in range(heaps[name]))
        return (WAIT, takes) if values_in(state)["turn"] else (takes, WAIT)

    def advance(self, state, moves):
        values = values_in(state)
        heap, count = Term(moves[values["turn"]]).args
        values[heap] -= int(count)
        values["turn"] = 1 - values["turn"]
        return facts_for(**values)

    def is_terminal(self, state):
        return not any(self.heaps(state).values())

    def goals(self, state):
        if not self.is_terminal(state):
            return [0, 0]
        return [100, 0] if values_in(state)["turn"] else [0, 100]

    def goal_range(self, role):
        return 0, 100


class Jugs(SerialEngine):
    """A puzzle: measure 4 litres with jugs of 3 and 5, in the six steps that it takes. A judge looks on."""

    def __init__(self):
        traits = GameTraits(roles("pourer", "judge"), onlookers=frozenset([1]))
        super().__init__(traits, facts_for(small=0, large=0, step=0))

    def legal(self, state):
        moves = (f"({verb} {jug})" for verb in ("fill", "empty", "pour") for jug in ("small", "large"))
        return sorted_terms(moves), WAIT

    def advance(self, state, moves):
        sizes = {"small": 3, "large": 5}
        values = values_in(state)
        move = Term(moves[0])
        (jug,) = move.args
        if move.name == "pour":
            (other,) = sizes.keys() - {jug}
            litres = min(values[jug], sizes[other] - values[other])
            values[jug] -= litres
            values[other] += litres
        else:
            values[jug] = sizes[jug] if move.name == "fill" else 0
        values["step"] += 1
        return facts_for(**values)

    def is_terminal(self, state):
        return "(large 4)" in state or "(step 6)" in state

    def goals(self, state):
        return [100 if "(large 4)" in state else 0, 0]

    def goal_range(self, role):
        return (0, 0) if role else (0, 100)


class Gamble(SerialEngine):
    """Twice, a gambler banks a point, or stakes on a die that wins its face less 4. Banking is better."""

    def __init__(self):
        super().__init__(GameTraits(roles("gambler", CHANCE)), facts_for(points=0, round=0))

    def legal(self, state):
        return sorted_terms(["bank", "stake"]), sorted_terms(f"(roll {face})" for face in range(1, 7))

    def advance(self, state, moves):
        values = values_in(state)
        gain = 1 if moves[0] == "bank" else int(Term(moves[1]).args[0]) - 4
        return facts_for(points=values["points"] + gain, round=values["round"] + 1)

    def is_terminal(self, state):
        return "(round 2)" in state

    def goals(self, state):
        return [10 * values_in(state)["points"], 0]

    def goal_range(self, role):
        return (0, 0) if role else (-60, 40)


class HighOrLow(SerialEngine):
    """Chance hides a number from 1 to 3. A guesser has two guesses, and hears how each compares. The last counts."""

    def __init__(self):
        traits = GameTraits(roles("guesser", CHANCE), has_hidden_information=True)
        super().__init__(traits, facts_for(secret=0, guess=0, step=0))

    def legal(self, state):
        numbers = sorted_terms("123")
        return (WAIT, numbers) if "(step 0)" in state else (numbers, WAIT)

    def advance(self, state, moves):
        values = values_in(state)
        if values["step"]:
            values["guess"] = int(moves[0])
        else:
            values["secret"] = int(moves[1])
        values["step"] += 1
        return facts_for(**values)

    def percepts(self, state, moves, role):
        if role or "(step 0)" in state:
            return ()
        miss = int(moves[0]) - values_in(state)["secret"]
        return sorted_terms(["right" if miss == 0 else "high" if miss > 0 else "low"])

    def is_terminal(self, state):
        return "(step 3)" in state

    def goals(self, state):
        values = values_in(state)
        return [100 if self.is_terminal(state) and values["guess"] == values["secret"] else 0, 0]

    def goal_range(self, role):
        return (0, 0) if role else (0, 100)


PLAIN_GAMES = {
    "nim": lambda: Game("nim", Nim(a=1, b=3, c=4)),
    "jugs": lambda: Game("jugs", Jugs()),
    "gamble": lambda: Game("gamble", Gamble()),
    "high_or_low": lambda: Game("high_or_low", HighOrLow()),
}
