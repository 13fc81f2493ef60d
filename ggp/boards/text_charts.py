"""Hexagons and graphs in the terminal."""

import math
from collections.abc import Container, Iterator, Mapping

from rich.text import Text

from ggp.boards.scene import Chart
from ggp.wording import printable

_STROKES = "-\\|/"
_LONGEST_NAME = 4


def chart_lines(chart: Chart, signs: Mapping[str, Text], marked: Container[str]) -> Iterator[Text]:
    """The lines of a chart, with the sign of the piece on each cell. An empty cell shows its name if that is short."""
    longest = max(map(len, chart.names.values()), default=1)
    has_names = longest <= _LONGEST_NAME
    across, down = (4.8, 1.6) if chart.lines else (6 if has_names and longest > 2 else 4, 2 / math.sqrt(3))
    left, top = map(min, zip(*chart.spots.values(), strict=True))
    canvas: dict[tuple[int, int], Text] = {}

    def at(x: float, y: float) -> tuple[int, int]:
        return round(across * (x - left)), round(down * (y - top))

    def write(text: Text, x: float, y: float) -> None:
        column, row = at(x, y)
        canvas.update({(column - (len(text) - 1) // 2 + place, row): text[place] for place in range(len(text))})

    for one, other in chart.lines:
        canvas.update(_stroke(at(*chart.spots[one]), at(*chart.spots[other])))
    for text, x, y in chart.captions:
        write(Text(printable(text, _LONGEST_NAME), "dim"), x, y)
    for cell, (x, y) in chart.spots.items():
        sign = signs.get(cell) or Text(printable(chart.names.get(cell, ".")) if has_names else ".", "dim")
        write(Text.assemble("[", sign, "]") if cell in marked else Text.assemble(" ", sign, " "), x, y)
    columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*canvas, strict=True))
    for row in rows:
        yield Text().join(canvas.get((column, row)) or Text(" ") for column in columns)


def _stroke(start: tuple[int, int], end: tuple[int, int]) -> Iterator[tuple[tuple[int, int], Text]]:
    """The characters of a line between two others. A row is about twice as high as a column is wide."""
    across = end[0] - start[0]
    down = end[1] - start[1]
    stroke = _STROKES[round(4 * math.atan2(2 * down, across) / math.pi) % 4]
    steps = abs(across if stroke == "-" else down)
    for step in range(1, steps):
        yield (round(start[0] + across * step / steps), round(start[1] + down * step / steps)), Text(stroke, "dim")
