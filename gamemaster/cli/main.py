"""The arguments of `gamemaster`."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from gamemaster.cli.matches import play_match
from gamemaster.cli.playtesting import playtest_games
from gamemaster.cli.rehearsing import rehearse_player
from gamemaster.cli.tournaments import (
    option_values,
    play_sweep,
    play_tournament,
    publish_site,
    report_on,
    sprt_settings,
)
from gamemaster.playtests.api import USUAL_SECONDS
from gamemaster.tournaments.formats.competition import FORMATS
from ggp.cli.shell import DONE, GAME_HELP, MOVES_HELP, Arguments, Shell, number

_OPENINGS_HELP = "begin each block with N random joint moves, or with a line of a file"
_PLAYER_HELP = "NAME[:key=value,...], HOST:PORT or FILE.py:Class, with LABEL= in front to name it"
_SPRT_HELP = "stop once it is clear whether the first of two players is stronger (default: 0,50,0.05,0.05)"


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    shell = Shell("gamemaster", "Referees matches between general game players.")

    match = shell.add("match", play_match, "play one match")
    match.add_argument("game", metavar="GAME", help=GAME_HELP)
    match.add_argument("players", nargs="+", metavar="PLAYER", help=f"one for each role: {_PLAYER_HELP}")
    _add_match_options(match)
    match.add_argument("--out", type=Path, metavar="DIR", help="save the record here")
    match.add_argument("--after", default="", metavar="MOVES", help=MOVES_HELP)
    match.add_argument("--no-board", action="store_true", help="print the moves alone")

    tournament = shell.add(
        "tournament", play_tournament, "play many matches; the same command resumes, and with more it grows"
    )
    tournament.add_argument("file", nargs="?", type=Path, metavar="FILE.toml", help="settings; options override them")
    tournament.add_argument("--players", nargs="+", metavar="PLAYER", help=f"{_PLAYER_HELP}; or a folder of entries")
    _add_tournament_options(tournament, required=False)
    tournament.add_argument(
        "--gauntlet", action="store_true", default=None, help="only the pairings with the first player"
    )
    tournament.add_argument(
        "--sprt", nargs="?", const=True, type=sprt_settings, metavar="ELO0,ELO1[,ALPHA,BETA]", help=_SPRT_HELP
    )
    _add_competition_options(tournament)

    sweep = shell.add("sweep", play_sweep, "try values of a player's options against fixed opponents")
    sweep.add_argument("--player", required=True, metavar="PLAYER", help="NAME[:key=value,...] or FILE.py:Class")
    sweep.add_argument(
        "--vary",
        required=True,
        nargs="+",
        action="extend",
        type=option_values,
        metavar="KEY=A,B,...",
        help="an option and its values; several make a grid",
    )
    sweep.add_argument("--opponents", required=True, nargs="+", metavar="PLAYER", help=_PLAYER_HELP)
    _add_tournament_options(sweep, required=True)

    report = shell.add("report", report_on, "print tables, and write a page, plots and CSV files")
    report.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="tournaments, or any folders of records")
    report.add_argument("--out", type=Path, metavar="DIR", help="write the files here (default: into a single DIR)")

    publish = shell.add("publish", publish_site, "write a tournament as pages for any web host", reports=False)
    publish.add_argument("folder", type=Path, metavar="DIR", help="a tournament, or any folder of records")
    publish.add_argument("--out", type=Path, required=True, metavar="SITE", help="the folder for the pages")
    publish.add_argument("--logs", action="store_true", help="also publish the players' logs and tracebacks")
    publish.add_argument("--sources", action="store_true", help="also publish the players' files")

    playtest = shell.add("playtest", playtest_games, "report on a game's balance, length and depth of skill")
    playtest.add_argument("games", nargs="+", metavar="GAME", help=f"{GAME_HELP}; several are compared")
    playtest.add_argument("--seconds", type=number(float, 0), default=USUAL_SECONDS, help="for all (default: 60)")
    playtest.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="write the page here (default: .)")
    playtest.add_argument("--seed", type=int, metavar="N", help="for every random choice")

    web = shell.add("web", _web, "watch, replay and play in a browser", reports=False)
    web.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="records to list; new matches are saved here")
    web.add_argument("--port", type=number(int, 0, 65535), default=8147, help="0 takes a free one (default: 8147)")
    web.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: 127.0.0.1)")
    web.add_argument("--open", action="store_true", help="open the page in the default browser")
    web.add_argument(
        "--models", type=Path, metavar="DIR", help="from ggp train: they become opponents, and give the hints"
    )

    rehearse = shell.add("rehearse", rehearse_player, "test any player before a tournament")
    rehearse.add_argument("address", metavar="HOST:PORT")
    rehearse.add_argument("--startclock", type=number(int, 1, 600), default=2, metavar="SECONDS", help="(default: 2)")
    rehearse.add_argument("--playclock", type=number(int, 1, 600), default=1, metavar="SECONDS", help="(default: 1)")
    rehearse.add_argument("--strict", action="store_true", help="fail on advice too, such as a missed win")
    return shell.run(argv)


def _add_tournament_options(parser: argparse.ArgumentParser, required: bool) -> None:
    add = parser.add_argument
    count = number(int, 1)
    add("--games", required=required, nargs="+", metavar="GAME", help=GAME_HELP)
    add("--rounds", required=required, type=count, metavar="N", help="in each, all pairings play from each seat")
    add("--out", required=required, type=Path, metavar="DIR", help="the folder for the records and the report")
    _add_match_options(parser)
    add("--openings", type=_number_or_file, metavar="N|FILE", help=_OPENINGS_HELP)
    add("--accept-changes", action="store_true", help="go on although a player has changed, and mix its results")
    add("--workers", type=count, metavar="N", help="matches at once (default: as the cores allow)")
    add("--memory", type=count, metavar="MB", help="for each player's file (default: half of the machine's)")
    add("--threads", type=count, metavar="N", help="for each player's file (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")


def _add_competition_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    count = number(int, 1)
    add("--format", choices=FORMATS, help="who meets whom (default: round-robin)")
    add("--seeding", type=Path, metavar="DIR", help="seed the players by this earlier tournament (default: by lot)")
    add("--top", type=number(int, 2), metavar="N", help="take only the best N of the seeding")
    add("--forfeit-after", type=count, metavar="N", help="a player's Nth error loses it the match")
    add("--forfeit-missing", action="store_true", default=None, help="a player that cannot be created loses")
    add("--withdraw", nargs="+", action="extend", metavar="NAME", help="take a player out")
    add(
        "--replace", nargs="+", action="extend", default=[], metavar="NAME", help="play its matches again, as it is now"
    )


def _number_or_file(text: str) -> int | Path:
    return int(text) if re.fullmatch("-?[0-9]{1,18}", text) else Path(text)


def _add_match_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--startclock", type=number(float, 0), metavar="SECONDS", help="(default: 10, or 1 in a video game)"
    )
    parser.add_argument(
        "--playclock", type=number(float, 0), metavar="SECONDS", help="(default: 5, or 0.04 in a video game)"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="for every random choice")
    parser.add_argument("--debug", action="store_true", help="run your player here, never late, up to its first error")
    parser.add_argument("--scramble", action="store_true", default=None, help="give the players disguised rules")


def _web(arguments: Arguments) -> int:
    from gamemaster.web.server import serve  # The other commands need not wait for it.

    serve(
        arguments.folder,
        host=arguments.host,
        port=arguments.port,
        opens_browser=arguments.open,
        models=arguments.models,
    )
    return DONE
