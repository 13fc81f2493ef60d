"""Levels of the arcade games. A text map and its game's rules become one plain rulesheet.

The comment at the top of a game's rules has the legend of its maps, and names the shared parts that it includes.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import gdl_games
from ggp.core.source import TOP, Position, Source
from ggp.wording import printable, suggestion

ARCADE = Path(gdl_games.__file__).parent / "arcade"
USUAL_STEPS = 100
MAX_STEPS = 200
MAX_SIDE = 32

_FLOOR = "."
_LEAST_NUMBERS = 50  # The rules count points up to here.
_SETTING = re.compile(r"(\w+)\s*:(?!-)\s*(.*)")
_LEGEND_ENTRY = re.compile(r"(?m)^;; +(\S) = ([a-z ]+?)(?: \((\d+)(?: to (\d+))?\))?$")


class LevelSource(Source):
    """The rulesheet of a level. Its rules serve all the levels, so some have no use in this one."""


class _Symbol(NamedTuple):
    kinds: list[str]
    fewest: int
    most: int


class _MapLine(NamedTuple):
    position: Position
    text: str


def arcade_games() -> dict[str, Path]:
    """The rules of each arcade game, which are whole only with a map."""
    return {path.stem: path for path in sorted(ARCADE.glob("*.rules"))}


def is_map(source: Source) -> bool:
    """Whether a source is a level's map.

    One that lacks its first line is known by its file's name, so that the error can say what is missing.
    """
    first = next(_lines(source), None)
    if first and re.match(r"(?i)game\s*:(?!-)", first.text):
        return True
    return source.name.lower().endswith(".map") and "role" not in source.text.lower()


def level_rulesheet(level: Source) -> Source:
    """The rulesheet of a level. Raises a `RuleError` that points into the map if that does not fit its game."""
    settings, rows = _read(level)
    rules = _rules(level, settings)
    steps = _steps(level, settings)
    legend = _legend(rules)
    _check_shape(level, rows)
    _check_symbols(level, rows, legend)
    included = re.findall(r"(?m)^;; include: (.*)", rules)[0].split()
    parts = [(ARCADE / "parts" / f"{name}.rules").read_text(encoding="utf-8") for name in included]
    facts = _facts([row.text for row in rows], legend, steps)
    return LevelSource(level.name, "\n".join([rules, *parts, *facts]))


def _lines(source: Source) -> Iterator[_MapLine]:
    """The lines of a map, without comments and blank lines."""
    for number, line in enumerate(source.text.split("\n"), 1):
        text = line.partition(";")[0].strip()
        if text:
            yield _MapLine(Position(number, len(line) - len(line.lstrip()) + 1), text)


def _read(level: Source) -> tuple[dict[str, _MapLine], list[_MapLine]]:
    settings = {}
    rows = []
    for line in _lines(level):
        setting = _SETTING.fullmatch(line.text)
        if not setting:
            rows.append(line)
        elif setting[1].lower() in ("game", "steps"):
            key = setting[1].lower()
            if key in settings:
                raise level.fault(line.position, f"{key} is given twice")
            settings[key] = line._replace(text=setting[2].lower())
        else:
            unknown = printable(setting[1].lower())
            raise level.fault(line.position, f"a map has the settings game and steps, not {unknown}")
    return settings, rows


def _rules(level: Source, settings: dict[str, _MapLine]) -> str:
    games = arcade_games()
    if "game" not in settings:
        raise level.fault(TOP, f"a map starts with a line such as `game: zelda` (the games are {', '.join(games)})")
    position, name = settings["game"]
    if name not in games:
        hint = suggestion(name[:50], games) or f" (they are {', '.join(games)})"
        raise level.fault(position, f"no arcade game is called {printable(name)}{hint}")
    return games[name].read_text(encoding="utf-8")


def _steps(level: Source, settings: dict[str, _MapLine]) -> int:
    position, text = settings.get("steps", (TOP, str(USUAL_STEPS)))
    if not re.fullmatch("[0-9]{1,3}", text) or not 1 <= int(text) <= MAX_STEPS:
        raise level.fault(position, f"steps must be a whole number from 1 to {MAX_STEPS}, not {printable(text)}")
    return int(text)


def _legend(rules: str) -> dict[str, _Symbol]:
    legend = {_FLOOR: _Symbol([], 0, MAX_SIDE**2)}
    for symbol, kinds, fewest, most in _LEGEND_ENTRY.findall(rules):
        legend[symbol] = _Symbol(kinds.split(), int(fewest or 0), int(most or fewest or MAX_SIDE**2))
    return legend


def _check_shape(level: Source, rows: list[_MapLine]) -> None:
    if not rows:
        raise level.fault(TOP, "the map has no rows")
    width = len(rows[0].text)
    if max(width, len(rows)) > MAX_SIDE:
        size = f"{width} by {len(rows)}"
        raise level.fault(rows[0].position, f"the map is {size}, and the limit is {MAX_SIDE} by {MAX_SIDE}")
    for position, text in rows:
        if len(text) != width:
            raise level.fault(position, f"the first row is {width} wide, but this one {len(text)}")


def _check_symbols(level: Source, rows: list[_MapLine], legend: dict[str, _Symbol]) -> None:
    places: dict[str, list[Position]] = {symbol: [] for symbol in legend}
    for (line, indent), text in rows:
        for column, symbol in enumerate(text, indent):
            if symbol not in legend:
                known = ", ".join(f"{key} {(entry.kinds or ['floor'])[0]}" for key, entry in legend.items())
                raise level.fault(Position(line, column), f"{symbol!r} is not in the legend ({known})")
            places[symbol].append(Position(line, column))
    for symbol, (kinds, fewest, most) in legend.items():
        count = len(places[symbol])
        if not fewest <= count <= most:
            wanted = f"exactly {most}" if fewest == most else f"{fewest} to {most}"
            position = places[symbol][most] if count > most else rows[0].position
            raise level.fault(position, f"the map needs {wanted} of {symbol} ({kinds[0]}), but has {count}")


def _facts(rows: list[str], legend: dict[str, _Symbol], steps: int) -> Iterator[str]:
    yield ";;; The level.\n;;;"
    yield from (f";;;     {row}" for row in rows)
    yield f"\n(width {len(rows[0])}) (height {len(rows)}) (last_step {steps})"
    characters = 0
    for y, row in zip(range(len(rows), 0, -1), rows, strict=True):
        for x, symbol in enumerate(row, 1):
            for kind in legend[symbol].kinds:
                if kind == "character":
                    characters += 1
                    yield f"(character {characters} {x} {y})"
                else:
                    yield f"(tile {x} {y} {kind})"
    yield from (f"(succ {number} {number + 1})" for number in range(max(steps, _LEAST_NUMBERS)))
