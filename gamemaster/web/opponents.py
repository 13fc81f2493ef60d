"""The players that a page may name. They are made here, so no text of a page's is ever read as a player."""

from gamemaster.web.refusals import Refusal
from ggp.players.builtin import Searcher
from ggp.players.recipes import BUILT_IN, BuiltInRecipe, ObjectRecipe
from ggp.players.spec import HUMAN, Entrant, parse_player
from ggp.wording import printable

# A search's iterations, and the seconds that it has for a move in any case.
LEVELS: dict[str, tuple[int | None, float]] = {
    "easy": (20, 1.0),
    "medium": (1000, 1.0),
    "hard": (None, 1.0),
    "expert": (None, 5.0),
}


def opponents() -> dict[str, bool]:
    """Whether each searches, and so has a difficulty."""
    names = sorted(BUILT_IN.keys() - {HUMAN}, key=lambda name: (name != "auto", name))
    return {name: isinstance(BuiltInRecipe(name, "").create(), Searcher) for name in names}


def opponent(name: str, level: str) -> Entrant:
    if name not in (known := opponents()):
        raise Refusal(f"a player is one of {', '.join([HUMAN, *known])}, not {printable(name, 60)}")
    if not known[name] or (iterations := LEVELS[level][0]) is None:
        return parse_player(name)
    # As an object it gets a process and a clock, so a slow game cannot hold the match up.
    player = BuiltInRecipe(name, options := f"iterations={iterations}").create()
    return Entrant(f"{name} ({level})", f"{name}:{options}", ObjectRecipe.of(player))
