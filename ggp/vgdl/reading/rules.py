"""Reading the rules of a video game: its first line, and its four sections."""

from collections import Counter
from collections.abc import Mapping

from ggp.core.source import Source
from ggp.vgdl.description import EDGE, Ending, Interaction, Rules
from ggp.vgdl.layout import MAX_CELL, MAX_ENDINGS, MAX_INTERACTIONS, MAX_TYPES
from ggp.vgdl.ontology import ENDINGS, GAME_FIELDS
from ggp.vgdl.reading.fields import FieldReader
from ggp.vgdl.reading.interaction_set import interactions_in
from ggp.vgdl.reading.notes import Notes
from ggp.vgdl.reading.outline import Line, outline_of
from ggp.vgdl.reading.sprite_set import GIVEN_TYPES, SpriteSet, names_under
from ggp.wording import suggestion

_SECTIONS = ("SpriteSet", "InteractionSet", "LevelMapping", "TerminationSet")
_MAX_EDGE_EFFECTS = 4 * MAX_INTERACTIONS  # The room in `Tables.edges`.


def read_rules(notes: Notes) -> Rules:
    """The rules of a file, without its faulty lines. Raises `SourceError` at a fault that hides all the rest."""
    source = notes.source
    game = outline_of(source)
    if game.head.text != "BasicGame":
        raise source.fault(game.head.position, f"only a BasicGame can be played, and this is a {game.head.text}")
    sections = _sections(game, source)
    reader = FieldReader(notes, {*GIVEN_TYPES, *names_under(sections["SpriteSet"])})
    settings = reader.values(game.fields, GAME_FIELDS)
    reader.warn_of_unknown(game.fields, GAME_FIELDS, "BasicGame")
    if settings["no_players"] != 1:
        cause = f"this is a game for {settings['no_players']} players, and only single-player games can be played"
        raise source.fault(game.fields["no_players"].position, cause)
    if settings["square_size"] != -1 and not 1 <= settings["square_size"] <= MAX_CELL:
        raise reader.notes.past_limit(game.fields["square_size"].position, f"square_size must be from 1 to {MAX_CELL}")
    sprites = SpriteSet(sections["SpriteSet"], reader)
    return Rules(
        square_size=settings["square_size"] if settings["square_size"] > 0 else None,
        obstacles=settings["obs"],
        types=sprites.types,
        order=sprites.order,
        interactions=_interactions(_flat(sections["InteractionSet"], reader), reader),
        endings=_endings(_flat(sections["TerminationSet"], reader), reader),
        symbols=_symbols(_flat(sections["LevelMapping"], reader), reader),
    )


def _sections(game: Line, source: Source) -> Mapping[str, list[Line]]:
    sections: dict[str, list[Line]] = {name: [] for name in _SECTIONS}
    for line in game.children:
        name, position = line.head
        if name not in sections or line.right is not None:
            hint = suggestion(name[:200], _SECTIONS, most=1) or f", so it must be indented under one{_tabs(source)}"
            raise source.fault(position, f"{name} is none of the sections {', '.join(_SECTIONS)}{hint}")
        sections[name] += line.children
        _refuse_sections_under(line, source)
    if not sections["SpriteSet"]:
        raise source.fault(game.head.position, "the game has no SpriteSet")
    return sections


def _refuse_sections_under(above: Line, source: Source) -> None:
    for line in above.children:
        if line.head.text in _SECTIONS and line.right is None:
            cause = f"{line.head.text} is indented under {above.head.text}{_tabs(source)}"
            raise source.fault(line.head.position, cause)
        _refuse_sections_under(line, source)


def _tabs(source: Source) -> str:
    return " (a tab counts as one space)" if "\t" in source.text else ""


def _flat(lines: list[Line], reader: FieldReader) -> list[Line]:
    """The lines of a section in which nothing nests."""
    for line in lines:
        for child in line.children:
            cause = f"it is indented further than line {line.head.position.line}{_tabs(reader.source)}"
            reader.notes.warn(child.head.position, f"this line is ignored, since {cause}")
    return lines


def _interactions(lines: list[Line], reader: FieldReader) -> tuple[Interaction, ...]:
    interactions = list[Interaction]()
    count = 0
    at_the_edge = Counter[str]()
    for line in lines:
        own = []
        with reader.notes.going_on():
            own = list(interactions_in(line, reader))
        interactions += own
        count += sum(max(1, interaction.effect.fields["repeat"]) for interaction in own)
        at_the_edge.update(interaction.first for interaction in own if interaction.second == EDGE)
        if count > MAX_INTERACTIONS:
            cause = f"there are more interactions than the limit of {MAX_INTERACTIONS:,}"
            raise reader.notes.past_limit(line.head.position, cause)
        if sum(number**2 for number in at_the_edge.values()) > _MAX_EDGE_EFFECTS:
            cause = f"each line with {EDGE} repeats all those of its sprite, and that passes the limit"
            raise reader.notes.past_limit(line.head.position, f"{cause} of {_MAX_EDGE_EFFECTS:,} effects")
    return tuple(interactions)


def _endings(lines: list[Line], reader: FieldReader) -> tuple[Ending, ...]:
    if len(lines) > MAX_ENDINGS:
        raise reader.notes.past_limit(
            lines[MAX_ENDINGS].head.position, f"there are more endings than the limit of {MAX_ENDINGS}"
        )
    endings = []
    for line in lines:
        with reader.notes.going_on():
            endings.append(_ending(line, reader))
    return tuple(endings)


def _ending(line: Line, reader: FieldReader) -> Ending:
    name, position = line.head
    if name not in ENDINGS:
        raise reader.source.fault(
            position, f"there is no ending called {name}{suggestion(name[:200], ENDINGS, most=1)}"
        )
    known = ENDINGS[name].fields
    fields = reader.values(line.fields, known)
    if fields.get("use_counter"):
        raise reader.source.fault(position, "use_counter is for two-player games, which cannot be played")
    reader.require(fields, known, line.head)
    reader.warn_of_unknown(line.fields, known, name)
    return Ending(ENDINGS[name], fields)


def _symbols(lines: list[Line], reader: FieldReader) -> Mapping[str, tuple[str, ...]]:
    symbols = {"w": ("wall",), "A": ("avatar",)} | dict[str, tuple[str, ...]]()
    for line in lines:
        with reader.notes.going_on():
            symbols[line.head.text] = _sprites_of_a_symbol(line, reader)
    return symbols


def _sprites_of_a_symbol(line: Line, reader: FieldReader) -> tuple[str, ...]:
    if line.right is None or len(line.left) > 1 or len(line.head.text) > 1 or line.fields:
        raise reader.source.fault(line.head.position, "a symbol is one character, defined as X > SPRITE SPRITE")
    if len(line.right) > MAX_TYPES:
        raise reader.notes.past_limit(line.head.position, f"this lists more sprites than the limit of {MAX_TYPES}")
    for word in line.right:
        reader.warn_unless_a_type(word)
    return tuple(word.text for word in line.right)
