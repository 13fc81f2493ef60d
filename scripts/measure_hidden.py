"""The strength of the players in games with hidden information, with 95% intervals.

python scripts/measure_hidden.py [GAME...] [--players PLAYER...] [--matches 300] [--playclock SECONDS]

Each player meets `random` from every seat, or plays alone. The default players have budgets, so the figures do not
depend on the machine or its load.
"""

import argparse
import math
import tempfile
import warnings

import gamemaster
import ggp
from gamemaster.matches.fixture import read_game

GAMES = ["monty_hall", "krieg_tic_tac_toe", "kuhn_poker"]
PLAYERS = ["auto:iterations=2000,batch=100", "bandit:iterations=2000,batch=100", "minimax:iterations=2000"]


def measure(game: str, player: str, arguments: argparse.Namespace) -> str:
    seats = len(read_game(game).seats)
    players = [("player", player), ("opponent", "random")][:seats]
    with tempfile.TemporaryDirectory() as out:
        rounds = math.ceil(arguments.matches / seats)
        report = gamemaster.tournament(
            [game],
            players,
            rounds,
            out,
            startclock=1,
            playclock=arguments.playclock,
            seed=arguments.seed,
            workers=arguments.workers,
        )
    row = next(row for row in report.standings if row.player == "player")
    errors = sum(row.errors for row in report.standings)
    return f"{row.mean_goal:.1f} ({row.low:.1f} to {row.high:.1f})" + f", {errors} errors" * bool(errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", default=GAMES, metavar="GAME")
    parser.add_argument("--players", nargs="+", default=PLAYERS, metavar="PLAYER")
    parser.add_argument("--matches", type=int, default=300)
    parser.add_argument("--playclock", type=float, default=1, help="for players that have no budget")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ggp.RuleWarning)
    print(f"| Game | {' | '.join(f'`{x}`' for x in arguments.players)} |\n|---|{'--:|' * len(arguments.players)}")
    for game in arguments.games:
        cells = [measure(game, player, arguments) for player in arguments.players]
        print(f"| {read_game(game).name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
