"""The boards of a playtest: the first moves, the use of the cells, and a typical match."""

import dataclasses
from collections.abc import Iterator, Mapping
from html import escape

from gamemaster.playtests.inspection import states_of
from gamemaster.playtests.tester import Evidence
from ggp.boards.markup import Tint, scene_as_html
from ggp.boards.scene import Scene
from ggp.core.game import engine_of
from ggp.wording import printable

_PICTURES_OF_A_MATCH = 8


def first_moves(evidence: Evidence) -> str:
    """The board with the value of each first move on its last cell. Of several that end there, the best counts."""
    bout = evidence.opened
    if not bout or bout.opened_at is None:
        return ""
    state = list(states_of(evidence.game, bout))[bout.opened_at]
    seat = bout.order.opener
    choices = evidence.artist.choices(state, seat, engine_of(evidence.game).legal(state)[seat])
    cells = {choice.move: (choice.shortcut or choice.cells)[-1] for choice in choices if choice.cells}
    values = {
        cells[row.move]: row.mean_goal if row.proven is None else row.proven
        for row in reversed(evidence.findings.openings)
        if row.move in cells
    }
    return _heat_map(evidence, evidence.artist.scene(state), values, "The goal after each first move")


def use_of_cells(evidence: Evidence) -> str:
    """The empty board, with the percentage of the matches in which each cell changes."""
    scene = evidence.artist.scene(evidence.typical.end)
    used = evidence.findings.cells
    cells = (cell for board in scene.boards if used for cell in board.centres() if cell not in scene.gaps)
    values = {cell: 100 * used.get(cell, 0) for cell in cells}
    return _heat_map(evidence, dataclasses.replace(scene, pieces=[]), values, "Matches that use each cell, in percent")


def typical_match(evidence: Evidence) -> Iterator[str]:
    """A few positions of one match, evenly spaced up to its end."""
    moves = evidence.typical.moves
    states = list(states_of(evidence.game, evidence.typical))
    shares = range(1, _PICTURES_OF_A_MATCH + 1)
    for step in sorted({max(1, round(len(moves) * share / _PICTURES_OF_A_MATCH)) for share in shares} if moves else ()):
        scene = evidence.artist.scene(states[step], states[step - 1], moves[step - 1])
        counts = evidence.typical.legal_counts[step - 1]
        made = " ".join(move for move, count in zip(moves[step - 1], counts, strict=True) if count > 1)
        yield _figure(evidence, scene, {}, f"Step {step} {made}")


def _heat_map(evidence: Evidence, scene: Scene, values: Mapping[str, float], caption: str) -> str:
    if not values:
        return ""
    lowest = min(values.values())
    spread = max(10, max(values.values()) - lowest)
    tints = {
        x: Tint(f"#f07f2e{round(220 * (value - lowest) / spread):02x}", f"{value:.0f}") for x, value in values.items()
    }
    return _figure(evidence, dataclasses.replace(scene, counters=[], tables=[]), tints, caption)


def _figure(evidence: Evidence, scene: Scene, tints: Mapping[str, Tint], caption: str) -> str:
    if scene.boards:
        scene = dataclasses.replace(scene, tables=[])
    picture = scene_as_html(scene, evidence.game.roles, tints)
    return f"<figure><figcaption>{escape(printable(caption))}</figcaption>{picture}</figure>"
