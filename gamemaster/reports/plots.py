"""A report's plots, as SVG and PDF."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gamemaster.reports.drawing import drawing, saved, styled
from gamemaster.reports.report import Report
from gamemaster.reports.results import Result, by_block
from gamemaster.reports.tables import swept_options
from ggp.wording import printable

_MOST_POINTS = 300
_MOST_LINES = 10
_INCHES_PER_ROW = 0.28

_Bar = tuple[str, str, float, float, float]
"""A label, a colour, and a value with the ends of its interval."""


class Plot(NamedTuple):
    """A drawing in two formats. `name` is for its files."""

    name: str
    title: str
    svg: bytes
    pdf: bytes


def plots(report: Report, results: Sequence[Result], *, with_pdf: bool = True) -> list[Plot]:
    """All the plots of a report."""
    with drawing():
        figures = _figures(report, results) if report.standings else ()
        return [Plot(name, title, saved(x, "svg"), saved(x, "pdf") if with_pdf else b"") for name, title, x in figures]


def _figures(report: Report, results: Sequence[Result]) -> Iterator[tuple[str, str, Figure]]:
    colours = {row.player: f"C{rank % 10}" for rank, row in enumerate(report.standings)}
    if report.sweep:
        yield "sweep", "Mean goal by setting, with 95% intervals", _sweep(report)
    goals = [(x.player, colours[x.player], x.mean_goal, x.low, x.high) for x in report.standings]
    yield "mean-goal", "Mean goal, with 95% intervals", _intervals(goals, "Mean goal", (-2, 102))
    if report.cross:
        yield "elo", "Elo, with 95% intervals", _ratings(report, colours)
    if len({row.game for row in report.by_game}) > 1:
        games = [(f"{x.game}: {x.player}", colours[x.player], x.mean_goal, x.low, x.high) for x in report.by_game]
        yield "by-game", "Mean goal by game", _intervals(games, "Mean goal", (-2, 102))
    leaders = dict(list(colours.items())[:_MOST_LINES])
    yield "progress", "The mean goal as matches come in", _running_means(results, leaders)


def _sweep(report: Report) -> Figure:
    """The mean goal along the first option of a sweep, with a line for each setting of the others."""
    first, *others = swept_options(report.sweep)
    values = list(dict.fromkeys(row.options.get(first, "") for row in report.sweep))
    lines = defaultdict(list)
    for row in report.sweep:
        lines[", ".join(f"{name}={row.options.get(name, '')}" for name in others)].append(row)
    figure, axes = _new_axes(3.6)
    for number, rows in enumerate(lines.values()):
        shift = (number - (len(lines) - 1) / 2) * 0.25 / len(lines)  # This keeps the intervals apart.
        points = sorted((values.index(x.options.get(first, "")) + shift, x.mean_goal, x.low, x.high) for x in rows)
        places, means, lows, highs = np.array(points).T
        axes.errorbar(places, means, [means - lows, highs - means], fmt="o-", capsize=3)
    if others:
        axes.legend(axes.containers, _labels(lines), frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    axes.set_xticks(range(len(values)), _labels(values))
    axes.set(xlabel=printable(first, 44), ylabel="Mean goal")
    return figure


def _ratings(report: Report, colours: dict[str, str]) -> Figure:
    """The Elo ratings. Each pool has axes of its own, since no scale is common to two."""
    pools: dict[int, list[_Bar]] = defaultdict(list)
    for x in report.standings:
        pools[x.pool].append((x.player, colours[x.player], x.elo, x.elo_low, x.elo_high))
    heights = list(map(len, pools.values()))
    figure = Figure(figsize=(8, 0.9 * len(pools) + _INCHES_PER_ROW * sum(heights)), layout="constrained")
    grid = figure.add_gridspec(len(pools), height_ratios=heights)
    for place, (pool, rows) in enumerate(pools.items()):
        unit = f"Elo within pool {pool}" if len(pools) > 1 else "Elo"
        _draw_intervals(styled(figure.add_subplot(grid[place])), rows, unit, None)
    return figure


def _intervals(rows: Sequence[_Bar], unit: str, limits: tuple[int, int]) -> Figure:
    figure, axes = _new_axes(0.9 + _INCHES_PER_ROW * len(rows))
    _draw_intervals(axes, rows, unit, limits)
    return figure


def _draw_intervals(axes: Axes, rows: Sequence[_Bar], unit: str, limits: tuple[int, int] | None) -> None:
    for place, (_, colour, value, low, high) in enumerate(rows):
        axes.plot([low, high], [place, place], color=colour, linewidth=2)
        axes.plot(value, place, "o", color=colour)
    axes.set_yticks(range(len(rows)), _labels(row[0] for row in rows))
    axes.set(xlabel=unit, xlim=limits, ylim=(len(rows) - 0.5, -0.5))


def _running_means(results: Sequence[Result], colours: dict[str, str]) -> Figure:
    """Each player's mean goal after each whole block. A single match would say more of the seat."""
    goals = defaultdict(list)
    ends = defaultdict(set)
    for block in by_block(sorted(results, key=lambda result: (result.round, result.number))):
        for result in block:
            for player, goal in result.sides():
                goals[player].append(goal)
        for player in {seat.player for result in block for seat in result.seats}:
            ends[player].add(len(goals[player]))
    figure, axes = _new_axes(3.2)
    for player, colour in colours.items():
        counts = np.array(sorted(ends[player]))
        counts = counts[np.unique(np.linspace(0, len(counts) - 1, _MOST_POINTS).astype(int))]
        axes.plot(counts, np.cumsum(goals[player])[counts - 1] / counts, "." if len(counts) == 1 else "-", color=colour)
    axes.legend(axes.lines, _labels(colours), frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    axes.set(xlabel="The player's matches", ylabel="Mean goal", ylim=(-2, 102))
    return figure


def _labels(names: Iterable[str]) -> list[str]:
    return [printable(name, 44) for name in names]


def _new_axes(height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8, height), layout="constrained")
    return figure, styled(figure.add_subplot())
