"""A competition's bracket, as a picture and as a table."""

import itertools
from collections.abc import Iterator, Sequence
from html import escape

from gamemaster.reports.rows import Tie
from gamemaster.reports.tables import TextTable
from ggp.wording import printable

_WIDTH = 210
_GAP = 36
_LINE = 22
_PITCH = 2 * _LINE + 22  # From one tie to the next in the fullest round.
_TOP = 30
_LONGEST_NAME = 21
_INK = "#1c2430"
_QUIET = "#596575"


def bracket_table(bracket: Sequence[Tie]) -> TextTable:
    """A row for each tie that has been drawn."""
    rows = [
        [
            tie.title,
            " v ".join(map(printable, tie.players)),
            f"{printable(tie.winner or '')} {_remark(tie)}".strip(),
            " : ".join(f"{points:g}" for points in tie.points),
        ]
        for tie in bracket
        if tie.players
    ]
    return TextTable("Bracket", ["Round", "Players", "Winner", "Points"], rows, 3)


def bracket_svg(bracket: Sequence[Tie], *, is_a_tree: bool) -> str:
    """A column for each round. In a tree, lines lead from each tie to the one that its winner goes on to."""
    rounds = [list(ties) for _, ties in itertools.groupby(bracket, lambda tie: tie.round)]
    width = len(rounds) * (_WIDTH + _GAP) - _GAP + 2
    height = _TOP + _PITCH * max(map(len, rounds))
    parts = []
    for column, ties in enumerate(rounds):
        left = 1 + column * (_WIDTH + _GAP)
        pitch = _PITCH * (2**column if is_a_tree else 1)
        parts.append(f'<text x="{left}" y="18" fill="{_QUIET}">{escape(ties[0].title)}</text>')
        for row, tie in enumerate(ties):
            middle = _TOP + pitch * (row + 0.5)
            parts += _box(tie, left, middle)
            if is_a_tree and column + 1 < len(rounds):
                rise = -pitch / 2 if row % 2 else pitch / 2
                path = f"M{left + _WIDTH} {middle:g}h{_GAP / 2:g}v{rise:g}h{_GAP / 2:g}"
                parts.append(f'<path d="{path}" fill="none" stroke="{_QUIET}"/>')
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    look = 'class="bracket" font-family="system-ui, sans-serif" font-size="14" style="background: white"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size} {look}>', *parts, "</svg>\n"])


def _box(tie: Tie, left: int, middle: float) -> Iterator[str]:
    top = middle - _LINE
    yield f'<rect x="{left}" y="{top:g}" width="{_WIDTH}" height="{2 * _LINE}" rx="6" fill="#eef5fb" stroke="#c5d3e0"/>'
    for line, (player, points) in enumerate(itertools.zip_longest(tie.players, tie.points)):
        look = f'y="{top + _LINE * line + 16:g}" fill="{_INK}" font-weight="{700 if player == tie.winner else 400}"'
        name = escape(printable(player, _LONGEST_NAME))
        yield f'<g><title>{escape(printable(player))}</title><text x="{left + 8}" {look}>{name}</text></g>'
        if points is not None:
            yield f'<text x="{left + _WIDTH - 8}" {look} text-anchor="end">{points:g}</text>'
    if _remark(tie):
        baseline = middle + 16 if len(tie.players) == 1 else middle + _LINE + 13
        yield f'<text x="{left + 8}" y="{baseline:g}" fill="{_QUIET}" font-size="12">{_remark(tie)}</text>'


def _remark(tie: Tie) -> str:
    if tie.decided_by in (None, "points"):
        return ""
    return "(bye)" if tie.decided_by == "bye" else f"(by {tie.decided_by})"
