"""The tables, and the verdict on the paper's ranking, from the matches that have been played."""

import itertools
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

import scipy

from gamemaster.stats.means import Block, Interval, mean_goal
from ggp.wording import counted
from reproduction.enhic import paper
from reproduction.enhic.design import TICKS, TIME, Design, Trial
from reproduction.enhic.logbook import Logbook
from reproduction.enhic.referee import DISQUALIFIED, STOPPED, WON, Result
from reproduction.figures import Figure, shown

Results: TypeAlias = Mapping[Trial, Mapping[str, Result]]
"""For each trial, the result of each column."""
Published: TypeAlias = Mapping[str, Sequence[float]]

_AT = {TIME: f"at {1000 * paper.PLAY_CLOCK:g} ms", TICKS: "at the framework's ticks"}


def tables(design: Design, logbook: Logbook) -> Iterator[Figure]:
    for clock, table in itertools.product(design.clocks, paper.TABLES):
        columns = design.columns(table, clock)
        trials = [trial for trial in design.trials() if trial.game in table.games]
        played = {
            trial: {name: logbook.result_of(design.match(trial, name, clock)) for name in columns} for trial in trials
        }
        if columns and trials:
            yield from _figures(f"{table.name} {_AT[clock]}", table, played)


def _figures(title: str, table: paper.Table, played: Mapping[Trial, Mapping[str, Result | None]]) -> Iterator[Figure]:
    """A trial counts once every player of the table has a result in it, so that all are compared on the same ones."""
    results = {}
    stopped = 0
    for trial, row in played.items():
        known = {name: result for name, result in row.items() if result}
        if any(result.ending == STOPPED for result in known.values()):
            stopped += 1
        elif len(known) == len(row):
            results[trial] = known
    note = f"Matches for each player: {len(results)} played, of {len(played)} asked for."
    if stopped:
        note += f" A limit of the engine stopped {stopped} more for some player, and those count for none."
    if not results:
        yield Figure(title, [], "", {}, note)
        return
    yield Figure(f"{title}: victories in percent", _grid(table, results, _victories, paper.VICTORIES), "", {}, note)
    yield Figure(f"{title}: scores", _grid(table, results, _score, paper.SCORES), "", {})
    yield Figure(f"{title}: the ranking", _ranking(results), "", {}, verdict(results))


def _columns(results: Results) -> list[str]:
    return list(next(iter(results.values())))


def _grid(
    table: paper.Table, results: Results, cell: Callable[[Results, str], str], published: Published
) -> list[list[str]]:
    played = _columns(results)
    columns = [name for name in table.columns if name in played or name == paper.QUOTED]
    rows = {game: {trial: row for trial, row in results.items() if trial.game == game} for game in table.games}
    grid = [["Game", "Matches", *columns]]
    for heading, some in {**rows, "Overall": results}.items():
        if some:
            ours = {name: cell(some, name) for name in played}
            cells = (f"{ours.get(name, '')} {_theirs(some, published.get(name))}".strip() for name in columns)
            grid.append([heading, str(len(some)), *cells])
    return grid


def _theirs(results: Results, figures: Sequence[float] | None) -> str:
    """The paper's figure, with each game as often as we have played it."""
    if not figures:
        return ""
    return f"[{round(statistics.mean(figures[paper.GAMES.index(trial.game)] for trial in results), 2):zg}]"


def _share_won(results: Results, column: str) -> Interval:
    return mean_goal(Block(trial.game, 100 * (row[column].ending == WON), 1) for trial, row in results.items())


def _victories(results: Results, column: str) -> str:
    return shown(_share_won(results, column))


def _score(results: Results, column: str) -> str:
    """With Student's interval, where the scores show any spread."""
    scores = [row[column].score for row in results.values()]
    mean = statistics.fmean(scores)
    if len(set(scores)) == 1:
        return f"{mean:.1f}"
    radius = float(scipy.special.stdtrit(len(scores) - 1, 0.975)) * statistics.stdev(scores) / len(scores) ** 0.5
    return shown(Interval(mean, mean - radius, mean + radius), digits=1)


def _lead(results: Results, one: str, other: str) -> Interval:
    """In points of victories, over pairs of matches in the same trial."""
    differences = {trial: (row[one].ending == WON) - (row[other].ending == WON) for trial, row in results.items()}
    share = mean_goal(Block(trial.game, 50 + 50 * difference, 1) for trial, difference in differences.items())
    return Interval(*(2 * bound - 100 for bound in share))


def _ranking(results: Results) -> list[list[str]]:
    """By victories, and then by score, as in the competition."""
    columns = _columns(results)
    own = {name: [row[name] for row in results.values()] for name in columns}
    grid = [["Player", "Victories, %", "Lead over enhic", "Iterations a move", "Moves", "Late", "Disqualified"]]
    endings = {name: Counter(result.ending for result in own[name]) for name in columns}
    for name in sorted(columns, key=lambda x: (-endings[x][WON], -sum(result.score for result in own[x]))):
        lead = shown(_lead(results, name, "enhic")) if "enhic" in columns and name != "enhic" else ""
        moves = sum(result.ticks for result in own[name])
        iterations = sum(result.iterations for result in own[name]) // max(1, moves)
        counts = (iterations, moves, sum(result.late_moves for result in own[name]), endings[name][DISQUALIFIED])
        grid.append([name, _victories(results, name), lead, *(f"{count:,}" for count in counts)])
    return grid


def verdict(results: Results) -> str:
    """Whether the paper's order of victories holds, for the games that have been played."""
    places = [paper.GAMES.index(trial.game) for trial in results]
    theirs = {x: sum(paper.VICTORIES[x][place] for place in places) for x in _columns(results) if x in paper.VICTORIES}
    order = sorted(theirs, key=theirs.__getitem__, reverse=True)
    leads = {(a, b): _lead(results, a, b) for a, b in itertools.combinations(order, 2) if theirs[a] > theirs[b]}
    if not leads:
        return ""
    ranking = f"The paper's ranking in these games ({', '.join(order)})"
    reversals = [f"{b} beats {a}" for (a, b), lead in leads.items() if lead.high < 0]
    if reversals:
        return f"{ranking} does not hold: {', '.join(reversals)}, beyond the interval of the difference."
    shown_to_hold = sum(lead.low > 0 for lead in leads.values())
    if shown_to_hold == len(leads):
        return f"{ranking} holds: each of its leads is beyond the interval of the difference."
    return f"{ranking} is not settled: {shown_to_hold} of its {counted(len(leads), 'lead')} shown, and none reversed."
