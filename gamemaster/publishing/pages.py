"""The front page of a site, and the page of each player. They need no script."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from gamemaster.reports import tables
from gamemaster.reports.page import METHOD, document, opening_parts
from gamemaster.reports.report import Report
from gamemaster.reports.results import Result, outcome_of
from gamemaster.reports.tables import TextTable
from ggp.records.files import distinct_name_for
from ggp.records.record import MatchError
from ggp.wording import printable

INDEX = "index.html"
REPLAY = "replay.html"
PLAYERS = "players"

_MOST_CROSSED_PLAYERS = 40  # The table grows with the square of their number.
_OUTCOMES = {1.0: "won", 0.5: "drawn", 0.0: "lost"}


class Appearance(NamedTuple):
    """A player's part in one match, as it is published."""

    match: int
    """The number of its replay."""
    result: Result
    errors: Sequence[MatchError]
    logs: Sequence[str]
    """Their files in the site."""


def page_of(player: str) -> str:
    """The file of a player's page in the site."""
    return f"{PLAYERS}/{distinct_name_for(player)}.html"


def front_page(title: str, report: Report, players: Sequence[str]) -> bytes:
    """The verdict, the bracket and the standings, from which links lead to the players."""
    parts = opening_parts(report)
    if report.standings:
        links = {(row, 0): page_of(standing.player) for row, standing in enumerate(report.standings)}
        parts += [
            tables.as_html(tables.standings_table(report.standings), links=links),
            f'<p class="aside">{METHOD}</p>',
        ]
        if report.cross and len(report.standings) <= _MOST_CROSSED_PLAYERS:
            parts.append(tables.as_html(tables.cross_table(report.cross, report.standings), links=links))
        if len({row.game for row in report.by_game}) > 1:
            parts.append(tables.as_html(tables.game_table(report.by_game)))
    ranked = {row.player for row in report.standings}
    others = [f'<a href="{page_of(x)}">{escape(printable(x))}</a>' for x in players if x not in ranked]
    if others:
        parts.append(f"<p>Without a result: {', '.join(others)}</p>")
    return document(title, parts)


def player_page(title: str, player: str, report: Report, matches: Sequence[Appearance], source: str | None) -> bytes:
    """A player's standing, its errors, and its matches with links to their replays."""
    parts = [f'<p class="aside"><a href="../{INDEX}">{escape(printable(title))}</a></p>']
    own = [row for row in report.standings if row.player == player]
    if own:
        table = tables.standings_table(own)._replace(title=f"Rank {own[0].rank} of {len(report.standings)}")
        parts.append(tables.as_html(table))
    if source:
        parts.append(f'<p><a href="../{source}">Its source</a></p>')
    return document(player, [*parts, *_errors(matches), _matches(player, matches)])


def _replay_link(match: int, step: int = 0) -> str:
    return f"../{REPLAY}#/match/{match}" + (f"?step={step}" if step else "")


def _errors(matches: Sequence[Appearance]) -> Iterator[str]:
    """Each kind of error once, the most frequent first, with a link to the position in which it first came."""
    kinds: dict[tuple[str, str], list[tuple[int, MatchError]]] = defaultdict(list)
    for appearance in matches:
        for error in appearance.errors:
            kinds[error["kind"], error["message"]].append((appearance.match, error))
    if not kinds:
        yield "<h2>Errors</h2>\n<p>It made none.</p>"
        return
    rows: list[list[str]] = []
    links = {}
    tracebacks: dict[str, None] = {}
    for (kind, message), found in sorted(kinds.items(), key=lambda item: -len(item[1])):
        match, first = found[0]
        links[len(rows), 2] = _replay_link(match, max(0, first["step"] - 1))
        rows.append([kind, message, f"match {match}, step {first['step']}", f"{len(found):,}"])
        tracebacks[first.get("traceback", "")] = None
    yield tables.as_html(TextTable("Errors", ["Kind", "Message", "First in", "Count"], rows, 3), links=links)
    yield from (f"<pre>{escape(text)}</pre>" for text in tracebacks if text)


def _matches(player: str, matches: Sequence[Appearance]) -> str:
    rows = []
    links = {}
    logs = max((len(appearance.logs) for appearance in matches), default=0)
    for row, (match, result, errors, own_logs) in enumerate(matches):
        own = [seat for seat in result.seats if seat.player == player]
        rivals = [seat.player for seat in result.seats if seat.player != player]
        names = [result.game, ", ".join(seat.role for seat in own), ", ".join(rivals)]
        goals = "" if result.is_cut_off else ", ".join(str(seat.goal) for seat in own)
        cells = [f"Replay {match}", *map(printable, names), _outcome(player, result), goals, f"{len(errors):,}"]
        links[row, 0] = _replay_link(match)
        links |= {(row, column): f"../{log}" for column, log in enumerate(own_logs, len(cells))}
        rows.append(cells + ["log"] * len(own_logs) + [""] * (logs - len(own_logs)))
    header = ["Match", "Game", "Role", "Against", "Result", "Goal", "Errors", *["Log"] * logs]
    return tables.as_html(TextTable("Matches", header, rows, 5), links=links)


def _outcome(player: str, result: Result) -> str:
    if result.is_cut_off:
        return "cut off"
    if any(seat.forfeited for seat in result.seats if seat.player == player):
        return "forfeited"
    merits = result.merits()
    own = merits.pop(player)
    if not merits and len(result.seats) > 1:
        return "against itself"
    return _OUTCOMES[outcome_of(own, list(merits.values()), is_video=result.is_video)]
