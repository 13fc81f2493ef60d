"""Reading the `InteractionSet`."""

from collections.abc import Iterator

from ggp.vgdl.description import EDGE, TIME, EffectCall, Interaction
from ggp.vgdl.ontology import CONTINUOUS, EFFECTS, TIMER_FIELDS, Party
from ggp.vgdl.reading.fields import FieldReader
from ggp.vgdl.reading.outline import Line, Word
from ggp.wording import suggestion


def interactions_in(line: Line, reader: FieldReader) -> Iterator[Interaction]:
    """The interactions of one line: one for each of its second sprites."""
    if not line.right or len(line.left) < 2:
        raise reader.source.fault(line.head.position, "an interaction is written as SPRITE OTHER > EFFECT")
    if len(line.right) > 1:
        reader.notes.warn(line.right[0].position, f"{line.right[0].text} is ignored: the last word is the effect")
    first, *seconds = (_party(word, reader) for word in line.left)
    is_timed = TIME in (first, *seconds)
    if is_timed and len(seconds) > 1:
        raise reader.source.fault(line.head.position, "an interaction with TIME names one sprite, and nothing else")
    effect = _call(line.right[-1], line, reader, is_timed=is_timed)
    for second in seconds:
        pair = (second, first) if first in (EDGE, TIME) else (first, second)
        if pair[0] in (EDGE, TIME):
            raise reader.source.fault(line.head.position, "an interaction needs at least one sprite")
        if pair[1] in (EDGE, TIME) and Party.SECOND in effect.needs:
            reader.notes.warn(effect.position, f"{effect.name} needs two sprites, so with {pair[1]} it does nothing")
        yield Interaction(*pair, effect)


def _party(word: Word, reader: FieldReader) -> str:
    return word.text.upper() if word.text.upper() in (EDGE, TIME) else reader.type_named(word)


def _call(word: Word, line: Line, reader: FieldReader, *, is_timed: bool) -> EffectCall:
    name, position = word
    if name in CONTINUOUS:
        raise reader.source.fault(position, f"{name} needs continuous physics, and only games on a grid can be played")
    if name not in EFFECTS:
        raise reader.source.fault(
            position, f"there is no effect called {name}{suggestion(name[:200], EFFECTS, most=1)}"
        )
    known = {**EFFECTS[name].fields, **(TIMER_FIELDS if is_timed else {})}
    fields = reader.values(line.fields, known)
    reader.require(fields, known, word)
    if fields.get("repeating") and fields["timer"] < 1:
        raise reader.source.fault(position, "a repeating timer needs timer=1 or more, or its tick would never end")
    delayed = _delayed(line, reader) if name == "addTimer" else None
    reader.warn_of_unknown(line.fields, {*known, *(delayed.fields if delayed else ())}, name)
    return EffectCall(name, position, fields, delayed)


def _delayed(line: Line, reader: FieldReader) -> EffectCall:
    """The effect of a timer, which takes its fields from the same line."""
    word = line.fields["ftype"]
    if word.text == "addTimer":
        raise reader.source.fault(word.position, "a timer cannot add itself: give it repeating=True")
    effect_class = EFFECTS[word.text]
    fields = reader.values(line.fields, effect_class.fields)
    reader.require(fields, effect_class.fields, word)
    call = EffectCall(word.text, word.position, fields)
    if call.needs:
        reader.notes.warn(word.position, f"{word.text} needs a sprite, so from a timer it does nothing")
    return call
