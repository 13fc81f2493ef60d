"""The arguments of `ggp`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from ggp.cli import analysing, authoring, checking, measuring, players, solving, training
from ggp.cli.shell import DONE, GAME_HELP, MOVES_HELP, Arguments, Shell, number, print_json, show_log
from ggp.library import bundled_games, bundled_levels, bundled_video_games, bundled_video_levels
from ggp.reasoner.loading import ENGINES
from ggp.runtime.quotas import default_megabytes
from ggp.search.options import MAX_THREADS
from ggp.search.puzzles.options import PARTS


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    shell = Shell("ggp", "A general game player, and tools for the rules of games.")
    _add_player_commands(shell)
    _add_authoring_commands(shell)
    _add_measuring_commands(shell)
    _add_thinking_commands(shell)
    return shell.run(argv)


def _add_player_commands(shell: Shell) -> None:
    serve = shell.add("serve", _serve, "answer a game master over HTTP", reports=False)
    serve.add_argument("--player", default="auto", help="a name such as mcts:c=30, or FILE.py:Class (default: auto)")
    serve.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: 127.0.0.1)")
    serve.add_argument("--port", type=number(int, 0, 65535), default=9147, help="0 takes a free one (default: 9147)")
    serve.add_argument("--name", help="the name to give a game master")
    serve.add_argument("--margin", type=_margin, metavar="SECONDS", help="reply this long before a clock ends (0.5)")
    serve.add_argument("--no-ponder", action="store_true", help="do not think between messages")
    serve.add_argument("--out", type=Path, metavar="DIR", help="save a record of each match here")
    serve.add_argument(
        "--learn", type=number(float, 0), metavar="SECONDS", help="after a match, train its model for up to this long"
    )
    serve.add_argument(
        "--allow-origin", action="append", default=[], metavar="URL", help="let web pages from here drive the player"
    )
    serve.add_argument("--bridge", type=Path, metavar="FILE", help="write the page that joins Stanford's manager to it")

    shell.add("games", _games, "list the bundled games")

    listing = shell.add("players", players.list_players, "list the players and their options")
    listing.add_argument("names", nargs="*", metavar="PLAYER", help="only these; FILE.py:Class is one too")


def _add_authoring_commands(shell: Shell) -> None:
    check = shell.add("check", checking.check_rules, "find the faults of a rulesheet or a video game")
    _add_game(check)
    check.add_argument("--strict", action="store_true", help="count every warning as an error")
    check.add_argument("--seconds", type=number(float, 0), default=2, help="time for random play (default: 2)")

    show = shell.add("show", authoring.show_state, "print a state: its facts, legal moves and goals")
    show.add_argument("game", metavar="GAME", help=GAME_HELP)
    show.add_argument("--after", default="", metavar="MOVES", help=MOVES_HELP)

    explain = shell.add("explain", authoring.explain_sentence, "say why a sentence holds, or why not")
    explain.add_argument("game", metavar="GAME", help=GAME_HELP)
    explain.add_argument("sentence", metavar="SENTENCE", help="such as terminal, or '(legal white ?move)'")
    explain.add_argument("--after", default="", metavar="MOVES", help=MOVES_HELP)
    explain.add_argument("--does", metavar="MOVE", help="the joint move made in that state, for next and sees")
    explain.add_argument("--depth", type=number(int, 1, 200), help="levels of rules (default: as many as fit)")

    convert = shell.add("convert", authoring.convert_rules, "write any rulesheet as standard KIF", reports=False)
    convert.add_argument("game", metavar="GAME", help=GAME_HELP)
    convert.add_argument("--out", type=Path, metavar="FILE", help="(default: standard output)")


def _add_measuring_commands(shell: Shell) -> None:
    perft = shell.add("perft", measuring.count_paths, "count the paths of joint moves of each length")
    _add_game(perft)
    perft.add_argument("depth", type=number(int, 0, 10_000), metavar="DEPTH")

    bench = shell.add("bench", measuring.bench, "time random playouts from the initial state")
    _add_game(bench)
    bench.add_argument("--seconds", type=number(float, 0), default=3, help="(default: 3)")
    bench.add_argument("--threads", type=number(int, 1, MAX_THREADS), default=1, help="(default: 1)")
    bench.add_argument("--player", help="also time this player's search")


def _add_thinking_commands(shell: Shell) -> None:
    solve = shell.add("solve", solving.solve_game, "find the best line of a puzzle, or the value of a game")
    _add_game(solve)
    solve.add_argument("--after", default="", metavar="MOVES", help=MOVES_HELP)
    solve.add_argument("--each-move", action="store_true", help="after a proof, go on for the value of every move")
    solve.add_argument("--seconds", type=number(float, 0), default=30, help="for the whole command (default: 30)")
    solve.add_argument(
        "--memory",
        type=number(int, 1),
        default=default_megabytes(),
        metavar="MB",
        help="for the search (default: %(default)s)",
    )
    solve.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="of the puzzle search (default: all)")
    solve.add_argument("--seed", type=number(int, 0), default=0, help="(default: 0)")

    analyse = shell.add("analyse", analysing.analyse_position, "value each move of a position, or of a match")
    _add_game(analyse, f"{GAME_HELP}; or a match record, RECORD.json")
    analyse.add_argument("--after", default="", metavar="MOVES", help=MOVES_HELP)
    analyse.add_argument(
        "--seconds", type=number(float, 0), help="(default: 3; in a match, 0.25 a step or 0.02 a tick)"
    )
    analyse.add_argument("--iterations", type=number(int, 1), help="a budget, in place of the time")
    analyse.add_argument("--models", type=Path, metavar="DIR", help="search with the game's model from ggp train")
    analyse.add_argument("--seed", type=number(int, 0), default=0, help="(default: 0)")

    train = shell.add("train", training.train_game, "learn a game by self-play")
    train.add_argument("game", metavar="GAME", help=GAME_HELP)
    train.add_argument("--models", type=Path, required=True, metavar="DIR", help="a model that is here learns more")
    train.add_argument("--seconds", type=number(float, 0), help="of training in this run (default: 60)")
    train.add_argument("--games", type=number(int, 1), help="a budget of games, in place of the time")
    train.add_argument("--threads", type=number(int, 1, MAX_THREADS), help="(default: all cores, or one on a budget)")
    train.add_argument("--seed", type=number(int, 0), help="with --games, training then repeats exactly")
    train.add_argument("--samples", type=Path, metavar="FILE.npz", help="save this run's states, values and policies")
    train.add_argument("--scheduler", metavar="ADDRESS", help="have the workers of a Dask cluster do the self-play")


def _add_game(parser: argparse.ArgumentParser, meaning: str = GAME_HELP) -> None:
    parser.add_argument("game", metavar="GAME", help=meaning)
    parser.add_argument("--engine", choices=ENGINES, default="auto", help="(default: auto)")


def _margin(text: str) -> float:
    """The argument type of `--margin`: a time that, unlike the others, may be 0."""
    return 0.0 if text and not text.strip("0.") else number(float, 0)(text)


def _serve(arguments: Arguments) -> int:
    from ggp.protocol.server import serve  # The other commands need not wait for aiohttp.

    show_log(with_times=True)
    serve(
        arguments.player,
        host=arguments.host,
        port=arguments.port,
        name=arguments.name,
        margin=arguments.margin,
        ponders=not arguments.no_ponder,
        out=arguments.out,
        learning_seconds=arguments.learn,
        origins=arguments.allow_origin,
        bridge=arguments.bridge,
    )
    return DONE


def _games(arguments: Arguments) -> int:
    games = bundled_games() | bundled_video_games()
    if arguments.json:
        print_json({"games": list(games), "levels": [*bundled_levels(), *bundled_video_levels()]})
    else:
        for name, path in games.items():
            summary = path.read_text(encoding="utf-8").partition("\n")[0].lstrip(";# ")
            print(f"{name:{max(map(len, games))}}  {summary}")
    return DONE
