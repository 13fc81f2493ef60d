"""The rows of a report as tables of text, for the terminal and the page alike."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from gamemaster.reports.rows import BalanceRow, CrossRow, GameRow, Row, SeatRow, Standing, SweepRow
from ggp.wording import printable

_COLUMNS = ["Matches", "Mean goal", "95% interval", "Won", "Drawn", "Lost"]


class TextTable(NamedTuple):
    """A table whose cells are ready to print."""

    title: str
    header: list[str]
    rows: list[list[str]]
    name_columns: int
    """How many columns at the left hold names. The rest hold numbers."""


def as_html(table: TextTable, heading: str = "h2", links: Mapping[tuple[int, int], str] = {}) -> str:
    """A table in HTML, under its title in a `heading` element. `links` are by row and column."""

    def cell(tag: str, text: str, number: int, column: int) -> str:
        kind = ' class="name"' if column < table.name_columns else ""
        link = links.get((number, column))
        inside = f'<a href="{escape(link)}">{escape(text)}</a>' if link else escape(text)
        return f"<{tag}{kind}>{inside}</{tag}>"

    def row(tag: str, cells: Sequence[str], number: int = -1) -> str:
        return f"<tr>{''.join(cell(tag, text, number, column) for column, text in enumerate(cells))}</tr>"

    body = "\n".join(row("td", cells, number) for number, cells in enumerate(table.rows))
    grid = f"<table>\n<thead>{row('th', table.header)}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"
    return f'<{heading}>{escape(table.title)}</{heading}>\n<div class="scroll">{grid}</div>'


def percent(share: float) -> str:
    """A share that is never rounded to none or to all."""
    if 0 < share < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def standings_table(standings: Sequence[Standing]) -> TextTable:
    """A row for each player."""
    columns = _columns_for(standings)
    rows = [[printable(x.player), *_points(x), *_cells(x, columns), *_ratings(standings, x)] for x in standings]
    points = ["Points", "Buchholz"] if any(map(_points, standings)) else []
    return TextTable("Standings", ["Player", *points, *columns, *_rating_columns(standings)], rows, 1)


def game_table(by_game: Sequence[GameRow]) -> TextTable:
    """A row for each player at each game."""
    columns = _columns_for(by_game)
    rows = [[printable(row.game), printable(row.player), *_cells(row, columns)] for row in by_game]
    return TextTable("By game", ["Game", "Player", *columns], rows, 2)


def seat_table(by_seat: Sequence[SeatRow]) -> TextTable:
    """A row for each player in each role."""
    columns = _columns_for(by_seat)
    rows = [[*map(printable, (row.game, row.player, row.role)), *_cells(row, columns)] for row in by_seat]
    return TextTable("By seat", ["Game", "Player", "Role", *columns], rows, 3)


def cross_table(cross: Sequence[CrossRow], standings: Sequence[Standing]) -> TextTable:
    """A row and a column for each player."""
    cells = {(x.player, x.opponent): f"{x.mean_goal:.1f} ({x.wins}/{x.draws}/{x.losses})" for x in cross}
    players = [row.player for row in standings]
    rows = [[printable(player), *(cells.get((player, other), "") for other in players)] for player in players]
    return TextTable(
        "Cross table: the row's mean goal (won/drawn/lost) against the column", ["", *map(printable, players)], rows, 1
    )


def sweep_table(sweep: Sequence[SweepRow], standings: Sequence[Standing]) -> TextTable:
    """A row for each setting of a sweep."""
    names = swept_options(sweep)
    columns = _columns_for(sweep)
    rows = [
        [*(printable(x.options.get(name, "")) for name in names), *_cells(x, columns), *_ratings(standings, x)]
        for x in sweep
    ]
    return TextTable("Sweep", [*map(printable, names), *columns, *_rating_columns(standings)], rows, len(names))


def swept_options(sweep: Sequence[SweepRow]) -> list[str]:
    """The names of the options that a sweep has varied."""
    return list(dict.fromkeys(name for row in sweep for name in row.options))


def balance_tables(balance: Sequence[BalanceRow]) -> Iterator[tuple[TextTable, list[BalanceRow]]]:
    """The tables of balance, each with the rows that it shows. Games where no equal players met have their own."""
    known = [row for row in balance if row.equal_players]
    if known:
        rows = [
            [
                *map(printable, (x.game, x.role)),
                *(f"{x.matches:,}", f"{x.mean_goal:.1f}", f"{x.low:.1f} to {x.high:.1f}", f"{x.wins:,}"),
                *_draws_and_steps(x),
            ]
            for x in known
        ]
        header = ["Game", "Role", *_COLUMNS[:4], "Draws", "Steps"]
        yield TextTable("Balance, between equal players", header, rows, 2), known
    unknown = list({row.game: row for row in balance if not row.equal_players}.values())
    if unknown:
        rows = [[printable(x.game), f"{x.matches:,}", *_draws_and_steps(x)] for x in unknown]
        title = "Balance unknown: these players may be unequal. To measure it, enter one player twice"
        yield TextTable(title, ["Game", "Matches", "Draws", "Steps"], rows, 1), unknown


def _has_pools(standings: Sequence[Standing]) -> bool:
    """Whether the ratings are on more than one scale."""
    return any(row.pool > 1 for row in standings)


def _draws_and_steps(row: BalanceRow) -> list[str]:
    return [f"{row.draw_share:.0%}", f"{row.mean_steps:.1f} ({row.min_steps:,} to {row.max_steps:,})"]


def _rating_columns(standings: Sequence[Standing]) -> list[str]:
    pool = ["Pool"] if _has_pools(standings) else []
    return [*pool, "Elo", "95% interval", "Errors", *_fault_columns(standings)]


def _fault_columns(standings: Sequence[Standing]) -> list[str]:
    shown = {"Replaced": any(x.replaced_share for x in standings), "Forfeits": any(x.forfeits for x in standings)}
    return [title for title, is_shown in shown.items() if is_shown]


def _points(row: Standing) -> list[str]:
    return [] if row.points is None else [f"{row.points:g}", f"{row.buchholz:g}"]


def _ratings(standings: Sequence[Standing], row: Standing) -> list[str]:
    pool = [str(row.pool)] if _has_pools(standings) else []
    faults = {"Replaced": percent(row.replaced_share), "Forfeits": f"{row.forfeits:,}"}
    rating = [f"{row.elo:+z.0f}", f"{row.elo_low:+z.0f} to {row.elo_high:+z.0f}"]
    return [*pool, *rating, f"{row.errors:,}", *(faults[title] for title in _fault_columns(standings))]


def _columns_for(rows: Sequence[Row]) -> list[str]:
    """Video games are judged by the share of wins and the score."""
    return [*_COLUMNS, "Win share", "Mean score"] if any(row.mean_score is not None for row in rows) else _COLUMNS


def _cells(row: Row, columns: Sequence[str]) -> list[str]:
    counts = (f"{count:,}" for count in (row.wins, row.draws, row.losses))
    goals = [f"{row.mean_goal:.1f}", f"{row.low:.1f} to {row.high:.1f}"]
    score = "" if row.mean_score is None else f"{row.mean_score:z.1f}"
    return [f"{row.matches:,}", *goals, *counts, f"{row.win_share:.0%}", score][: len(columns)]
