"""The arguments of `gamemaster`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from gamemaster.cli.matches import play_match
from gamemaster.cli.rehearsing import rehearse_player
from gamemaster.cli.tournaments import play_tournament, report_on, sprt_settings
from ggp.internal import DONE, GAME_HELP, Arguments, Shell, number

_PLAYER_HELP = "NAME[:key=value,...], HOST:PORT or FILE.py:Class, with LABEL= in front to name it"
_SPRT_HELP = "stop once it is clear whether the first of two players is stronger (default: 0,50,0.05,0.05)"


def main(argv: Sequence[str] | None = None) -> int:
    shell = Shell("gamemaster", "Referees matches between general game players.")

    match = shell.add("match", play_match, "play one match")
    match.add_argument("game", metavar="GAME", help=GAME_HELP)
    match.add_argument("players", nargs="+", metavar="PLAYER", help=f"one for each role: {_PLAYER_HELP}")
    _add_match_options(match)
    match.add_argument("--out", type=Path, metavar="DIR", help="save the record here")
    match.add_argument("--no-board", action="store_true", help="print the moves alone")
    match.set_defaults(startclock=10, playclock=5)

    tournament = shell.add("tournament", play_tournament, "play many matches; the same command resumes")
    tournament.add_argument("file", nargs="?", type=Path, metavar="FILE.toml", help="settings; options override them")
    tournament.add_argument("--games", nargs="+", metavar="GAME", help=GAME_HELP)
    tournament.add_argument("--players", nargs="+", metavar="PLAYER", help=_PLAYER_HELP)
    tournament.add_argument(
        "--rounds", type=number(int, 1), metavar="N", help="in each, all pairings play all games from each seat"
    )
    tournament.add_argument("--out", type=Path, metavar="DIR", help="the folder for the records and the report")
    _add_match_options(tournament)
    tournament.add_argument(
        "--gauntlet", action="store_true", default=None, help="only the pairings with the first player"
    )
    tournament.add_argument(
        "--sprt", nargs="?", const=True, type=sprt_settings, metavar="ELO0,ELO1[,ALPHA,BETA]", help=_SPRT_HELP
    )
    tournament.add_argument(
        "--workers", type=number(int, 1), metavar="N", help="matches at once (default: as the cores allow)"
    )
    tournament.add_argument("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")

    report = shell.add("report", report_on, "print tables, and write a page with plots and CSV files")
    report.add_argument("folder", type=Path, metavar="DIR", help="a tournament, or any folder of match records")
    report.add_argument("--out", type=Path, metavar="DIR", help="write the files here, and not into that folder")

    web = shell.add("web", _web, "watch, replay and play in a browser", reports=False)
    web.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="records to list; new matches are saved here")
    web.add_argument("--port", type=number(int, 0, 65535), default=8147, help="0 takes a free one (default: 8147)")
    web.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: 127.0.0.1)")
    web.add_argument("--open", action="store_true", help="open the page in the default browser")

    rehearse = shell.add("rehearse", rehearse_player, "test any player before a tournament")
    rehearse.add_argument("address", metavar="HOST:PORT")
    rehearse.add_argument("--startclock", type=number(int, 1, 600), default=2, metavar="SECONDS", help="(default: 2)")
    rehearse.add_argument("--playclock", type=number(int, 1, 600), default=1, metavar="SECONDS", help="(default: 1)")
    rehearse.add_argument("--strict", action="store_true", help="fail on advice too, such as a missed win")
    return shell.run(argv)


def _add_match_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--startclock", type=number(float, 0), metavar="SECONDS", help="(default: 10)")
    parser.add_argument("--playclock", type=number(float, 0), metavar="SECONDS", help="(default: 5)")
    parser.add_argument("--seed", type=int, metavar="N", help="for every random choice")
    parser.add_argument("--scramble", action="store_true", default=None, help="give the players disguised rules")


def _web(arguments: Arguments) -> int:
    from gamemaster.web.server import serve  # The other commands need not wait for it.

    serve(arguments.folder, host=arguments.host, port=arguments.port, opens_browser=arguments.open)
    return DONE
