"""A report's plots, as SVG to go inside a page."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gamemaster.reports.report import Report
from gamemaster.reports.results import Result, by_block
from ggp.internal import printable

_MOST_POINTS = 300
_MOST_LINES = 10
_INCHES_PER_ROW = 0.28


def plots(report: Report, results: Sequence[Result]) -> Iterator[tuple[str, str]]:
    """The title and the drawing of each."""
    colours = {row.player: f"C{rank % 10}" for rank, row in enumerate(report.standings)}
    # Names stay text: the browser draws them, and dollar signs start no formula.
    with matplotlib.rc_context({"svg.fonttype": "none", "text.parse_math": False, "svg.hashsalt": "report"}):
        goals = [(x.player, colours[x.player], x.mean_goal, x.low, x.high) for x in report.standings]
        yield "Mean goal, with 95% intervals", _intervals(goals, "Mean goal", (-2, 102))
        if report.cross:
            elos = [(x.player, colours[x.player], x.elo, x.elo_low, x.elo_high) for x in report.standings]
            yield "Elo, with 95% intervals", _intervals(elos, "Elo", None)
        if len({row.game for row in report.by_game}) > 1:
            games = [(f"{x.game}: {x.player}", colours[x.player], x.mean_goal, x.low, x.high) for x in report.by_game]
            yield "Mean goal by game", _intervals(games, "Mean goal", (-2, 102))
        yield "The mean goal as matches come in", _running_means(results, dict(list(colours.items())[:_MOST_LINES]))


def _intervals(rows: Sequence[tuple[str, str, float, float, float]], unit: str, limits: tuple[int, int] | None) -> str:
    figure, axes = _new_axes(0.9 + _INCHES_PER_ROW * len(rows))
    for place, (_, colour, value, low, high) in enumerate(rows):
        axes.plot([low, high], [place, place], color=colour, linewidth=2)
        axes.plot(value, place, "o", color=colour)
    axes.set_yticks(range(len(rows)), _labels(row[0] for row in rows))
    axes.set(xlabel=unit, xlim=limits, ylim=(len(rows) - 0.5, -0.5))
    return _svg(figure)


def _running_means(results: Sequence[Result], colours: dict[str, str]) -> str:
    """After whole blocks, as a single match says more of the seat than of the player."""
    goals, ends = defaultdict(list), defaultdict(set)
    for block in by_block(sorted(results, key=lambda result: result.number)):
        for result in block:
            for player, goal in result.goals().items():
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
    return _svg(figure)


def _labels(names: Iterable[str]) -> list[str]:
    return [printable(name, 44) for name in names]


def _new_axes(height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8, height), layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    return figure, axes


def _svg(figure: Figure) -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # A glyph that matplotlib's font lacks is for the browser to find.
        figure.savefig(
            text := io.StringIO(), format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
    drawing = text.getvalue()
    opening, _, rest = drawing[drawing.index("<svg") :].partition(">")
    return re.sub(r' xmlns(:\w+)?="[^"]*"', "", opening) + ">" + rest
