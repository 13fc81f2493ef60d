"""The two texts of a video game, its rules and a level, and the one text that holds both."""

import glob
import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path

from ggp.core.source import Source
from ggp.errors import UsageError
from ggp.runtime.storage import as_typed
from ggp.wording import printable

LEVEL_MARK = "--- level ---"
"""The line between the rules and the level, where they are in one text."""

_BEGINNING = re.compile(r"(?:\s|#[^\n]*+)*+(?:BasicGame|GameSpace)(?![^\s#])")
_SPRITE_SET = re.compile(r"(?m)^[^\S\n]*+SpriteSet[^\S\n]*+(?:#|$)")
_MARKED_LINE = re.compile(rf"(?m)^{LEVEL_MARK}[^\S\n]*+(?:\n|\Z)")
_LEVEL_NAME = re.compile(r"(.+)_lvl([0-9]+)")


@dataclass(frozen=True)
class VgdlSource(Source):
    """A video game. Its `text` has the rules, the `LEVEL_MARK` and the level, and is all that it takes to play it."""

    rules: Source
    level: Source

    @classmethod
    def of(cls, rules: Source, level: Source) -> "VgdlSource":
        rules, level = (Source(part.name, as_typed(part.text)) for part in (rules, level))
        return cls(level.name, f"{rules.text.rstrip()}\n{LEVEL_MARK}\n{level.text.rstrip()}\n", rules, level)

    @property
    def digest(self) -> str:
        """SHA-256 of the game. Comments, blank lines and spaces after a line's first word do not change it."""
        lines = (re.sub(r"(?<=\S)\s+", " ", line.partition("#")[0]).rstrip() for line in self.rules.text.split("\n"))
        level = self.level.text.rstrip().split("\n")
        return hashlib.sha256(ascii([list(filter(None, lines)), list(map(str.rstrip, level))]).encode()).hexdigest()


def is_vgdl(text: str) -> bool:
    """Whether a text begins like the rules of a video game, or has their `SpriteSet`."""
    typed = as_typed(text)
    return bool(_BEGINNING.match(typed) or _SPRITE_SET.search(typed))


def needs_gdl(what: str, game: str) -> UsageError:
    """The error for something that cannot be done with a video game."""
    return UsageError(f"{what} needs rules in GDL, and {printable(game)} is a video game in VGDL")


def from_one_text(source: Source) -> VgdlSource:
    """A video game whose level follows its rules."""
    parts = _MARKED_LINE.split(as_typed(source.text), maxsplit=1)
    if len(parts) == 1:
        raise UsageError(f"{printable(source.name)} has rules in VGDL, but no level: add one after a line {LEVEL_MARK}")
    game = VgdlSource.of(Source(source.name, parts[0]), Source(f"the level of {source.name}", parts[1]))
    return replace(game, name=source.name)


def video_game_in(path: Path, source: Source) -> VgdlSource | None:
    """The video game that a file with this text is a part of, if any. Rules alone stand for their first level."""
    if is_vgdl(source.text):
        first_level = path.with_stem(f"{path.stem}_lvl0")
        if _MARKED_LINE.search(as_typed(source.text)):
            return from_one_text(source)
        if not first_level.is_file():
            raise UsageError(f"{printable(str(path))} has rules in VGDL, but no level {first_level.name} is beside it")
        return VgdlSource.of(source, Source.from_file(first_level))
    named_as_level = _LEVEL_NAME.fullmatch(path.stem)
    if not named_as_level and _looks_like_a_level(source.text):
        advice = "name it as NAME_lvl0.txt is, with its rules in NAME.txt beside it"
        raise UsageError(f"{printable(str(path))} looks like a VGDL level: {advice}")
    if not named_as_level or re.search(r"(?i)role\s*\(|\(\s*role\s", source.text):
        return None
    rules = path.with_stem(named_as_level[1])
    if not rules.is_file():
        raise UsageError(
            f"{printable(str(path))} is named as a VGDL level, but its rules {rules.name} are not beside it"
        )
    return VgdlSource.of(Source.from_file(rules), source)


def with_each_level(game: VgdlSource) -> list[VgdlSource]:
    """A game's rules with each level that is beside their file, in the order of their numbers."""
    rules = Path(game.rules.name)
    numbered = {}
    for path in rules.parent.glob(f"{glob.escape(rules.stem)}_lvl*{glob.escape(rules.suffix)}"):
        named = _LEVEL_NAME.fullmatch(path.stem)
        if named and named[1] == rules.stem:
            numbered[int(named[2])] = path
    return [VgdlSource.of(game.rules, Source.from_file(numbered[number])) for number in sorted(numbered)]


def _looks_like_a_level(text: str) -> bool:
    """Whether a text is a rectangle with an avatar's usual symbol in it, and with nothing that GDL would need."""
    lines = text.rstrip().split("\n")
    return len(lines) > 1 and len(set(map(len, lines))) == 1 and "A" in text and "(" not in text
