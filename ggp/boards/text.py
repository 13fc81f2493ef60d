"""A scene in the terminal."""

import math
import string
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import TextIO

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.style import StyleType
from rich.text import Text

from ggp.boards.scene import Board, Look, Scene, Screen, SidebarTable, Sprite
from ggp.boards.text_charts import chart_lines
from ggp.wording import printable

_SIGNS = {"cross": "X", "ring": "O", "tile": "#", "badge": "'"}
_ARROWS = ">v<^"
_GAP = 4


def print_scene(scene: Scene, roles: Sequence[str], stream: TextIO, indent: int = 2) -> None:
    """Draw a scene, in colour where the stream has any. Every kind of piece has its own sign too."""
    console = Console(file=stream, soft_wrap=True)
    for line in lines_of(scene, roles, console.encoding, console.width - indent):
        line.rstrip()
        console.print(Text(" " * indent) + line)


def lines_of(scene: Scene, roles: Sequence[str], encoding: str, width: int) -> list[Text]:
    """A scene as lines for a terminal of that width: its boards or its screen, the legend, and the other facts."""
    if scene.screen:
        return [*_screen(scene.screen, scene.looks, encoding, width), *_sidebar(scene, roles)]
    return [*_boards(scene, roles, encoding, width), *_sidebar(scene, roles)]


def _screen(screen: Screen, looks: Sequence[Look], encoding: str, width: int) -> Iterator[Text]:
    """The front sprite of each cell. Where there is room a cell has a second character, which makes it about square."""
    signs = _signs(looks, range(len(looks)), encoding)
    size = 2 if 2 * screen.columns <= width else 1
    front: dict[tuple[int, int], tuple[str, StyleType]] = {}
    for sprite in screen.sprites:
        sign = signs[sprite.look]
        text = set_cell_size(sign.plain + _beside(sprite, looks[sprite.look], sign.plain), size)
        column, row = math.floor(sprite.x + 0.5), math.floor(sprite.y + 0.5)
        front.update({(column + along, row): (text, sign.style) for along in range(sprite.length)})
    for row in range(screen.rows):
        yield Text.assemble(*(front.get((column, row), " " * size) for column in range(screen.columns)))
    shown = sorted({sprite.look for sprite in screen.sprites}, reverse=True)
    yield Text("   ").join(signs[number] + f" {printable(looks[number].name, 40)}" for number in shown)


def _beside(sprite: Sprite, look: Look, sign: str) -> str:
    if sprite.angle is not None:
        return _ARROWS[round(sprite.angle / 90) % 4]
    return sign if look.figure == "tile" and sign != "." else " "


def _boards(scene: Scene, roles: Sequence[str], encoding: str, width: int) -> Iterator[Text]:
    signs = _signs(scene.looks, {piece.look for piece in scene.pieces if not piece.end}, encoding)
    blocks = [list(_board(board, scene, signs)) for board in scene.boards]
    widest = max((line.cell_len + _GAP for block in blocks for line in block), default=1)
    across = max(1, min(scene.across, (width + _GAP) // widest))
    for first in range(0, len(blocks), across):
        group = blocks[first : first + across]
        for number in range(max(map(len, group))):
            parts = (block[number] if number < len(block) else Text() for block in group)
            yield Text().join(part + " " * (widest - part.cell_len) for part in parts)
    names = {number: printable(scene.looks[number].name, 40) for number in signs}
    legend = [sign + f" {names[n]}" for n, sign in signs.items() if not _is_plain(sign.plain, names[n], roles)]
    if legend:
        yield Text("   ").join(legend)


def _is_plain(sign: str, name: str, roles: Sequence[str]) -> bool:
    """Whether a sign needs no legend, as `X` for `x`, or `R` for the role `red`."""
    word = name.split()[-1]
    return sign == word.upper() or (word in roles and sign == word[0].upper()) or sign == word


def _board(board: Board, scene: Scene, signs: dict[int, Text]) -> Iterator[Text]:
    """The lines of one board. The last move's cells are in brackets."""
    standing = (piece for piece in scene.pieces if not piece.end and piece.look in signs)
    top = {piece.cell: signs[piece.look] for piece in sorted(standing, key=lambda x: _is_on_top(scene.looks[x.look]))}
    if board.chart:
        yield from chart_lines(board.chart, top, scene.marked)
        return
    columns = [printable(x, 8) if scene.has_labels else "" for x in board.columns]
    rows = [printable(y, 8) if scene.has_labels else "" for y in board.rows]
    size = max(map(cell_len, [*columns, *(sign.plain for sign in signs.values()), "."]))
    margin = max(map(cell_len, rows), default=0)
    if board.title:
        yield Text(" " * (margin + 1) + printable(board.title, 40), "bold")
    for y, label in zip(board.rows, rows, strict=True):
        line = Text.assemble((label.rjust(margin), "dim"), " ")
        for cell in (f"{board.id} {x} {y}" for x in board.columns):
            sign = top.get(cell) or Text(" " if cell in scene.gaps else ".", "dim")
            left, right = "[]" if cell in scene.marked else "  "
            line += Text.assemble(" " * (size - sign.cell_len), left, sign, right)
        yield line
    if scene.has_labels:
        yield Text(" " * (margin + 1) + "".join(f" {label:>{size}} " for label in columns), "dim")


def _is_on_top(look: Look) -> bool:
    return look.figure not in ("tile", "badge")


def _signs(looks: Sequence[Look], standing: Container[int], encoding: str) -> dict[int, Text]:
    """The sign of each look, by its number. Signs are handed out by name, to stay the same from step to step."""
    signs: dict[int, Text] = {}
    for number, look in sorted(enumerate(looks), key=lambda item: (not item[1].sign, item[1].name)):
        if number in standing and look.figure != "shade":
            taken = {sign.plain for sign in signs.values()}
            fit = (printable(sign) for sign in _candidates(look) if sign and _can_print(sign, encoding))
            signs[number] = Text(
                look.sign or next((sign for sign in fit if sign not in taken), "?"), _style(look.colour)
            )
    return signs


def _can_print(text: str, encoding: str) -> bool:
    return text.encode(encoding, "ignore").decode(encoding) == text


def _candidates(look: Look) -> Iterable[str]:
    letter = look.name.rpartition(" ")[2][:1]
    first = look.glyph or _SIGNS.get(look.figure) or letter.upper()
    return first, first.swapcase(), *look.name.rpartition(" ")[2].upper(), *"@%&$+*", *string.ascii_letters


def _style(colour: str) -> str:
    """The text style for a colour. Near black and near white are not used, since they vanish on some terminals."""
    brightness = sum(bytes.fromhex(colour[1:])) / 3
    if brightness < 70:
        return ""
    return "bold" if brightness > 215 else f"bold {colour}"


def _sidebar(scene: Scene, roles: Sequence[str]) -> Iterator[Text]:
    counters = (
        " ".join(filter(None, (x.name, "" if x.role is None else roles[x.role], x.value))) for x in scene.counters
    )
    yield from (Text(printable(note, 2000)) for note in scene.notes)
    if scene.counters:
        yield Text(printable(", ".join(counters), 2000))
    links = [piece.fact for piece in scene.pieces if piece.end]
    if links:
        yield Text(printable(" ".join(links), 2000))
    for table in scene.tables:
        yield from _ring(table)
        for heading, entries in () if table.ring else table.rows:
            title = f"{table.name} {heading}".rstrip()
            yield Text(printable(f"{title}: {', '.join(entry.text for entry in entries)}", 2000))


def _ring(table: SidebarTable) -> Iterator[Text]:
    """Pits in two rows. A store stands in just one, where play comes to it."""
    counts = {place: " ".join(entry.text for entry in entries) for place, entries in table.rows}
    rows = [[printable(f"{place}: {counts.get(place, '')}", 40) for place in row] for row in table.ring]
    if rows and table.ring[0][0] == table.ring[1][0]:
        rows[0][-1] = ""
        rows[1][0] = ""
    width = max((cell_len(text) for row in rows for text in row), default=0)
    yield from (Text("  ".join(set_cell_size(text, width) for text in row)) for row in rows)
