"""All the figures on one sheet."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Sheet

from reproduction.figures import Figure


def save_plot(figures: Sequence[Figure], path: Path) -> None:
    sheet = Sheet(figsize=(9, 2.8 * len(figures)), layout="constrained")
    for place, figure in enumerate(figures, 1):
        _draw(sheet.add_subplot(len(figures), 1, place), figure)
    sheet.savefig(path, dpi=90)


def _draw(axes: Axes, figure: Figure) -> None:
    places = list(dict.fromkeys(place for points in figure.series.values() for place in points))
    for number, (name, points) in enumerate(figure.series.items()):
        nudge = 0.1 * (number - (len(figure.series) - 1) / 2)
        spread = [[x.value - x.low for x in points.values()], [x.high - x.value for x in points.values()]]
        positions = [places.index(place) + nudge for place in points]
        axes.errorbar(positions, [x.value for x in points.values()], spread, fmt="o", label=name)
    axes.set_xticks(range(len(places)), places)
    axes.set_yticks(range(0, 101, 25))
    axes.set(ylabel=figure.unit, ylim=(-5, 105))
    axes.set_title(figure.title.replace("`", ""), loc="left", fontsize=11)
    axes.grid(axis="y", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    if figure.series:
        axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
