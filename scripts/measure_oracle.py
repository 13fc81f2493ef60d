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

from ggp.core.game import JointMove
from ggp.core.terms import Term
from ggp.gdl.rulesheet import Rulesheet
from ggp.hosting.spec import Address, parse_player
from ggp.library import find_source
from ggp.protocol.client import exchange
from ggp.protocol.remote import MasterMessages

Position = tuple[set[int], int]
"""The columns that keep the result, or none if all do; and the column that is played."""


def random_game(rng: random.Random) -> Iterator[Position]:
    bitbully = importlib.import_module("bitbully")
    solver = bitbully.BitBully()
    columns = list[int]()
    while not (board := bitbully.Board(columns)).is_game_over():
        results = {column: np.sign(score) for column, score in solver.score_all_moves(board).items()}
        best = sorted(column for column, result in results.items() if result == max(results.values()))
        columns.append(rng.choice(best if rng.random() < 0.5 else sorted(results)))
        yield set(best) if len(best) < len(results) else set(), columns[-1]


def verdicts(address: Address, sheet: Rulesheet, game: list[Position], seat: int, start_clock: int) -> Iterator[bool]:
    def send(message: str) -> str:
        return exchange(address, message, time.perf_counter() + 60)

    phrases = MasterMessages(sheet, "oracle")
    history = list[JointMove]()
    send(phrases.start(sheet.roles[seat], start_clock, 1))
    for ply, (best, column) in enumerate(game):
        reply = phrases.read_move(send(phrases.play(history)))
        if best and ply % 2 == seat:
            yield reply in {f"(drop {own + 1})" for own in best}
        drop = Term(f"(drop {column + 1})")
        noop = Term("noop")
        history.append((noop, drop) if ply % 2 else (drop, noop))
    send(phrases.abort())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rules", type=Path)
    parser.add_argument("players", nargs="+", metavar="HOST:PORT")
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--startclock", type=int, default=2)
    options = parser.parse_args()
    sheet = Rulesheet.read(find_source(options.rules))
    rng = random.Random(1)
    games = [list(random_game(rng)) for _ in range(options.games)]
    for player in options.players:
        address = parse_player(player).source
        if not isinstance(address, Address):
            parser.error(f"{player} is no HOST:PORT")
        kept = [
            verdict
            for number, game in enumerate(games)
            for verdict in verdicts(address, sheet, game, number % 2, options.startclock)
        ]
        low, high = stats.binomtest(sum(kept), len(kept)).proportion_ci()
        print(f"{player}: {sum(kept)} of {len(kept)}, {np.mean(kept):.1%} ({low:.1%} to {high:.1%})", flush=True)


if __name__ == "__main__":
    main()
