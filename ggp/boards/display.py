"""A state on its own, as a notebook shows it, or as text."""

import functools
import io
import sys
from html import escape
from pathlib import Path

from ggp.boards.artist import Artist
from ggp.boards.finding import artist_for
from ggp.boards.markup import scene_as_html
from ggp.boards.text import print_scene
from ggp.boards.video.artist import VideoArtist
from ggp.core.engine import Engine
from ggp.core.game import State, facts_of, origin_of
from ggp.reasoner.game import GdlGame
from ggp.reasoner.prover.engine import Prover


def state_as_html(state: State) -> str:
    """A state's board and other facts. An unpickled state does not know its game, so it shows only facts."""
    origin = origin_of(state)
    if not origin or not (artist := _artist(origin)):
        return f"<code>{escape(repr(state))}</code>"
    return scene_as_html(artist.scene(facts_of(state)), origin.roles)


def state_as_text(state: State) -> str:
    """A state as `ggp show` draws it."""
    origin = origin_of(state)
    if not origin or not (artist := _artist(origin)):
        return repr(state)
    text = io.StringIO()
    print_scene(artist.scene(facts_of(state)), origin.roles, text, indent=0)
    return text.getvalue()


@functools.lru_cache(maxsize=8)
def _artist(engine: Engine) -> Artist | VideoArtist | None:
    if isinstance(engine, Prover):
        return artist_for(GdlGame(engine, engine, ""), Path(engine.sheet.source.name))
    video = sys.modules.get("ggp.vgdl.engine")  # Importing it would load its kernels, whatever the game is.
    return VideoArtist.of(engine) if video and isinstance(engine, video.VgdlEngine) else None
