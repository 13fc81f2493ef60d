"""From a name, a path or text to a `Game` with its engine."""

import importlib
import math
import os
import time
from collections.abc import Callable

from ggp.errors import CircuitError, UsageError
from ggp.gdl.library import find_source
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.source import Source
from ggp.reasoner.cache import CircuitCache
from ggp.reasoner.engine import Engine, never
from ggp.reasoner.game import Game, prover_of, rules_of
from ggp.reasoner.grounding.grounder import OutOfTime, ground
from ggp.reasoner.prover.engine import Prover
from ggp.wording import printable

ENGINES = ("auto", "circuit", "prover")
BUILD_SECONDS = 60.0


def load(game: str | os.PathLike[str], engine: str = "auto", *, seconds: float = BUILD_SECONDS) -> Game:
    """Load a rulesheet file, or a bundled game by its name.

    `engine="auto"` takes the circuit if that can be built within `seconds`, and the prover otherwise.
    """
    return _load(find_source(game), engine, seconds)


def loads(text: str, engine: str = "auto", *, seconds: float = BUILD_SECONDS) -> Game:
    """As `load`, from the text of the rules."""
    return _load(Source.from_text(text), engine, seconds)


def _load(source: Source, engine: str, seconds: float) -> Game:
    if engine not in ENGINES:
        raise UsageError(f"the engine must be one of {', '.join(ENGINES)}, not {printable(str(engine))}")
    sheet = Rulesheet.read_and_warn(source, stacklevel=3)
    return with_engine(on_prover(sheet), engine, seconds)


def on_prover(sheet: Rulesheet) -> Game:
    prover = Prover(sheet)
    return Game(sheet, prover, prover, "it was asked for")


def with_engine(
    game: Game, engine: str = "auto", seconds: float = BUILD_SECONDS, should_stop: Callable[[], bool] = never
) -> Game:
    """A game that is on the prover, on the given engine instead."""
    if engine == "prover":
        return game
    sheet, prover = rules_of(game), prover_of(game)
    try:
        circuit, reason = _circuit(game, seconds, should_stop, trust_failures=engine == "auto")
    except CircuitError as failure:
        if engine == "circuit":
            raise CircuitError(f"{sheet.source.name} has no circuit: {failure}") from None
        return Game(sheet, prover, prover, f"there is no circuit: {failure}")
    return Game(sheet, circuit, prover, reason)


def load_circuit_kernels() -> None:
    """Takes half a second, and the first time much longer: call it before a clock starts."""
    importlib.import_module("ggp.reasoner.circuit.engine")


def _circuit(game: Game, seconds: float, should_stop: Callable[[], bool], trust_failures: bool) -> tuple[Engine, str]:
    # Imported here, so that work on the prover alone does not wait for numba.
    from ggp.reasoner.circuit.blueprint import Blueprint, build_blueprint
    from ggp.reasoner.circuit.engine import Circuit

    deadline, sheet, initial = time.monotonic() + seconds, rules_of(game), prover_of(game).initial
    cache = CircuitCache(sheet.digest)
    with cache.one_builder(lambda: should_stop() or time.monotonic() > deadline):
        started = time.monotonic()
        if stored := cache.read_circuit():
            blueprint, origin = Blueprint.from_bytes(stored), "from the cache"
        elif trust_failures and (reason := cache.read_failure(seconds)):
            raise CircuitError(f"{reason} (remembered from an earlier try)")
        else:
            try:
                blueprint = build_blueprint(ground(sheet, deadline, should_stop), game.roles, initial)
            except CircuitError as failure:
                if not should_stop():
                    cache.write_failure(
                        str(failure), deadline - started if isinstance(failure, OutOfTime) else math.inf
                    )
                raise
            except (MemoryError, OSError) as failure:
                raise CircuitError(f"building it failed: {failure!r}") from None
            cache.write_circuit(blueprint.to_bytes())
            origin = f"built in {time.monotonic() - started:.2f} s"
    return Circuit(blueprint, game.roles, initial), f"{blueprint.logic.gate_count:,} gates, {origin}"
