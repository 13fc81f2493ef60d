"""The bench signature: one number from seeded searches, which a change that leaves play alone must not change.

    python scripts/signature.py        # with a line for each case, to tell where a difference lies

It uses the public interface alone, so it runs on any version. Every search has a budget, and no clock matters.
The learnt value of `auto` is left out, since its last digits follow the machine's BLAS.
"""

import json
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

CASES = [
    ("connect_four", "mcts:iterations=3000", "auto:iterations=20000,value=false"),
    ("connect_four", "minimax:depth=4", "bandit:iterations=500"),
    ("breakthrough", "auto:iterations=1000,value=false,rave=300,mast=0.25", "mcts:iterations=600,threads=2"),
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
]


def case_signatures() -> Iterator[tuple[str, int]]:
    """For each case, a checksum of its moves and of what each search reported of them."""
    for name, *players in CASES:
        game = ggp.loads(_ON_THE_PROVER[name], "prover") if name in _ON_THE_PROVER else name
        record = gamemaster.match(game, players, seed=1)
        assert record.completed and not record.errors, record.errors
        play = json.dumps([record.moves, record.values, record.iterations])
        yield f"{name}: {' '.join(players)}", zlib.crc32(play.encode())


def main() -> None:
    total = 0
    for case, signature in case_signatures():
        print(f"{signature:10}  {case}", flush=True)
        total = zlib.crc32(str(signature).encode(), total)
    print(f"Signature: {total}")


if __name__ == "__main__":
    main()
