"""A scene as HTML that needs no script and no style sheet."""

from collections.abc import Iterator, Sequence
from html import escape

from ggp.boards.scene import LINE, Board, Look, Scene, Screen, Sprite

_PIXELS_A_CELL = 40
_WIDEST_SCREEN = 640
_MARGIN = 50
_GROUND = "#efe6d2"
_INK = "#23262e"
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


def scene_as_html(scene: Scene, roles: Sequence[str]) -> str:
    """The boards as SVG, and a table of the other facts."""
    boards = "".join("".join(_board(scene, board)) for board in scene.boards)
    if scene.screen:
        boards = "".join(_screen(scene.screen, scene.looks)) + _legend(scene.screen, scene.looks)
    columns = f"repeat({max(1, scene.across)},max-content)"
    grid = f'<div style="display:grid;gap:{0 if scene.are_joined else 30}px;grid-template-columns:{columns}">'
    rows = [(f"{x.name} {'' if x.role is None else roles[x.role]}", x.value) for x in scene.counters]
    for table in scene.tables:
        rows += [(f"{table.name} {heading}", ", ".join(x.text for x in entries)) for heading, entries in table.rows]
    cells = "".join(f"<tr><th>{escape(name.strip())}</th><td>{escape(value)}</td></tr>" for name, value in rows)
    return f"<div>{grid}{boards}</div><table>{cells}</table></div>"


def _board(scene: Scene, board: Board) -> Iterator[str]:
    width = 100 * len(board.columns) + _MARGIN
    height = 100 * len(board.rows) + _MARGIN
    places = {
        f"{board.id} {column} {row}": (100 * across, 100 * down)
        for down, row in enumerate(board.rows)
        for across, column in enumerate(board.columns)
    }
    yield f'<svg viewBox="-{_MARGIN} 0 {width} {height}" width="{width * _PIXELS_A_CELL // 100}" text-anchor="middle">'
    yield f"<title>{escape(board.title)}</title>"
    ground = f'width="100" height="100" fill="{scene.colour or _GROUND}" stroke="#0003" stroke-width="2"'
    yield from (f'<rect x="{x}" y="{y}" {ground}/>' for cell, (x, y) in places.items() if cell not in scene.gaps)
    if scene.has_labels:
        yield from (_text(x, 100 * across + 50, height - 24, 28, "#888") for across, x in enumerate(board.columns))
        yield from (_text(y, -24, 100 * down + 50, 28, "#888") for down, y in enumerate(board.rows))
    for piece in (piece for piece in scene.pieces if piece.cell in places):
        look = scene.looks[piece.look]
        x, y = places[piece.cell]
        end_x, end_y = places.get(piece.end or "", (x, y))
        if look.figure == LINE:
            yield f'<path d="M{x + 50} {y + 50} {end_x + 50} {end_y + 50}" stroke="{_INK}" stroke-width="10"/>'
        else:
            yield f'<g transform="translate({(x + end_x) // 2} {(y + end_y) // 2})" color="{look.colour}">'
            yield f"<title>{escape(piece.fact)}</title>{_figure(look)}</g>"
    yield "</svg>"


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
