"""Small games with hidden information, and a player that notes what it is told."""

import json
from pathlib import Path

import ggp

# A bomb has four wires, and one of them is safe to cut. Asking which costs 10. A search that takes a guessed state for
# the truth sees no need to ask, and scores 25 where 90 is sure.
BOMB = """
(role agent) (role random) (wire 1) (wire 2) (wire 3) (wire 4) (init (step 1))
(<= (legal random (arm ?w)) (true (step 1)) (wire ?w))
(<= (legal random idle) (not (true (step 1))))
(<= (legal agent idle) (not (true (step 3))))
(<= (legal agent ask) (true (step 2)))
(<= (legal agent (cut ?w)) (true (step 3)) (wire ?w))
(<= (next (step 2)) (true (step 1))) (<= (next (step 3)) (true (step 2))) (<= (next over) (true (step 3)))
(<= (next (safe ?w)) (does random (arm ?w))) (<= (next (safe ?w)) (true (safe ?w)))
(<= (next asked) (does agent ask)) (<= (next asked) (true asked))
(<= (next saved) (does agent (cut ?w)) (true (safe ?w)))
(<= (sees agent (hint ?w)) (does agent ask) (true (safe ?w)))
(<= terminal (true over))
(<= (goal agent 100) (true saved) (not (true asked)))
(<= (goal agent 90) (true saved) (true asked))
(<= (goal agent 0) (not (true saved)))
"""

# Chance sets three dials of 12 positions unseen. Then they are shown, and the only legal move is to repeat them.
DIALS = (
    " ".join(f"(position {number})" for number in range(12))
    + """
(role reader) (role random) (init (step 1)) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6)
(<= setting (not (true (step 4))) (not (true (step 5))))
(<= (legal random (set ?p)) setting (position ?p)) (<= (legal random idle) (not setting))
(<= (legal reader idle) (not (true (step 5))))
(<= (legal reader (say ?a ?b ?c)) (true (step 5)) (true (dial 1 ?a)) (true (dial 2 ?b)) (true (dial 3 ?c)))
(<= (next (step ?n)) (true (step ?m)) (succ ?m ?n))
(<= (next (dial ?n ?p)) (true (step ?n)) (does random (set ?p))) (<= (next (dial ?n ?p)) (true (dial ?n ?p)))
(<= (sees reader (dial ?n ?p)) (true (step 4)) (true (dial ?n ?p)))
(<= terminal (true (step 6))) (goal reader 100)
"""
)


class Witness(ggp.Player):
    """Plays its last legal move, and writes down each turn."""

    def __init__(self, path: str):
        self.path = Path(path)

    def choose(self, turn):
        told = {"state": turn.state and turn.game.facts(turn.state), "history": turn.history, "legal": turn.legal}
        told |= {"percepts": turn.percepts, "all_percepts": turn.all_percepts}
        told["possible"] = sorted({turn.game.facts(state) for state in turn.draw_states(50)})
        with self.path.open("a", encoding="utf-8") as notes:
            print(json.dumps(told), file=notes)
        return turn.legal[-1]


def read_notes(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
