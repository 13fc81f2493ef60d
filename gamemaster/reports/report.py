"""What a set of matches shows."""

import dataclasses
from dataclasses import dataclass, field
from html import escape
from typing import Any

from gamemaster.reports import tables
from gamemaster.reports.bracket import bracket_svg, bracket_table
from gamemaster.reports.rows import BalanceRow, CrossRow, GameRow, SeatRow, SprtStatus, Standing, SweepRow, Tie
from ggp.records.record import Keyed
from ggp.wording import counted, printable

_MOST_CROSSED_PLAYERS = 6  # More would not fit into a terminal. The page has them all.


@dataclass(frozen=True, kw_only=True)
class Report(Keyed):
    """The results of a tournament. Its fields are the keys of `gamemaster report --json`."""

    matches: int
    """The number of matches that have a result."""
    cut_off: int = 0
    """The number of further matches, which a limit has stopped. They have no part in any other figure."""
    distinct_matches: int = 0
    """The number of matches that differ in their game, their seats or their moves."""
    planned: int | None
    """How many matches the tournament has in all; None for a folder of other records."""
    verdict: str
    """A sentence that says who is stronger, or why the matches do not tell."""
    format: str | None = None
    """`round-robin`, `swiss` or `knockout`. None for a gauntlet, a sweep, an SPRT or any other set of matches."""
    winner: str | None = None
    """The player that has won by the rules of that format, once it is over. It need not be shown to be stronger."""
    bracket: list[Tie] = field(default_factory=list, repr=False)
    """The ties of a Swiss tournament or a knock-out, round by round."""
    standings: list[Standing]
    """A row for each player, by rank. Outside those two formats that is by pool, and then by the mean goal."""
    by_game: list[GameRow] = field(repr=False)
    """A row for each player at each game."""
    by_seat: list[SeatRow] = field(repr=False)
    """A row for each player in each role."""
    cross: list[CrossRow] = field(repr=False)
    """A row for each player against each opponent."""
    balance: list[BalanceRow] = field(default_factory=list, repr=False)
    """A row for each role of each game, which shows whether the game is fair."""
    sweep: list[SweepRow] = field(default_factory=list, repr=False)
    """A row for each setting of a sweep, in the order of the values. Other reports have none."""
    sprt: SprtStatus | None
    """How the sequential test stands, if the tournament has one."""
    notes: list[str]
    """Records that were left out, and flaws that touch the results."""

    def to_json(self) -> dict[str, Any]:
        """The report as plain lists and dictionaries."""
        return dataclasses.asdict(self)

    def _repr_html_(self) -> str:
        """The main tables, the notes and the verdict, for a notebook."""
        shown = "".join(tables.as_html(table, heading="h4") for table in main_tables(self))
        texts = [*(f"Note: {printable(note, 500)}" for note in self.notes), printable(self.verdict, 5000)]
        paragraphs = "".join(f"<p>{escape(text)}</p>" for text in texts)
        return f"<div><p>{headline(self)}</p>{shown}{paragraphs}</div>"


def headline(report: Report) -> str:
    """How many matches there are, of how many, how many were cut off, and how many of the others differ."""
    total = report.matches + report.cut_off
    played = counted(total, "match", "matches")
    cut_off = f", {report.cut_off:,} cut off" if report.cut_off else ""
    is_finished = report.planned in (None, total) or (report.sprt and report.sprt.accepted)
    distinct = f", {report.distinct_matches:,} distinct" if report.distinct_matches < report.matches else ""
    return (played if is_finished else f"{played} of {report.planned:,}") + cut_off + distinct


def bracket_picture(report: Report) -> str:
    """The bracket of a report that has one, in SVG."""
    return bracket_svg(report.bracket, is_a_tree=report.format == "knockout")


def main_tables(report: Report) -> list[tables.TextTable]:
    """The tables for a terminal or a notebook, without those that would only repeat the standings."""
    if not report.matches:
        return []
    if report.sweep:
        return [tables.sweep_table(report.sweep, report.standings)]
    shown = [tables.standings_table(report.standings)]
    if report.bracket:
        return [bracket_table(report.bracket), *shown]
    if len({row.game for row in report.by_game}) > 1:
        shown.append(tables.game_table(report.by_game))
    if len(report.by_seat) > len(report.by_game):
        shown.append(tables.seat_table(report.by_seat))
    if 2 < len(report.standings) <= _MOST_CROSSED_PLAYERS:
        shown.append(tables.cross_table(report.cross, report.standings))
    if len(report.balance) > len({row.game for row in report.balance}):
        shown += [table for table, _ in tables.balance_tables(report.balance)]
    return shown
