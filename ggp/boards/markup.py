"""A scene as HTML that needs no script and no style sheet."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from ggp.boards.scene import GRAPH, HEXAGONS, LINE, Board, Chart, Look, Scene, Screen, Sprite

_PIXELS_A_CELL = 40
_WIDEST_SCREEN = 640
_MARGIN = 50
_GROUND = "#efe6d2"
_INK = "#23262e"
_LABEL = "#888"
_MARKED = 'fill="#ffd23f66" stroke="#f0b400" stroke-width="3"'
_SQUARE = "h100v100h-100z"
_OUTLINES = {HEXAGONS: "m50-7.7 50 28.8v57.8l-50 28.8-50-28.8v-57.8z", GRAPH: "m50 8a42 42 0 1 0 .1 0z"}
_SOLID = 'fill="currentColor" stroke="#0006" stroke-width="2"'
_STROKE = 'fill="none" stroke="currentColor"'
_FIGURES = {  # Each is drawn in a square of 100 by 100.
    "disc": f'<circle cx="50" cy="50" r="39" {_SOLID}/>',
    "ring": f'<circle cx="50" cy="50" r="25" {_STROKE} stroke-width="11"/>',
    "cross": f'<path d="M28 28 72 72M72 28 28 72" {_STROKE} stroke-width="11" stroke-linecap="round"/>',
    "token": f'<rect x="11" y="11" width="78" height="78" rx="18" {_SOLID}/>',
    "card": f'<rect x="17" y="6" width="66" height="88" rx="8" {_SOLID}/>',
    "dot": '<circle cx="50" cy="50" r="14" fill="currentColor"/>',
    "tile": '<rect width="100" height="100" fill="currentColor"/>',
    "shade": '<rect width="100" height="100" fill="currentColor" opacity="0.22"/>',
    "badge": f'<circle cx="84" cy="16" r="10" {_SOLID}/>',
    "glyph": "",
}

_Places = Mapping[str, tuple[int, int]]
"""The top left corner of the square round each cell."""


class Tint(NamedTuple):
    """What is laid over a cell, as on a heat map."""

    colour: str
    text: str


def scene_as_html(scene: Scene, roles: Sequence[str], tints: Mapping[str, Tint] = {}) -> str:
    """The boards as SVG, and a table of the other facts."""
    boards = "".join(_board(scene, board, tints) for board in scene.boards)
    if scene.screen:
        boards = "".join(_screen(scene.screen, scene.looks)) + _legend(scene.screen, scene.looks)
    columns = f"repeat({max(1, scene.across)},max-content)"
    grid = f'<div style="display:grid;gap:{0 if scene.are_joined else 30}px;grid-template-columns:{columns}">'
    rows = [(f"{x.name} {'' if x.role is None else roles[x.role]}", x.value) for x in scene.counters]
    for table in scene.tables:
        rows += [(f"{table.name} {heading}", ", ".join(x.text for x in entries)) for heading, entries in table.rows]
    cells = "".join(f"<tr><th>{escape(name.strip())}</th><td>{escape(value)}</td></tr>" for name, value in rows)
    return f"<div>{grid}{boards}</div><table>{cells}</table></div>"


def _board(scene: Scene, board: Board, tints: Mapping[str, Tint]) -> str:
    places = {cell: (round(100 * x) - 50, round(100 * y) - 50) for cell, (x, y) in board.centres().items()}
    chart = board.chart
    margin = 0 if chart else _MARGIN
    width, height = (chart.width, chart.height) if chart else (len(board.columns), len(board.rows))
    box = f"-{margin} 0 {100 * width + margin:g} {100 * height + margin:g}"
    pixels = round((width + margin / 100) * _PIXELS_A_CELL)
    outline = _OUTLINES.get(scene.style, _SQUARE)
    tinted = {cell: tint for cell, tint in tints.items() if cell in places}
    parts = [
        f'<svg viewBox="{box}" width="{pixels}" text-anchor="middle"><title>{escape(board.title)}</title>',
        *(_chart(scene, chart, places) if chart else _squares(scene, board, places)),
        *(_shape(outline, places[cell], f'fill="{tint.colour}"') for cell, tint in tinted.items()),
        *(_shape(outline, places[cell], _MARKED) for cell in scene.marked if cell in places),
        *_pieces(scene, places),
        *(_text(x.text, places[cell][0] + 50, places[cell][1] + 50, 36, _INK) for cell, x in tinted.items()),
        "</svg>",
    ]
    return "".join(parts)


def _squares(scene: Scene, board: Board, places: _Places) -> Iterator[str]:
    yield from (_shape(_SQUARE, place, _ground(scene)) for cell, place in places.items() if cell not in scene.gaps)
    if scene.has_labels:
        below = 100 * len(board.rows) + _MARGIN // 2
        yield from (_text(x, 100 * across + 50, below, 28, _LABEL) for across, x in enumerate(board.columns))
        yield from (_text(y, -24, 100 * down + 50, 28, _LABEL) for down, y in enumerate(board.rows))


def _chart(scene: Scene, chart: Chart, places: _Places) -> Iterator[str]:
    for colour, start, end in chart.sides:
        ends = " ".join(f"{100 * value:.0f}" for value in (*start, *end))
        yield f'<path d="M{ends}" stroke="#0006" stroke-width="60" stroke-linecap="round"/>'
        yield f'<path d="M{ends}" stroke="{colour}" stroke-width="56" stroke-linecap="round"/>'
    yield from (_line(places[one], places[other], _LABEL, 5) for one, other in chart.lines)
    yield from (_shape(_OUTLINES[scene.style], place, _ground(scene)) for place in places.values())
    yield from (_text(text, round(100 * x), round(100 * y), 28, _LABEL) for text, x, y in chart.captions)
    yield from (_text(name, places[x][0] + 50, places[x][1] + 50, 24, _LABEL) for x, name in chart.names.items())


def _pieces(scene: Scene, places: _Places) -> Iterator[str]:
    for piece in (piece for piece in scene.pieces if piece.cell in places):
        look = scene.looks[piece.look]
        x, y = places[piece.cell]
        end_x, end_y = places.get(piece.end or "", (x, y))
        if look.figure == LINE:
            yield _line((x, y), (end_x, end_y), _INK, 10)
        else:
            yield f'<g transform="translate({(x + end_x) // 2} {(y + end_y) // 2})" color="{look.colour}">'
            yield f"<title>{escape(piece.fact)}</title>{_figure(look)}</g>"


def _ground(scene: Scene) -> str:
    return f'fill="{scene.colour or _GROUND}" stroke="#0003" stroke-width="2"'


def _shape(outline: str, corner: tuple[int, int], paint: str) -> str:
    return f'<path d="M{corner[0]} {corner[1]}{outline}" {paint}/>'


def _line(start: tuple[int, int], end: tuple[int, int], colour: str, width: int) -> str:
    ends = " ".join(str(value + 50) for value in (*start, *end))
    return f'<path d="M{ends}" stroke="{colour}" stroke-width="{width}"/>'


def _screen(screen: Screen, looks: Sequence[Look]) -> Iterator[str]:
    pixels = min(_WIDEST_SCREEN, _PIXELS_A_CELL * screen.columns)
    yield f'<svg viewBox="0 0 {100 * screen.columns} {100 * screen.rows}" width="{pixels}">'
    yield f'<rect width="100%" height="100%" fill="{_GROUND}"/>'
    for sprite in screen.sprites:
        look = looks[sprite.look]
        yield f'<g transform="translate({100 * sprite.x:g} {100 * sprite.y:g})" color="{look.colour}">'
        yield f"<title>{escape(look.name)}</title>{''.join(_sprite(sprite, look))}</g>"
    yield "</svg>"


def _sprite(sprite: Sprite, look: Look) -> Iterator[str]:
    if look.figure == "tile":
        yield f'<rect width="{100 * sprite.length}" height="100" fill="currentColor" shape-rendering="crispEdges"/>'
    else:
        yield f'<g transform="translate(50 50) scale({sprite.size:g}) translate(-50 -50)">{_figure(look)}</g>'
    if sprite.health is not None:
        yield f'<path d="M10 6h80" stroke="{_INK}" stroke-width="12"/>'
        yield f'<path d="M10 6h{80 * sprite.health:g}" stroke="#4cd97b" stroke-width="8"/>'
    if sprite.angle is not None:
        yield f'<path d="M82 36 100 50 82 64z" transform="rotate({sprite.angle} 50 50)" fill="{_INK}" stroke="#fff"/>'


def _legend(screen: Screen, looks: Sequence[Look]) -> str:
    shown = [looks[number] for number in sorted({sprite.look for sprite in screen.sprites})]
    entries = (
        f'<svg viewBox="0 0 100 100" width="16" color="{look.colour}">{_figure(look)}</svg>&nbsp;{escape(look.name)}'
        for look in shown
    )
    return f'<div style="max-width:{_WIDEST_SCREEN}px">{"&emsp; ".join(entries)}</div>'


def _figure(look: Look) -> str:
    outline = f'<path d="{escape(look.path)}" fill-rule="evenodd" {_SOLID}/>' if look.path else _FIGURES[look.figure]
    if look.figure == "glyph":
        return f'<g stroke="{_INK}" stroke-width="2">{_text(look.glyph, 50, 52, 88, "currentColor")}</g>'
    is_light = sum(bytes.fromhex(look.colour[1:])) > 450
    return outline + (look.glyph and _text(look.glyph, 50, 52, 44, _INK if is_light else "#fff"))


def _text(text: str, x: int, y: int, size: int, colour: str) -> str:
    font = f'font-size="{min(size, 130 // max(1, len(text)))}" fill="{colour}" dominant-baseline="central"'
    return f'<text x="{x}" y="{y}" {font}>{escape(text)}</text>'
