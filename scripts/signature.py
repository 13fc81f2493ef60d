"""The bench signature: one number from seeded searches, which a change that leaves play alone must not change.

    python scripts/signature.py        # with a line for each case, to tell where a difference lies

It covers every player, both ways to learn, `solve` and `analyse`. Every search has a budget, so no clock matters.
"""

import json
import tempfile
import zlib
from collections.abc import Iterator

import gamemaster
import ggp

# Its counter nests without bound, so it has no circuit. Take one to three stones; whoever takes the last wins.
_NIM = """
(role left) (role right) (rival left right) (rival right left) (init (turn left)) (init (moves 0)) (init (stones 9))
(succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6) (succ 6 7) (succ 7 8) (succ 8 9)
(<= (less 1 ?a ?b) (succ ?b ?a)) (<= (less 2 ?a ?c) (succ ?b ?a) (succ ?c ?b))
(<= (less 3 ?a ?c) (succ ?b ?a) (less 2 ?b ?c))
(<= (legal ?r (take ?n)) (true (turn ?r)) (true (stones ?a)) (less ?n ?a ?b))
(<= (legal ?r wait) (rival ?r ?other) (true (turn ?other)))
(<= (next (stones ?b)) (does ?r (take ?n)) (true (stones ?a)) (less ?n ?a ?b))
(<= (next (turn ?other)) (true (turn ?r)) (rival ?r ?other)) (<= (next (moves (s ?n))) (true (moves ?n)))
(<= terminal (true (stones 0)))
(<= (goal ?r 0) (true (turn ?r))) (<= (goal ?r 100) (rival ?r ?other) (true (turn ?other)))
"""
_ON_THE_PROVER = {
    "nim": _NIM,
    "blind_nim": _NIM
    + "(<= (sees ?r (may ?n)) (role ?r) (does ?p (take ?t))"
    + " (true (stones ?a)) (less ?t ?a ?b) (less ?n ?b ?c))",
    "lone_nim": _NIM.replace("(role right)", "").replace("(rival left right) (rival right left)", "")
    + "(next (turn left)) (<= (goal left 60) (true (moves (s (s (s (s 0)))))))",
}

MATCHES = [
    ("connect_four", "mcts:iterations=3000", "auto:iterations=20000,value=false"),
    ("connect_four", "minimax:depth=4", "bandit:iterations=500"),
    ("breakthrough", "auto:iterations=1000,value=false,rave=300,mast=0.25", "mcts:iterations=600,threads=2"),
    ("checkers", "minimax:depth=5", "legal"),
    ("dodgem", "minimax:depth=5,eval=dodgem", "minimax:iterations=2000,ordering=false"),
    ("tic_tac_trio", "minimax:depth=3", "auto:iterations=500", "mcts:iterations=200,terminal_interval=true"),
    ("goofspiel", "auto:iterations=2000", "minimax:depth=2"),
    ("peg", "auto:iterations=3000"),
    ("snake", "mcts:iterations=500"),
    ("blocks_world", "ehc:iterations=500"),
    ("zelda", "enhic:iterations=200"),
    ("frogs", "genetic:iterations=128"),
    ("kuhn_poker", "auto:iterations=1000", "minimax:depth=3"),
    ("krieg_tic_tac_toe", "mcts:iterations=1000", "lookahead"),
    ("nim", "minimax:depth=3", "auto:iterations=60"),
    ("nim", "enhic:iterations=30", "mcts:iterations=60"),
    ("blind_nim", "mcts:iterations=60", "random"),
    ("lone_nim", "auto:iterations=40"),
    ("dodgem", "auto:iterations=600,value=true", "random"),
    ("connect_four", "learner:iterations=40,method=learnt", "learner:iterations=100,method=blend"),
    ("frogs", "auto:iterations=200"),
    ("pig", "auto:iterations=300", "mcts:iterations=100"),
]
SOLUTIONS = ["tic_tac_toe", "kuhn_poker", "blocks_world", "nim"]
ANALYSES = ["connect_four", "goofspiel", "tic_tac_trio"]


def _game(name: str) -> ggp.Game:
    return ggp.loads(_ON_THE_PROVER[name], "prover") if name in _ON_THE_PROVER else ggp.load(name)


def _matches() -> Iterator[tuple[str, object]]:
    for name, *players in MATCHES:
        record = gamemaster.match(_game(name), players, seed=1)
        assert record.completed and not record.errors, record.errors
        yield f"{name}: {' '.join(players)}", [record.moves, record.values, record.iterations]


def _solutions() -> Iterator[tuple[str, object]]:
    for name in SOLUTIONS:
        solution = ggp.solve(_game(name))
        yield f"{name}: solve", [solution.is_exact, [round(value, 1) for value in solution.values or ()]]


def _analyses() -> Iterator[tuple[str, object]]:
    for name in ANALYSES:
        analysis = ggp.analyse(_game(name), iterations=5000, seed=1)
        yield f"{name}: analyse", [(choice.move, choice.value, choice.visits) for choice in analysis.choices]


def _training() -> Iterator[tuple[str, object]]:
    with tempfile.TemporaryDirectory() as folder:
        training = ggp.train("tic_tac_toe", folder, games=500, seed=1)
    yield "tic_tac_toe: train", [training.games, [point.against_random for point in training.curve]]


def case_signatures() -> Iterator[tuple[str, int]]:
    """Each case, with a checksum of what its searches played and reported."""
    for cases in (_matches, _solutions, _analyses, _training):
        for case, outcome in cases():
            yield case, zlib.crc32(json.dumps(outcome).encode())


def main() -> None:
    total = 0
    for case, signature in case_signatures():
        print(f"{signature:10}  {case}", flush=True)
        total = zlib.crc32(str(signature).encode(), total)
    print(f"Signature: {total}")


if __name__ == "__main__":
    main()
