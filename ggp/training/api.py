"""`ggp.train`."""

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import filelock
import numpy as np

from ggp.core.game import Game, engine_of, traits_of
from ggp.core.profile import profile_of
from ggp.core.traits import seats_among
from ggp.errors import ModelError, UsageError
from ggp.evaluation.models.checks import MAX_FACTS
from ggp.evaluation.models.files import Checkpoint, Model
from ggp.evaluation.models.folder import Found, find_model, identity_of, new_path
from ggp.evaluation.models.methods import METHODS, Trial
from ggp.reasoner.game import rules_of
from ggp.reasoner.loading import load, with_engine
from ggp.records.files import prepare_folder
from ggp.runtime.compile_workers import load_kernels
from ggp.runtime.quotas import usable_cores
from ggp.runtime.settings import about, decode
from ggp.search.options import MAX_THREADS
from ggp.strategy.verdicts import favourite
from ggp.vgdl.game import VideoGame
from ggp.vgdl.source import needs_gdl

if TYPE_CHECKING:
    from ggp.learning.troupe import Troupe

DEFAULT_SECONDS = 60.0


@dataclass(frozen=True)
class Training:
    """A model, as training has left it. The figures are those of all its training so far."""

    model: Path
    seconds: float
    games: int
    curve: tuple[Checkpoint, ...]
    method: str | None
    """The search that has won the trial matches, and that `auto` will use. None if there were no trials."""
    trials: tuple[Trial, ...] = ()
    """Those trials, each with its `method`, its `rival`, and the method's `points` from so many `pairs` of matches."""
    saved_samples: int = 0
    """How many samples of this run were saved, if a file was named for them."""
    states: int = 0
    """How many states of self-play its network has learnt from."""


@dataclass(frozen=True)
class _Limits:
    seconds: Annotated[float, about("", 0.001, 1e9)] | None
    games: Annotated[int, about("", 1)] | None
    threads: Annotated[int, about("", 1, MAX_THREADS)] | None
    seed: Annotated[int, about("", 0)] | None


def train(
    game: Game | str | os.PathLike[str],
    models: str | os.PathLike[str],
    *,
    seconds: float | None = None,
    games: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
    samples: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    on_checkpoint: Callable[[Checkpoint], None] = lambda checkpoint: None,
) -> Training:
    """Learn a game by self-play, and keep its model in a folder. A model that is there already learns more.

    It stops after `seconds` or `games`, or else after a minute. With `games` alone and a seed, it repeats exactly.
    `samples` names a `.npz` file for the states of this run's self-play, with the values and policies found in them.
    With the address of a Dask `scheduler`, its workers do the self-play, and no seed repeats that.
    """
    decode(_Limits, {"seconds": seconds, "games": games, "threads": threads, "seed": seed})
    game = _on_circuit(game)
    folder = Path(models).expanduser()
    load_kernels("ggp.training.run")
    from ggp.learning.designing import knowledge_for
    from ggp.training.run import TrainingRun  # Not at the top: these need numba.
    from ggp.training.sample_file import SampleFile

    began = time.perf_counter()
    engine = engine_of(game)
    sheet = rules_of(game)
    profile = profile_of(engine, 0)
    if not (profile and profile.mean_plies):
        raise UsageError(f"there is nothing to learn in {game.name}: it is over before the first move")
    sample_file = None if samples is None else SampleFile(Path(samples).expanduser(), engine)
    prepare_folder(folder)
    known = find_model(folder, sheet)
    path = known.path if known else new_path(folder, sheet, game.name)
    with _troupe_at(scheduler) as troupe, _one_trainer(path), sample_file or contextlib.nullcontext():
        found = find_model(folder, sheet) if path.exists() else None
        rng = np.random.default_rng(None if seed is None else [seed, found.model.latest.samples if found else 0])
        found = found or Found(path, Model(identity_of(sheet, game.name), knowledge_for(game, profile, rng)), {})
        threads = threads or (1 if games and not troupe else usable_cores())
        seconds = seconds or (math.inf if games else DEFAULT_SECONDS)
        run = TrainingRun(game, found, profile, rng, threads, on_checkpoint, began, seconds, sample_file)
        run.run(games or math.inf, troupe)
    model = found.model
    method = favourite(METHODS, model.trials) if model.trials else None
    seconds = round(model.latest.seconds, 1)
    saved = sample_file.count if sample_file else 0
    return Training(
        run.path,
        seconds,
        model.latest.games,
        tuple(model.curve),
        method,
        tuple(model.trials),
        saved,
        model.latest.samples,
    )


def _on_circuit(game: Game | str | os.PathLike[str]) -> Game:
    game = game if isinstance(game, Game) else load(game, "prover")
    if isinstance(game, VideoGame):
        raise needs_gdl("training", game.name)
    if traits_of(game).has_hidden_information:
        raise UsageError(f"{game.name} hides its state from the players, and a network can learn only what they see")
    if not seats_among(game.roles):
        raise UsageError(f"there is nothing to learn in {game.name}: it has no role but chance")
    game = game if engine_of(game).vocabulary else with_engine(game, "circuit")
    vocabulary = engine_of(game).vocabulary
    assert vocabulary
    facts = len(vocabulary.facts)
    if facts > MAX_FACTS:
        raise UsageError(f"{game.name} has {facts:,} facts, and a network takes at most {MAX_FACTS:,}")
    return game


@contextlib.contextmanager
def _troupe_at(scheduler: str | None) -> Iterator["Troupe | None"]:
    if scheduler is None:
        yield None
        return
    from ggp.learning.cluster import ClusterTroupe  # Not at the top: these need Dask.
    from ggp.runtime.cluster import Cluster

    with contextlib.closing(Cluster(scheduler)) as cluster:
        yield ClusterTroupe(cluster)


@contextlib.contextmanager
def _one_trainer(path: Path) -> Iterator[None]:
    try:
        lock = filelock.FileLock(path.with_name(f".{path.name}.lock")).acquire(timeout=0)
    except filelock.Timeout:
        raise ModelError(f"{path} is being trained by another process") from None
    with lock:
        yield
