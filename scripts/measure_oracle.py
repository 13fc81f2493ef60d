"""How often players keep the perfect result of 7 by 6 Connect Four, on the same positions. Needs: pip install bitbully

    python scripts/measure_oracle.py CORPUS/connect4.kif HOST:PORT...

Each player is served, and is led through the same games, whatever it replies. Their moves are perfect half the time,
and otherwise random. A position counts if some move there throws a win or a draw away.
"""

import argparse
import importlib
import random
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import stats

from ggp.gdl.library import find_source
from ggp.gdl.rulesheet import Rulesheet
from ggp.hosting.spec import Address
from ggp.protocol.client import exchange

Position = tuple[set[int], int]
"""The columns that keep the result, or none if all do; and the column that is played."""


def random_game(rng: random.Random) -> Iterator[Position]:
    bitbully = importlib.import_module("bitbully")
    solver, columns = bitbully.BitBully(), list[int]()
    while not (board := bitbully.Board(columns)).is_game_over():
        results = {column: np.sign(score) for column, score in solver.score_all_moves(board).items()}
        best = sorted(column for column, result in results.items() if result == max(results.values()))
        columns.append(rng.choice(best if rng.random() < 0.5 else sorted(results)))
        yield set(best) if len(best) < len(results) else set(), columns[-1]


def verdicts(address: Address, sheet: Rulesheet, game: list[Position], seat: int, start_clock: int) -> Iterator[bool]:
    def send(message: str) -> str:
        return exchange(address, message, time.monotonic() + 60).lower()

    send(f"(START oracle {sheet.roles[seat]} ({' '.join(sheet.kif.split())}) {start_clock} 1)")
    last = "NIL"
    for ply, (best, column) in enumerate(game):
        reply = send(f"(PLAY oracle {last})")
        if best and ply % 2 == seat:
            yield reply in {f"(drop {own + 1})" for own in best}
        last = f"(noop (drop {column + 1}))" if ply % 2 else f"((drop {column + 1}) noop)"
    send("(ABORT oracle)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rules", type=Path)
    parser.add_argument("players", nargs="+", metavar="HOST:PORT")
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--startclock", type=int, default=2)
    options = parser.parse_args()
    sheet, rng = Rulesheet.read(find_source(options.rules)), random.Random(1)
    games = [list(random_game(rng)) for _ in range(options.games)]
    for player in options.players:
        host, _, port = player.rpartition(":")
        kept = [
            verdict
            for number, game in enumerate(games)
            for verdict in verdicts(Address(host, int(port)), sheet, game, number % 2, options.startclock)
        ]
        low, high = stats.binomtest(sum(kept), len(kept)).proportion_ci()
        print(f"{player}: {sum(kept)} of {len(kept)}, {np.mean(kept):.1%} ({low:.1%} to {high:.1%})", flush=True)


if __name__ == "__main__":
    main()
