"""A state on its own, as a notebook shows it, or as text."""

import functools
import io
from html import escape
from pathlib import Path

from ggp.boards.artist import Artist
from ggp.boards.finding import artist_for
from ggp.boards.markup import scene_as_html
from ggp.boards.text import print_scene
from ggp.core.engine import Engine
from ggp.core.game import State, facts_of, origin_of
from ggp.reasoner.game import GdlGame
from ggp.reasoner.prover.engine import Prover


def state_as_html(state: State) -> str:
    """A state's board and other facts. An unpickled state does not know its game, so it shows only facts."""
    artist = _artist(origin_of(state))
    if not artist:
        return f"<code>{escape(repr(state))}</code>"
    return scene_as_html(artist.scene(facts_of(state)), artist.game.roles)


def state_as_text(state: State) -> str:
    """A state as `ggp show` draws it."""
    artist = _artist(origin_of(state))
    if not artist:
        return repr(state)
    text = io.StringIO()
    print_scene(artist.scene(facts_of(state)), artist.game.roles, text, indent=0)
    return text.getvalue()


@functools.lru_cache(maxsize=8)
def _artist(prover: Engine | None) -> Artist | None:
    if not isinstance(prover, Prover):
        return None
    return artist_for(GdlGame(prover, prover, ""), Path(prover.sheet.source.name))
