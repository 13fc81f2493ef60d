"""From a name, a path or text to a `Game` with its engine."""

import copyreg
import math
import os
import time
from collections.abc import Callable
from typing import Any

from ggp.core.engine import Engine
from ggp.core.game import Game
from ggp.core.source import Source
from ggp.errors import CircuitError, UsageError
from ggp.gdl.rulesheet import Rulesheet
from ggp.library import find_source
from ggp.reasoner.cache import CircuitCache
from ggp.reasoner.crosscheck import crosscheck
from ggp.reasoner.game import GdlGame, prover_of, rules_if_any, rules_of
from ggp.reasoner.grounding.grounder import OutOfTime, TransientBuildError, ground
from ggp.reasoner.prover.engine import Prover
from ggp.runtime.compile_workers import load_kernels
from ggp.runtime.limit import UNLIMITED, Limit
from ggp.vgdl.game import VideoGame
from ggp.vgdl.source import VgdlSource, from_one_text, is_vgdl
from ggp.wording import describe_failure, printable

ENGINES = ("auto", "circuit", "prover")
BUILD_SECONDS = 60.0
_LEAST_CHECKING_SECONDS = 0.15
_MOST_CHECKING_SECONDS = 0.75
_CHECKING_SHARE = 0.1  # Of the time that the build took.


def load(game: str | os.PathLike[str], engine: str = "auto", *, seconds: float = BUILD_SECONDS) -> Game:
    """Load a rulesheet file, a level of a video game in VGDL, or a bundled game by its name.

    `engine="auto"` takes the circuit if that can be built within `seconds`, and the prover otherwise.
    """
    return _load(find_source(game), engine, seconds)


def loads(text: str, engine: str = "auto", *, seconds: float = BUILD_SECONDS) -> Game:
    """Load a game from the text of its rules. The options are those of `load`."""
    return _load(source_in(text), engine, seconds)


def _load(source: Source, engine: str, seconds: float) -> Game:
    if engine not in ENGINES:
        raise UsageError(f"the engine must be one of {', '.join(ENGINES)}, not {printable(str(engine))}")
    if isinstance(source, VgdlSource):
        return with_engine(VideoGame.read_and_warn(source, stacklevel=3), engine)
    sheet = Rulesheet.read_and_warn(source, stacklevel=3)
    game = on_prover(sheet)
    return game if engine == "prover" else with_engine(game, engine, build_limit(seconds))


def source_in(text: str, name: str = "<rules>") -> Source:
    """The rules in a text, of either language."""
    source = Source.from_text(text, name)
    return from_one_text(source) if is_vgdl(source.text) else source


def game_in(source: Source) -> Game:
    """A game of either language that can be played at once. Its flaws are passed over."""
    return VideoGame(source) if isinstance(source, VgdlSource) else on_prover(Rulesheet.read(source))


def on_prover(sheet: Rulesheet) -> Game:
    """A game that can be played at once."""
    prover = Prover(sheet)
    return GdlGame(prover, prover, "it was asked for")


def build_limit(seconds: float = BUILD_SECONDS) -> Limit:
    """A limit for building a circuit. Its time starts once the kernels are loaded, which is no fault of the game."""
    load_circuit_kernels()
    return Limit.of(seconds)


def with_engine(game: Game, engine: str = "auto", limit: Limit | None = None) -> Game:
    """The game on the given engine in place of the prover. Without a limit, a circuit gets `BUILD_SECONDS`.

    A game that has no rulesheet stays on its own engine, and has no circuit.
    """
    sheet = rules_if_any(game)
    if sheet is None and engine == "circuit":
        raise CircuitError(f"{game.name} has no circuit: it is not written in GDL")
    if sheet is None or engine == "prover":
        return game
    prover = prover_of(game)
    try:
        circuit, reason = _circuit(game, limit or build_limit(), trust_failures=engine == "auto")
    except CircuitError as failure:
        if engine == "circuit":
            raise CircuitError(f"{sheet.source.name} has no circuit: {failure}") from None
        return GdlGame(prover, prover, f"there is no circuit: {failure}")
    return GdlGame(circuit, prover, reason)


def on_circuit(game: Game) -> Game:
    """The game on its circuit, which is built now if need be. Raises `CircuitError` if there is none."""
    return game if game.engine == "circuit" else with_engine(game, "circuit")


def load_circuit_kernels(*others: str) -> None:
    """Load what a circuit runs on, and other modules. That takes half a second, or at first many, so do it early."""
    load_kernels("ggp.reasoner.lanes.engine", *others)


def with_cached_circuit(game: Game) -> Game | None:
    """The game on a circuit that some process has built already, if there is one."""
    found = _cached_circuit(game, _cache_of(game))
    if found:
        return GdlGame(found[0], prover_of(game), found[1])
    return None


def _circuit(game: Game, limit: Limit, trust_failures: bool) -> tuple[Engine, str]:
    """The circuit from the cache or newly built, and a note on which of the two it is."""
    load_circuit_kernels()
    asked = time.perf_counter()
    seconds = limit.seconds
    deadline = asked + seconds
    cache = _cache_of(game)
    with cache.circuit.one_builder(limit):
        started = time.perf_counter()
        try:
            found = _cached_circuit(game, cache)
            if found:
                return found
            reason = trust_failures and cache.read_failure(seconds)
            if not reason:
                return _new_circuit(game, cache, limit)
        except (MemoryError, OSError) as failure:
            raise TransientBuildError(f"building it failed: {describe_failure(failure)}") from None
        except CircuitError as failure:
            was_called_off = limit.is_up and time.perf_counter() < deadline
            if not was_called_off and not isinstance(failure, TransientBuildError):
                cache.write_failure(str(failure), deadline - started if isinstance(failure, OutOfTime) else math.inf)
            raise
    raise CircuitError(f"{reason} (remembered from an earlier try)")


def _cache_of(game: Game) -> CircuitCache:
    # Imported here and below, so that work on the prover alone does not wait for numba.
    from ggp.reasoner.backends.choice import most_operands

    return CircuitCache(rules_of(game).digest, most_operands())


def _cached_circuit(game: Game, cache: CircuitCache) -> tuple[Engine, str] | None:
    from ggp.reasoner.compiler.compiled_game import CompiledGame
    from ggp.reasoner.lanes.engine import Circuit

    stored = cache.circuit.read()
    if not stored:
        return None
    compiled = CompiledGame.from_bytes(stored)
    circuit = Circuit(compiled, prover_of(game).traits, prover_of(game).initial)
    return circuit, f"{compiled.propnet.gate_count:,} gates, from the cache"


def _new_circuit(game: Game, cache: CircuitCache, limit: Limit) -> tuple[Engine, str]:
    from ggp.reasoner.compiler.compiled_game import compile_game
    from ggp.reasoner.lanes.engine import Circuit

    started = time.perf_counter()
    prover = prover_of(game)
    compiled = compile_game(ground(rules_of(game), limit), game.roles, prover.initial)
    circuit = Circuit(compiled, prover.traits, prover.initial)
    seconds = _LEAST_CHECKING_SECONDS + _CHECKING_SHARE * (time.perf_counter() - started)
    crosscheck(circuit, prover, min(seconds, _MOST_CHECKING_SECONDS))
    cache.circuit.write(compiled.to_bytes())
    return circuit, f"{compiled.propnet.gate_count:,} gates, built in {time.perf_counter() - started:.2f} s"


def unpickle_game(name: str, text: str, engine: str) -> Game:
    """A game from what its pickle holds. Stored pickles name this function, so it stays where it is."""
    return with_engine(on_prover(Rulesheet.read(Source(name, text))), engine, UNLIMITED)


def _pickled(game: Game) -> tuple[Callable[..., Any], tuple[str, str, str]]:
    source = rules_of(game).source
    return unpickle_game, (source.name, source.text, game.engine)


copyreg.pickle(GdlGame, _pickled)
