"""What each entry of a hints file has found in its game."""

from collections.abc import Iterator
from typing import NamedTuple

from ggp.boards.artist import Artist
from ggp.boards.hints import Hints, PieceHint
from ggp.core.game import Game
from ggp.core.terms import TOKEN
from ggp.gdl.terms import is_variable
from ggp.geometry.shapes import flatten, name_in
from ggp.reasoner.game import rules_of
from ggp.wording import counted, suggestion


class HintFinding(NamedTuple):
    """One entry of the file, and what has come of it."""

    entry: str
    matches: int
    """The facts, moves or roles that it fits, in the rules or in random play."""
    remark: str


def findings(artist: Artist, hints: Hints) -> list[HintFinding]:
    """What each piece, hidden name, role and key of the hints matches in the game."""
    design = artist.design
    roles = artist.game.roles
    states = [design.sample.initial, *(step.after for step in design.sample.steps)]
    facts = frozenset[str]().union(*states, *map(design.drawn, design.sample.snapshots))
    moves: set[str] = {move for step in design.sample.steps for own in step.legal for move in own}
    names = {name_in(fact) for fact in facts}
    return [
        *_of_pieces(hints, facts),
        *(_of_name(f"hide {name}", name, names, "fact") for name in hints.hide),
        *(_of_name(f"role {role}", role, set(roles), "role") for role in hints.roles),
        *(_of_name(f"key {key}", move, moves, "move") for move, key in hints.keys.items()),
    ]


def certain_misses(game: Game, hints: Hints) -> Iterator[str]:
    """The entries that the rules rule out. Random play may simply not have met the others."""
    sheet = rules_of(game)
    words = {*sheet.spelling, *TOKEN.findall(hints.rules.lower())}
    entries = [
        *((piece.text, [name_in(piece.pattern.shape), *piece.pattern.args]) for piece in hints.pieces),
        *((pattern, [name_in(pattern), *flatten(pattern).args]) for pattern in hints.words),
        *((f"hide {name}", [name]) for name in hints.hide),
        *((f"key {key}", [name_in(move), *flatten(move).args]) for move, key in hints.keys.items()),
    ]
    for entry, symbols in entries:
        unknown = [symbol for symbol in symbols if not is_variable(symbol) and symbol not in words]
        if unknown:
            yield f"{entry}: the rules have no {unknown[0]}{suggestion(unknown[0], words, most=1)}"
    for role in (role for role in hints.roles if role not in sheet.roles):
        yield f"role {role}: the roles are {', '.join(sheet.roles)}"


def _of_pieces(hints: Hints, facts: frozenset[str]) -> Iterator[HintFinding]:
    """The findings for the pieces. A fact counts for the first piece that it fits, since that one draws it."""
    left = set(facts)
    for piece in hints.pieces:
        own = {fact for fact in left if _fits(piece, fact)}
        left -= own
        alike = sorted(fact for fact in facts if name_in(fact) == name_in(piece.pattern.shape))
        if own:
            remark = f"{counted(len(own), 'fact')}, such as {min(own)}"
        elif any(_fits(piece, fact) for fact in alike):
            remark = "nothing: an earlier piece takes all that it fits"
        elif alike:
            remark = f"nothing in random play, where such facts look like {alike[0]}"
        else:
            remark = f"nothing in random play{suggestion(name_in(piece.pattern.shape), map(name_in, facts), most=1)}"
        yield HintFinding(piece.text, len(own), remark)


def _fits(piece: PieceHint, fact: str) -> bool:
    shape, args = flatten(fact)
    pairs = zip(piece.pattern.args, args, strict=True)
    return shape == piece.pattern.shape and all(is_variable(wanted) or wanted == arg for wanted, arg in pairs)


def _of_name(entry: str, name: str, known: set[str], kind: str) -> HintFinding:
    if name in known:
        return HintFinding(entry, 1, f"the {kind} {name}")
    return HintFinding(entry, 0, f"nothing: no such {kind} was met{suggestion(name, known, most=1)}")
