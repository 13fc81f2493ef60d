"""`VideoGame`: a game that is written in VGDL."""

import functools
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ggp.core.engine import Facts
from ggp.core.game import Game, State, own_facts
from ggp.core.sight import Sight
from ggp.core.source import Source
from ggp.core.terms import Term, canonical, sorted_terms
from ggp.errors import LimitError, RuleWarning, UsageError
from ggp.runtime.compile_workers import load_kernels
from ggp.vgdl.layout import MAX_SPRITES, MAX_TIMERS
from ggp.vgdl.observer import Observer
from ggp.vgdl.reading.reader import Reading, read
from ggp.vgdl.source import VgdlSource, from_one_text
from ggp.wording import printable

if TYPE_CHECKING:  # It loads kernels.
    from ggp.vgdl.engine import VgdlEngine


class VideoGame(Game):
    """One level of a video game."""

    _engine: "VgdlEngine"

    def __init__(self, source: VgdlSource, reading: Reading | None = None) -> None:
        load_kernels("ggp.vgdl.engine")
        from ggp.vgdl.engine import VgdlEngine
        from ggp.vgdl.machine import Machine

        self.source = source
        self.description, outlook, _ = reading or read(source)
        engine = VgdlEngine(Machine(self.description, outlook), source.digest)
        super().__init__(Path(source.name).stem, engine, "the rules are tables")

    @classmethod
    def read_and_warn(cls, source: VgdlSource, stacklevel: int) -> "VideoGame":
        """The game, with a `RuleWarning` for each flaw. `stacklevel` counts from the caller, as in `warnings.warn`."""
        reading = read(source)
        for part, problem in reading.warnings:
            warnings.warn(part.describe(problem), RuleWarning, stacklevel=stacklevel + 1)
        return cls(source, reading)

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[str, str]]:  # type: ignore[override]
        return unpickle_video_game, (self.source.name, self.source.text)

    def observe(self, state: State) -> Sight:
        return self._observer.sight_of(self._engine.bytes_of(own_facts(self, state)))

    def facts(self, state: State) -> tuple[Term, ...]:
        """What `observe` shows, as terms. A state also holds more, such as the speeds of its sprites."""
        seen = self.observe(state)
        facts = {f"(tick {seen.tick})", f"(score {seen.score})"}
        facts.update(f"(holds {name} {amount})" for name, amount in seen.resources.items())
        facts.update(f"(sprite {sprite.type} {sprite.x:g} {sprite.y:g})" for sprite in seen.sprites)
        return sorted_terms(map(canonical, facts))

    @functools.cached_property
    def _observer(self) -> Observer:
        return Observer(self._engine.machine)

    def _check_limits(self, facts: Facts) -> None:
        if any(map(self._engine.is_stop, facts)):
            raise LimitError(f"the game has passed the limit of {MAX_SPRITES:,} sprites, or of {MAX_TIMERS:,} timers")


def unpickle_video_game(name: str, text: str) -> VideoGame:
    """A game from what its pickle holds. Stored pickles name this function, so it stays where it is."""
    return VideoGame(from_one_text(Source(name, text)))


def video_engine_of(game: Game) -> "VgdlEngine":
    """A video game's engine. Raises `UsageError` if the game is not written in VGDL."""
    if not isinstance(game, VideoGame):
        raise UsageError(f"this needs a video game in VGDL, and {printable(game.name)} is none")
    return game._engine
