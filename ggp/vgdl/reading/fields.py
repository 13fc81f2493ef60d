"""Reading the fields of a line, such as `speed=0.5`, by what the ontology says they take."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from ggp.vgdl.layout import MAX_LISTED
from ggp.vgdl.ontology import DIRECTIONS, EFFECTS, PER_PLAYER, Direction, Fields, Required, Takes
from ggp.vgdl.reading.notes import Notes
from ggp.vgdl.reading.outline import Word
from ggp.wording import suggestion

MAX_NUMBER = 1_000_000

_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]+")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?[fFdD]?")


def no_such_type(name: str, types: Collection[str]) -> str:
    """What to say of a name that is no sprite's."""
    return f"there is no sprite called {name}{suggestion(name[:200], types, most=1)}"


class FieldReader:
    """Reads the fields of one file. What the framework would pass over becomes a warning."""

    def __init__(self, notes: Notes, types: Collection[str]) -> None:
        self.notes = notes
        self.source = notes.source
        self._types = types

    def type_named(self, word: Word) -> str:
        """The word, if it is the name of a sprite."""
        if word.text not in self._types:
            raise self.source.fault(word.position, no_such_type(word.text, self._types))
        return word.text

    def warn_unless_a_type(self, word: Word) -> None:
        if word.text not in self._types:
            self.notes.warn(word.position, no_such_type(word.text, self._types))

    def values(self, given: Mapping[str, Word], known: Fields) -> dict[str, Any]:
        """The value of every known field. One that has no default and is not given is None."""
        values = {name: None if isinstance(default, Takes | Required) else default for name, default in known.items()}
        for name in (name for name in given if name in known):
            value = self._value(name, given[name], known[name])
            if value is not None:
                values[name] = value
        return values

    def require(self, values: Mapping[str, Any], known: Fields, owner: Word) -> None:
        """Raise an error if a field that must be given is not."""
        for name, default in known.items():
            if isinstance(default, Required) and values[name] is None:
                raise self.source.fault(owner.position, f"{owner.text} needs the field {name}: {default.takes.value}")

    def warn_of_unknown(self, given: Mapping[str, Word], known: Collection[str], owner: str) -> None:
        for name in given.keys() - set(known):
            hint = suggestion(name[:200], known, most=1)
            self.notes.warn(given[name].position, f"{owner} has no field {name}, so it is ignored{hint}")

    def _value(self, name: str, word: Word, default: Any) -> Any:
        if not word.text:
            raise self.source.fault(word.position, f"the field {name} has no value")
        if isinstance(default, Takes | Required):
            return self._names(word, default.takes if isinstance(default, Required) else default)
        text = word.text.split(",")[0] if name in PER_PLAYER else word.text
        value = _literal(text, default)
        if value is None:
            self.notes.warn(word.position, f"{name} takes {_WANTED[type(default)]}, so {word.text} is ignored")
        elif isinstance(value, int | float) and abs(value) > MAX_NUMBER:
            raise self.notes.past_limit(word.position, f"{name} is beyond the limit of {MAX_NUMBER:,}")
        return value

    def _names(self, word: Word, takes: Takes) -> str | tuple[str, ...]:
        if takes is Takes.TYPE:
            return self.type_named(word)
        if takes is Takes.TYPES:
            names = tuple(self.type_named(word._replace(text=name)) for name in word.text.rstrip(",").split(","))
            if len(names) > MAX_LISTED:
                raise self.notes.past_limit(word.position, f"this lists more sprites than the limit of {MAX_LISTED}")
            return names
        if takes is Takes.EFFECT and word.text not in EFFECTS:
            hint = suggestion(word.text[:200], EFFECTS, most=1)
            raise self.source.fault(word.position, f"there is no effect called {word.text}{hint}")
        return word.text


_WANTED = {bool: "True or False", int: "a whole number", float: "a number", Direction: "UP, DOWN, LEFT or RIGHT"}


def _literal(text: str, default: bool | float | Direction) -> bool | float | Direction | None:
    """The value of a text, if it is of the default's kind."""
    if isinstance(default, Direction):
        return DIRECTIONS.get(text)
    if isinstance(default, bool):
        return {"true": True, "false": False}.get(text.lower())
    if isinstance(default, int):
        return int(max(-2 * MAX_NUMBER, min(float(text), 2 * MAX_NUMBER))) if _WHOLE_NUMBER.fullmatch(text) else None
    return float(text.rstrip("fFdD")) if _NUMBER.fullmatch(text) else None
